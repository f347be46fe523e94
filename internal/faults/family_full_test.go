package faults

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestFullRedisRefusesAFamilysGrowthWholeAndLetsItShrink(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.URL())
	startFamilyWithEveryKey(s)
	s.create("plain", "")
	s.createLadder("ladder", 0)
	s.fillLadder("ladder", 4)
	skipDays(redis, "ladder", 1)
	s.mutate(`unbanPlayer(leaderboard: "family-all-time", playerId: "cheat") { changed }`)
	before := contents(redis)

	redis.Do("CONFIG", "SET", "maxmemory", "1")
	for _, mutation := range []string{
		`submitScore(input: {leaderboard: "family", playerId: "kim", score: 5, segments: [{name: "clan", value: null}]}) { changed }`,
		`submitScore(input: {leaderboard: "ladder", playerId: "p1", score: 5}) { changed }`,
		`setScore(input: {leaderboard: "family-season", playerId: "new", score: 5}) { changed }`,
		`setSegments(leaderboard: "family", playerId: "kim", segments: [{name: "clan", value: null}, {name: "country", value: "br"}]) { name }`,
		`setDivision(leaderboard: "family-season", playerId: "kim", division: "gold") { name }`,
		`unbanPlayer(leaderboard: "family", playerId: "cheat") { changed }`,
		`createLeaderboard(input: {name: "new", source: "family"}) { name }`,
		`createLeaderboard(input: {name: "new", source: "plain"}) { name }`,
		`updateLeaderboard(name: "plain", input: {segments: [{name: "country"}]}) { name }`,
	} {
		refusal := s.Post("mutation { "+mutation+" }", nil)
		require.Equal(t, ranking.Unavailable, refusal.Code(), mutation)
		assert.Contains(t, refusal.Errors[0].Message, "full", mutation)
	}
	after := contents(redis)
	// The unban stored its job before it was refused. That finds the ban in place, and so writes nothing.
	maps.DeleteFunc(after, func(key string, _ any) bool { return strings.Contains(key, "{#jobs}") })
	require.Equal(t, before, after)

	s.mutate(`banPlayer(leaderboard: "family", playerId: "abe") { changed } erasePlayer(playerId: "bea") { entriesRemoved }
		setSegments(leaderboard: "family", playerId: "kim", segments: [{name: "clan", value: null}]) { name }`)
	clanless := member{"kim", 10, "kr", ""}
	s.requireFamily(cid, clanless)
	s.mutate(`removeEntry(leaderboard: "family-season", playerId: "cid") { changed } resetLeaderboard(name: "family") { name }`)
	require.Equal(t, []member{clanless}, s.agreedTables(season))
	require.Empty(t, s.agreedTables(source))
	require.Empty(t, keysLike(redis, "*:discarded*"))

	s.mutate(`erasePlayer(playerId: "p0") { entriesRemoved }`) // which sweeps the expired day, and saves its results
	require.Empty(t, keysLike(redis, "*{ladder}*:0[:/]*"))
	require.Equal(t, []string{"gold", "silver", "gold"}, s.divisionsOf("ladder", "p1", "p2", "p3"))

	s.mutateAll(len(family), func(i int) string { return `deleteLeaderboard(name: "` + family[len(family)-1-i] + `")` })
	for key := range contents(redis) {
		assert.NotContains(t, key, "{family}")
	}
}
