package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// baseOf returns how the keys of a board with no followers start.
func baseOf(redis *redistest.Server, board string) string {
	return strings.TrimSuffix(keysLike(redis, "*{"+board+"}*:marked")[0].(string), "marked")
}

// sweepOf returns what a sweep's call holds, and a reset's or a score's does not: these two keys in a row.
func sweepOf(redis *redistest.Server, board string) string {
	nothing := baseOf(redis, board) + "nothing"
	return fmt.Sprintf(":terms\r\n$%d\r\n%s", len(nothing), nothing)
}

func TestAnotherServerFinishesAFamilysBanAndSweeps(t *testing.T) {
	t.Parallel()
	const days, players = 5, 200 // who make more tables than one call sweeps
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.URL())
	s.startFamily()
	s.create("daily", `source: "family", ranks: DENSE, schedule: {unit: DAY, anchor: "2020-01-01T00:00:00Z"}`)
	s.mutateAll(days, func(i int) string {
		return fmt.Sprintf(`setScore(input: {leaderboard: "daily", playerId: "abe", score: 1, periodAt: %q, achievedAt: %[1]q}) { changed }`,
			time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.RFC3339))
	})
	for _, board := range []string{"resetting", "expiring"} {
		s.createLadder(board, 0)
		s.fillLadder(board, players)
	}
	s.process.Kill()
	skipDays(redis, "expiring", 1)

	const abesOldCountries, resetTables, expiredTables = "*:[0-4]/country=de:order", "*{resetting}*/*", "*{expiring}*:0[:/]*"
	killDuring(t, redis, `banPlayer(leaderboard: "family", playerId: "abe") { changed }`, ":3:order")
	killDuring(t, redis, `resetLeaderboard(name: "resetting") { name }`, sweepOf(redis, "resetting"))
	killDuring(t, redis, `submitScore(input: {leaderboard: "expiring", playerId: "early", score: 1}) { changed }`, sweepOf(redis, "expiring"))
	daily := strings.TrimSuffix(keysLike(redis, "*{family}*:4:hidden")[0].(string), ":4:hidden")
	unfinished := []string{daily + abesOldCountries, resetTables, expiredTables}
	for _, pattern := range unfinished {
		require.NotEmpty(t, keysLike(redis, pattern), pattern)
	}

	s.restart()
	s.requireFamily(bea, cid, kim)
	require.Empty(t, s.agreedTables("resetting"))
	s.add("expiring", "late", 1) // an expired period waits for a server's first score
	require.Eventually(t, func() bool { return len(keysLike(redis, "*{#jobs}*")) == 0 }, patience, poll)
	for _, pattern := range append(unfinished, "*:discarded*") {
		require.Empty(t, keysLike(redis, pattern), pattern)
	}
	require.Len(t, keysLike(redis, daily+":*:hidden"), days)
	require.Equal(t, []string{"silver", "gold", "silver", "gold"}, s.divisionsOf("expiring", "p0", "p1", "p198", "p199"))
	require.Equal(t, []string{"silver", "silver"}, s.divisionsOf("resetting", "p0", "p1"))
}
