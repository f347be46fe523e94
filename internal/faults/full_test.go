package faults

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// contents returns every key that does not expire, with its value, but for those that a pass over the name index writes unasked.
func contents(redis *redistest.Server) map[string]any {
	values := map[string]any{}
	for _, key := range redis.Do("KEYS", "*").([]any) {
		if redis.Do("TTL", key) == int64(-1) && key != indexChecked && !strings.HasSuffix(key.(string), ":index") {
			values[key.(string)] = redis.Do("DUMP", key)
		}
	}
	return values
}

// naming returns an updatePlayers that gives that name to so many players from p0 on, and then has other inputs.
func naming(count int, name, others string) string {
	var inputs strings.Builder
	for i := range count {
		fmt.Fprintf(&inputs, `{playerId: "p%d", name: %s} `, i, name)
	}
	return `updatePlayers(inputs: [` + inputs.String() + others + `]) { name }`
}

func TestFullRedisRefusesGrowthWholeAndServesTheRest(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.URL())
	early := startWatched(s)
	s.create("weekly", "schedule: {unit: WEEK}")
	s.create("composite", "encoding: COMPOSITE")
	s.add("weekly", "kim", 1)
	s.Must(`mutation { banPlayer(leaderboard: "board", playerId: "cid") { changed }
		updatePlayer(playerId: "bea", name: "Bea", metadata: {level: 3}) { name } }`, nil)
	before := contents(redis)

	redis.Do("CONFIG", "SET", "maxmemory", "1")
	redis.Do("SCRIPT", "FLUSH")
	for _, mutation := range []string{
		`submitScore(input: {leaderboard: "board", playerId: "kim", score: 5, idempotencyKey: "match-1"}) { changed }`,
		`submitScore(input: {leaderboard: "composite", playerId: "new", score: 5}) { changed }`,
		`setScore(input: {leaderboard: "board", playerId: "kim", score: 5}) { changed }`,
		`unbanPlayer(leaderboard: "board", playerId: "cid") { changed }`,
		`createLeaderboard(input: {name: "new"}) { name }`,
		`updateLeaderboard(name: "board", input: {title: "New"}) { name }`,
		`updateLeaderboard(name: "board", input: {visibility: PRIVATE, metadata: {why: "full"}}) { name }`,
		`updatePlayer(playerId: "kim", name: "Kim") { name }`,
		`updatePlayers(inputs: [{playerId: "bea", name: null}, {playerId: "kim", name: "Kim"}]) { name }`,
		naming(250, `"New"`, ""),
	} {
		refusal := s.Post("mutation { "+mutation+" }", nil)
		require.Equal(t, ranking.Unavailable, refusal.Code(), mutation)
		assert.Contains(t, refusal.Errors[0].Message, "full", mutation)
	}
	require.Equal(t, before, contents(redis))

	require.Equal(t, []row{{"abe", 1, 40}, {"bea", 2, 30}, {"kim", 3, 10}}, s.rows("board"))
	s.watch("weekly", "kim").requireRight()
	// All but the list's last call only remove, and it starts after one of those has ended.
	partly := s.Post("mutation { "+naming(800, "null", `{playerId: "kim", name: "Kim"}`)+" }", nil)
	assert.Equal(t, ranking.OutcomeUnknown, partly.Code())
	assert.JSONEq(t, `{"player": {"name": null}}`, s.Must(`{ player(playerId: "kim") { name } }`, nil))
	s.mutate(`updatePlayer(playerId: "bea", name: null) { name }`)
	assert.JSONEq(t, `{"submitScores": [{"error": {"code": "UNAVAILABLE"}}],
		"removeEntry": {"changed": true}, "banPlayer": {"changed": true}, "erasePlayer": {"entriesRemoved": 1},
		"resetLeaderboard": {"totalCount": 0}, "deleteLeaderboard": true}`, s.Must(`mutation {
		submitScores(inputs: [{leaderboard: "board", playerId: "new", score: 5}]) { error { code } }
		removeEntry(leaderboard: "board", playerId: "abe") { changed }
		banPlayer(leaderboard: "weekly", playerId: "kim") { changed }
		erasePlayer(playerId: "bea") { entriesRemoved }
		resetLeaderboard(name: "weekly") { totalCount }
		deleteLeaderboard(name: "composite") }`, nil))
	early.requireRight()

	for _, input := range []string{`visibility: PLAYERS`, `visibility: PRIVATE, playersCanSubmit: false, closesAt: "2020-01-01T00:00:00Z", title: null`} {
		s.mutate(`updateLeaderboard(name: "weekly", input: {` + input + `}) { name }`)
	}
	assert.Equal(t, []any{"board"}, redis.Do("ZRANGE", "tiebreak:{#boards}:names:PLAYERS", 0, -1))
	assert.Equal(t, ranking.Unavailable, s.Post(`mutation { updateLeaderboard(name: "weekly", input: {visibility: PUBLIC}) { name } }`, nil).Code())

	redis.Do("CONFIG", "SET", "maxmemory", "0")
	assert.Equal(t, submission{Entry: row{"kim", 1, 15}, PreviousRank: 1},
		s.insist(score{Board: "board", Player: "kim", Value: 5, Key: "match-1"}))
}

// This one uses the library, where batches of one make the queue small enough to fill.
func TestOverloadIsRefusedRatherThanQueued(t *testing.T) {
	t.Parallel()
	const callers = 1200
	redis := redistest.Start(t)
	boards, err := store.New(redis.Client(), store.Config{BatchSize: 1, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	defer boards.Close()
	_, err = boards.Create(t.Context(), ranking.Settings{Name: "board"})
	require.NoError(t, err)

	redis.Freeze()
	results := make(chan error, callers)
	for i := range callers {
		go func() {
			_, err := boards.Submit(t.Context(), store.Submission{Board: "board", PlayerID: fmt.Sprint(i)})
			results <- err
		}()
	}
	first := <-results
	redis.Thaw()
	require.Equal(t, ranking.Unavailable, ranking.CodeOf(first))
	require.ErrorContains(t, first, "too many requests")

	outcomes := map[ranking.Code]int{}
	for range callers - 1 {
		outcomes[ranking.CodeOf(<-results)]++
	}
	table, err := boards.Table(t.Context(), "board")
	require.NoError(t, err)
	assert.Positive(t, table.Total)
	assert.GreaterOrEqual(t, table.Total, outcomes[""])
	assert.LessOrEqual(t, table.Total, outcomes[""]+outcomes[ranking.OutcomeUnknown])
}
