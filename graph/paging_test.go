package graph_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestWindowsOfATable(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(``)
		a.submit(players(12, descending))
		for field, want := range map[string]string{
			`around(playerId: "p2", size: 5)`:            "1:p1 2:p2 3:p3 4:p4 5:p5",
			`around(playerId: "p11", size: 5)`:           "8:p8 9:p9 10:p10 11:p11 12:p12",
			`around(playerId: "nobody")`:                 "",
			`entries(last: 2)`:                           "11:p11 12:p12",
			`entries(first: 2, offset: 5)`:               "6:p6 7:p7",
			`entries(offset: 15)`:                        "",
			`entries(first: 0)`:                          "",
			`among(playerIds: ["p9", "no", "p2", "p9"])`: "2:p2 9:p9",
			`among(playerIds: [])`:                       "",
		} {
			assert.Equal(t, want, a.page("%s", field).String(), field)
		}
		assert.Len(t, a.page(`entries`).Nodes, 10)
		assert.Len(t, a.page(`around(playerId: "p6", size: null)`).Nodes, 11)
		a.expectOfBoard(`entries(first: 0) { totalCount pageInfo { hasNextPage startCursor endCursor } } top: entries(first: 1) { edges { node { rank } } }`,
			`{"entries": {"totalCount": 12, "pageInfo": {"hasNextPage": true, "startCursor": null, "endCursor": null}}, "top": {"edges": [{"node": {"rank": 1}}]}}`)
	})
}

func TestEveryReadAgreesInEveryRankStyle(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		for style, lastRank := range map[string]int{"UNIQUE": 25, "SHARED": 20, "DENSE": 4} {
			a.create(`ranks: ` + style)
			a.submit(players(25, func(i int) int { return i % 4 }))
			all := a.page(`entries(first: 25)`)
			assert.Equal(t, lastRank, all.Nodes[24].Rank, style)
			var ids []string
			for _, node := range all.Nodes {
				ids = append(ids, node.PlayerID)
				a.expectOfBoard(fmt.Sprintf(`entry(playerId: %q) { rank }`, node.PlayerID), fmt.Sprintf(`{"entry": {"rank": %d}}`, node.Rank))
			}
			assert.Equal(t, all.String(), a.page(`among(playerIds: %q)`, ids).String(), style)
			assert.Equal(t, all.Nodes[10:15], a.page(`around(playerId: %q, size: 5)`, ids[12]).Nodes, style)
			a.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
		}
	})
}

func TestCursorsWalkThroughTies(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		for _, encoding := range []string{"EXACT", "COMPOSITE"} {
			a.create(`encoding: ` + encoding)
			a.submit(players(11, func(int) int { return 7 }))
			first := a.page(`entries(first: 4)`)
			second := a.page(`entries(first: 4, after: %q)`, first.PageInfo.EndCursor)
			third := a.page(`entries(first: 4, after: %q)`, second.PageInfo.EndCursor)
			assert.Equal(t, "5:p5 6:p6 7:p7 8:p8", second.String())
			assert.Equal(t, second, a.page(`entries(last: 4, before: %q)`, third.PageInfo.StartCursor))
			assert.Equal(t, []bool{false, true, true, false},
				[]bool{first.PageInfo.HasPreviousPage, first.PageInfo.HasNextPage, third.PageInfo.HasPreviousPage, third.PageInfo.HasNextPage})

			a.Must(`mutation { removeEntry(leaderboard: "b", playerId: "p4") { changed } }`, nil)
			assert.Equal(t, "4:p5 5:p6", a.page(`entries(first: 2, after: %q)`, first.Edges[3].Cursor).String())
			a.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
		}
	})
}

func TestForeignAndDamagedCursorsAreRefused(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		schedule, _ := dayFromNoonAgo()
		a.create(schedule)
		a.createNamed("c", schedule)
		a.submit("kim=1")
		cursor := a.page(`entries`).PageInfo.EndCursor
		for _, c := range []struct{ table, cursor string }{
			{`name: "c"`, cursor},
			{`name: "b", periodsAgo: 1`, cursor},
			{`name: "b"`, cursor[:len(cursor)-2]},
			{`name: "b"`, ""},
			{`name: "b"`, a.text(`{ leaderboards { pageInfo { endCursor } } }`, "leaderboards.pageInfo.endCursor")},
		} {
			for _, side := range []string{"after", "before"} {
				query := fmt.Sprintf(`{ leaderboard(%s) { entries(%s: %q) { totalCount } } }`, c.table, side, c.cursor)
				assertError(t, ranking.InvalidInput, side, a.Post(query, nil), query)
			}
		}
	})
}

func TestAPageOfProfilesTakesAtMostOneMoreRoundTrip(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := servertest.Start(t, "--data-dir", dir)
	a := newAPI(t, server.Client)
	a.create(``)
	a.submit(players(1000, descending))
	a.Must(`mutation { a: updatePlayer(playerId: "p2", name: "Named") { id } b: updatePlayer(playerId: "p1000", name: "Named") { id } }`, nil)
	server.Stop()

	client, trips := openStore(t, dir).Client(), &tripCounter{}
	client.AddHook(trips)
	counted, err := store.New(client, store.Config{Prefix: "tiebreak"})
	require.NoError(t, err)
	defer counted.Close()
	handler := graph.NewServer(graph.Config{Store: counted})
	handler.AddTransport(transport.GRAPHQL{})
	tripsFor := func(size, wantNamed int) int64 {
		query := ofBoard(fmt.Sprintf(`entries(first: %d) { nodes { player { name } } edges { node { player { metadata } } } }`, size))
		request, answer := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(query)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/graphql")
		trips.Store(0)
		handler.ServeHTTP(answer, request)
		require.Equal(t, wantNamed, strings.Count(answer.Body.String(), "Named"), answer.Body)
		return trips.Load()
	}
	tripsFor(2, 1) // connects, and loads scripts and settings
	tripsFor(1000, 2)
	assert.EqualValues(t, 1, tripsFor(2, 1))
	assert.EqualValues(t, 1, tripsFor(500, 1))
	assert.EqualValues(t, 2, tripsFor(1000, 2), "more profiles than a script carries")
}

// tripCounter counts each command and each pipeline as one round trip.
type tripCounter struct{ atomic.Int64 }

func (*tripCounter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (c *tripCounter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		c.Add(1)
		return next(ctx, cmd)
	}
}

func (c *tripCounter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		c.Add(1)
		return next(ctx, cmds)
	}
}
