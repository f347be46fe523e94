package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// erased is long enough never to be in a dump by chance.
const erased = "forget.me.quickly"

// tracesIn returns each place where a new dump has the erased id, with the bytes around it.
func tracesIn(t *testing.T, redis *redistest.Server) (traces []string) {
	redis.Do("SAVE")
	dump, err := os.ReadFile(filepath.Join(redis.Dir, "dump.rdb"))
	require.NoError(t, err)
	for _, at := range regexp.MustCompile(regexp.QuoteMeta(erased)).FindAllIndex(dump, -1) {
		traces = append(traces, fmt.Sprintf("%q", dump[max(at[0]-100, 0):min(at[1]+20, len(dump))]))
	}
	return traces
}

// kindsHolding returns the last part of the name of each key whose value has the erased id.
func kindsHolding(redis *redistest.Server) (kinds []string) {
	for key, value := range contents(redis) {
		if strings.Contains(value.(string), erased) {
			kinds = append(kinds, key[strings.LastIndex(key, ":")+1:])
		}
	}
	return kinds
}

func TestErasureLeavesNoTraceInRunsFinalTablesOrEvents(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t, "--rdbcompression", "no"), startReceiver(t, accepting)
	s := startServer(t, "--redis-url", redis.URL())
	const leagues = `league: {size: 3, divisions: [{name: "gold", demote: 1}, {name: "silver", promote: 1}]}`
	daily := fmt.Sprintf(`schedule: {unit: DAY, anchor: %q}`, time.Now().Add(12*time.Hour).UTC().Format(time.RFC3339))
	s.create("world", strings.Join([]string{"keepRuns: true, maxRuns: 1000", daily, segments, podium, everyEvent}, ", "))
	s.create("season", strings.Join([]string{`source: "world"`, scheduled, leagues, podium, everyEvent}, ", "))
	s.create("cup", strings.Join([]string{`source: "world"`, podium, everyEvent}, ", "))
	s.create("ladder", strings.Join([]string{`source: "world", finalAfter: 0`, daily, leagues, podium}, ", "))
	s.create("banning", strings.Join([]string{`source: "world"`, podium}, ", "))

	play := func(field, player string, value int, key string) {
		s.mutate(fmt.Sprintf(`%s(input: {leaderboard: "world", playerId: %q, score: %d, metadata: {by: %[2]q}, idempotencyKey: "%[2]s-%[4]s",
			segments: [{name: "country", value: "de"}, {name: "clan", value: "owls"}]}) { __typename }`, field, player, value, key))
	}
	play("submitScore", "abe", 10, "first")
	play("submitScore", erased, 20, "first")
	play("submitScore", erased, 1, "voided")
	s.mutate(judging("world", s.runsOf("world", erased)[0], "VOID"))
	play("proposeScore", erased, 2, "counted")
	s.mutate(judging("world", s.runsOf("world", erased)[0], "COUNTED"))
	play("proposeScore", erased, 3, "pending")
	play("submitScore", "kim", 30, "first")
	// More runs than one step drops.
	var many []score
	for range 600 {
		many = append(many, score{Board: "world", Player: erased})
	}
	require.NotContains(t, s.Must(`mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { code } } }`, vars{"inputs": many}), "code")

	closed := fmt.Sprintf(`input: {closesAt: %q}) { name }`, lastSeason)
	s.mutate(`banPlayer(leaderboard: "banning", playerId: "` + erased + `", reason: "` + erased + ` is a bot") { changed }`)
	s.mutate(settingPast("season", erased, 5))
	s.mutate(`a: updateLeaderboard(name: "cup", ` + closed + ` b: updateLeaderboard(name: "banning", ` + closed)
	for _, board := range []string{"season", "cup", "banning"} {
		s.mutate(finalizing(board))
	}
	require.True(t, s.isGranted("cup", erased, erased+"-prize"))
	// The first day becomes final by the clock, and the second has a run of its own.
	s.mutate(`updateLeaderboard(name: "world", input: {finalAfter: 0}) { name }`)
	skipDays(redis, "world", 1)
	skipDays(redis, "ladder", 1)
	play("submitScore", erased, 4, "next day")
	// Else the job might store the day's period.final after the backlog is counted.
	s.mutate(fmt.Sprintf(`finalizePeriod(leaderboard: "world", periodAt: %q) { name }`, time.Now().Format(time.RFC3339)))
	s.mutate(fmt.Sprintf(`claimReward(leaderboard: "ladder", playerId: %q, periodAt: %q, idempotencyKey: "prize") { granted }`, erased, time.Now().Format(time.RFC3339)))
	require.Subset(t, kindsHolding(redis),
		[]string{"runs", "log", "notes", "runners", "proposals", "tries", "starts", "claims", "seats", "order", "hidden", "outbox"})
	require.NotEmpty(t, tracesIn(t, redis))
	waiting := s.series()[backlogSeries]

	s.mutate(`erasePlayer(playerId: "` + erased + `") { entriesRemoved }`)
	require.Empty(t, tracesIn(t, redis), "in %v", kindsHolding(redis))

	rows := s.rows("cup")
	require.Len(t, rows, 3)
	alias := rows[1].PlayerID
	assert.Equal(t, []row{{"kim", 1, 30}, {alias, 2, 22}, {"abe", 3, 10}}, rows)
	assert.Equal(t, rows, s.rows("cup", segmentTable("country", "de")))
	for _, player := range []string{erased, alias} {
		_, code := s.claim("cup", player, "again")
		assert.Equal(t, ranking.NotFound, code, player)
	}

	startServer(t, hook.flags(redis.URL())...)
	awaitNoBacklog(t, redis)
	accounted := 0
	for _, board := range []string{"world", "season", "cup"} {
		for _, event := range hook.accepted(board) {
			assert.NotContains(t, event.body, erased)
			accounted += max(event.Data.Count, 1)
		}
	}
	assert.Equal(t, waiting, fmt.Sprint(accounted), "each event is delivered, or counted as dropped")
}

func TestErasureFindsAPlayerWhomOnlyWaitingEventsName(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--rdbcompression", "no")
	s := startServer(t, "--redis-url", redis.URL())
	for _, board := range []string{"reporting", "silenced"} {
		s.create(board, leaderEvents)
		// The player's events are past those that one step looks through.
		var inputs []score
		for i := range 250 {
			inputs = append(inputs, score{Board: board, Player: fmt.Sprint("p", i), Value: int64(i)})
		}
		s.Must(`mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { code } } }`, vars{"inputs": inputs})
		s.add(board, erased, 1000)
		s.mutate(`removeEntry(leaderboard: "` + board + `", playerId: "` + erased + `") { changed }`)
	}
	s.mutate(`updateLeaderboard(name: "silenced", input: {events: null}) { name }`)
	for _, history := range keysLike(redis, "*:history") {
		redis.Do("DEL", history) // as when it expires
	}
	require.Equal(t, []string{"outbox", "outbox"}, kindsHolding(redis))
	require.Equal(t, "504", s.series()[backlogSeries])

	s.mutate(`erasePlayer(playerId: "` + erased + `") { entriesRemoved }`)
	require.Empty(t, tracesIn(t, redis))
	require.Equal(t, "502", s.series()[backlogSeries], "on each board two are dropped, and one says so")
}
