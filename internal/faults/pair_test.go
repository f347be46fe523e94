package faults

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

const (
	// The current period lasts until 2075, so that none ends during a test.
	scheduled = `schedule: {unit: MONTH, length: 600, anchor: "2025-01-01T00:00:00Z"}, ranks: DENSE`
	composite = `encoding: COMPOSITE`

	entryFields = `{ playerId player { id name metadata } rank score scoreText storedScore tiebreakers achievedAt topPercent metadata }`
	pageFields  = `{ edges { cursor node ` + entryFields + ` } totalCount version period { start end }
		pageInfo { hasNextPage hasPreviousPage startCursor endCursor } }`

	// everything is all that a client can read of "board".
	everything = `query($at: Time) { leaderboards { edges { cursor node { id name } } }
		leaderboard(name: "board", at: $at) { id version totalCount period { start end }
			settings { id title order aggregation ranks decimals tiebreakers { name order } schedule { unit length timeZone anchor keep }
				encoding redisKey visibility playersCanSubmit minScore maxScore opensAt closesAt metadata }
			entries ` + pageFields + ` around(playerId: "kim", size: 3) ` + pageFields + ` among(playerIds: ["kim", "abe"]) ` + pageFields + `
			entry(playerId: "kim") ` + entryFields + ` rankOf(score: 20) count(min: 20) bans { player { id } reason at } } }`
)

// pair is the last release's server and this tree's, on one Redis.
type pair struct {
	t          *testing.T
	one, other *server
}

// eachWay runs test with either release as p.one, which has made the SUM board "board" with these settings.
func eachWay(t *testing.T, settings string, test func(*testing.T, pair)) {
	t.Parallel()
	for _, first := range []string{"released", "current"} {
		t.Run(first+" first", func(t *testing.T) {
			url := redistest.Start(t).URL()
			p := pair{t, startReleasedServer(t, "--redis-url", url), startServer(t, "--redis-url", url)}
			if first == "current" {
				p.one, p.other = p.other, p.one
			}
			p.one.create("board", settings)
			test(t, p)
		})
	}
}

// eachWayOnEachEncoding is eachWay on an EXACT board with a schedule, and on a COMPOSITE one.
func eachWayOnEachEncoding(t *testing.T, test func(*testing.T, pair)) {
	t.Parallel()
	t.Run("exact", func(t *testing.T) { eachWay(t, scheduled, test) })
	t.Run("composite", func(t *testing.T) { eachWay(t, composite, test) })
}

func (p pair) servers() []*server { return []*server{p.one, p.other} }

// agreed requires the same answer from both servers, and returns it.
func (p pair) agreed(query string, variables vars) servertest.Response {
	p.t.Helper()
	answer := p.one.Post(query, variables)
	require.Equal(p.t, answer.JSON(), p.other.Must(query, variables))
	return answer
}

// requireRows requires that both servers show these rows, and agree on all else that they show.
func (p pair) requireRows(want ...row) {
	p.t.Helper()
	p.agreed(everything, nil)
	require.Equal(p.t, want, p.other.rows("board"))
}

// fill puts abe, kim and zoe on the board, through both servers.
func (p pair) fill() {
	p.t.Helper()
	p.one.add("board", "abe", 30)
	p.other.add("board", "kim", 20)
	p.one.add("board", "zoe", 10)
	p.requireRows(row{"abe", 1, 30}, row{"kim", 2, 20}, row{"zoe", 3, 10})
}

// mutate runs fields of Mutation that must succeed, and returns their data.
func (s *server) mutate(fields string) string {
	s.t.Helper()
	return s.Must("mutation { "+fields+" }", nil)
}

// feeds is one subscription, made on both servers.
type feeds struct {
	t       *testing.T
	streams []*servertest.Stream
}

func (p pair) subscribe(subscription string, variables vars) feeds {
	f := feeds{t: p.t}
	for _, s := range p.servers() {
		f.streams = append(f.streams, s.Subscribe(servertest.WS, subscription, variables))
	}
	return f
}

// next requires the same message from both servers, and returns it.
func (f feeds) next() servertest.Response {
	f.t.Helper()
	message := f.streams[0].Next()
	require.Equal(f.t, message.JSON(), f.streams[1].Next().JSON())
	return message
}
