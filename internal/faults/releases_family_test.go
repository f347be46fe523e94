package faults

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const storedEntries = `query($board: String!, $after: String) { leaderboard(name: $board) { id bans { player { id } reason at }
	entries(after: $after) { edges { cursor node ` + entryFields + ` } } } }`

// storedBoard is what the released server said of a board, before that took up a new feature.
type storedBoard struct {
	name, cursor, all, afterCursor string
	keyed                          score
}

func storeBoard(former *server, name string) storedBoard {
	b := storedBoard{name: name, keyed: score{Board: name, Player: "kim", Value: 10, Key: "match-1"}}
	former.create(name, scheduled)
	former.mutate(`submitScore(input: {leaderboard: "` + name + `", playerId: "abe", score: 40, metadata: {map: "a=b\t"}}) { changed }`)
	former.insist(b.keyed)
	former.add(name, "cheat", 99)
	former.mutate(`banPlayer(leaderboard: "` + name + `", playerId: "cheat", reason: "bot") { changed }`)

	var data struct {
		Leaderboard struct {
			Entries struct{ Edges []struct{ Cursor string } }
		}
	}
	answer := former.Post(storedEntries, vars{"board": name})
	answer.Decode(&data)
	b.all, b.cursor = answer.JSON(), data.Leaderboard.Entries.Edges[0].Cursor
	b.afterCursor = former.Must(storedEntries, vars{"board": name, "after": b.cursor})
	return b
}

func (b storedBoard) requireKept(t *testing.T, current *server) {
	require.Equal(t, b.all, current.Must(storedEntries, vars{"board": b.name}))
	require.Equal(t, b.afterCursor, current.Must(storedEntries, vars{"board": b.name, "after": b.cursor}))
	require.Equal(t, submission{Entry: row{"kim", 2, 10}, Replayed: true}, current.insist(b.keyed))
	_, code := current.submit(score{Board: b.name, Player: "cheat", Value: 1})
	require.Equal(t, ranking.PlayerBanned, code)
}

func requireKeptOff(t *testing.T, former *server, redis *redistest.Server, boards ...string) {
	before := contents(redis)
	for _, board := range boards {
		for _, operation := range []string{
			`{ leaderboard(name: BOARD) { entries { totalCount } } }`,
			`mutation { submitScore(input: {leaderboard: BOARD, playerId: "kim", score: 1}) { changed } }`,
			`mutation { setScore(input: {leaderboard: BOARD, playerId: "kim", score: 1}) { changed } }`,
			`mutation { removeEntry(leaderboard: BOARD, playerId: "kim") { changed } }`,
			`mutation { banPlayer(leaderboard: BOARD, playerId: "kim") { changed } }`,
			`mutation { unbanPlayer(leaderboard: BOARD, playerId: "cheat") { changed } }`,
			`mutation { updateLeaderboard(name: BOARD, input: {title: "Cup"}) { name } }`,
			`mutation { resetLeaderboard(name: BOARD) { name } }`,
			`mutation { deleteLeaderboard(name: BOARD) }`,
			`mutation { createLeaderboard(input: {name: BOARD}) { name } }`,
		} {
			operation = strings.Replace(operation, "BOARD", `"`+board+`"`, 1)
			assert.Equal(t, ranking.Unavailable, former.Post(operation, nil).Code(), operation)
		}
	}
	assert.Contains(t, writeFailures, former.Post(`mutation { erasePlayer(playerId: "kim") { entriesRemoved } }`, nil).Code())
	require.Equal(t, before, contents(redis))
}

func TestTheReleasedServersBoardsGainFollowersAndSegments(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	former, current := startReleasedServer(t, "--redis-url", redis.URL()), startServer(t, "--redis-url", redis.URL())
	followed, divided := storeBoard(former, "followed"), storeBoard(former, "divided")
	former.create("plain", "")

	current.create("follower", `source: "followed"`)
	current.mutate(`updateLeaderboard(name: "divided", input: {` + segments + `}) { name }`)
	requireKeptOff(t, former, redis, "followed", "follower", "divided")
	former.add("plain", "zoe", 1)
	former.restart()
	former.AwaitReady()
	requireKeptOff(t, former, redis, "followed", "follower", "divided")
	former.add("plain", "zoe", 2)
	require.Equal(t, []row{{"zoe", 1, 3}}, current.rows("plain"))

	followed.requireKept(t, current)
	require.Empty(t, current.rows("follower"), "a replay is no new score")
	current.add("followed", "kim", 35)
	require.Equal(t, []row{{"kim", 1, 45}, {"abe", 2, 40}}, current.rows("followed"))
	require.Equal(t, []row{{"kim", 1, 35}}, current.rows("follower"))

	divided.requireKept(t, current)
	for _, player := range []string{"abe", "cheat"} {
		current.Must(`mutation($player: ID!, $values: [SegmentValueInput!]!) { setSegments(leaderboard: "divided", playerId: $player, segments: $values) { name } }`,
			vars{"player": player, "values": belonging("de", "owls")})
	}
	divided.requireKept(t, current)
	current.mutate(`unbanPlayer(leaderboard: "divided", playerId: "cheat") { changed }`)
	require.Equal(t, []member{{"cheat", 99, "de", "owls"}, abe, {"kim", 10, "", ""}}, current.agreedTables("divided"))
}

func TestOnlyAFormatARoundingOrADecimalTiebreakerKeepsTheReleasedServerOff(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	former, current := startReleasedServer(t, "--redis-url", redis.URL()), startServer(t, "--redis-url", redis.URL())
	settingsOf := func(board string) string {
		state := keysLike(redis, "*{"+board+"}*:state")[0]
		return strings.Replace(redis.Do("HGET", state, "settings").(string), board, "NAME", 1)
	}
	former.create("former", `decimals: 2, tiebreakers: [{name: "laps"}]`)
	current.create("current", `decimals: 2, tiebreakers: [{name: "laps", decimals: 0}], format: NUMBER, rounding: NONE`)
	require.Equal(t, settingsOf("former"), settingsOf("current"))
	former.mutate(`updateLeaderboard(name: "former", input: {title: "Cup"}) { name }`)
	current.mutate(`updateLeaderboard(name: "current", input: {title: "Cup", format: NUMBER, rounding: NONE}) { name }`)
	require.JSONEq(t, settingsOf("former"), settingsOf("current"), "an update sorts the fields")
	require.Empty(t, keysLike(redis, "*:marked"))
	require.Empty(t, former.rows("current"))

	timed := storeBoard(former, "timed")
	former.create("attached", composite+`, redisKey: "game.rank"`)
	current.mutate(`a: updateLeaderboard(name: "timed", input: {format: DURATION}) { name }
		b: updateLeaderboard(name: "attached", input: {rounding: UP}) { name }`)
	current.create("tiebreaker", `tiebreakers: [{name: "laps", decimals: 1}]`)
	requireKeptOff(t, former, redis, "timed", "attached", "tiebreaker")
	timed.requireKept(t, current)
}
