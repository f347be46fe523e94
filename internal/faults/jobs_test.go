package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// killDuring sends the mutation to a server of its own, and kills that once Redis is about to be asked about key.
func killDuring(t *testing.T, redis *redistest.Server, mutation, key string) {
	proxy := redistest.NewProxy(t, redis.Addr)
	doomed := startServer(t, "--redis-url", proxy.URL())
	proxy.StallAfter(key)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		doomed.try("mutation { "+mutation+" }", nil, nil)
	}()
	await(t, "the job to reach "+key, proxy.Discards())
	doomed.process.Kill()
	<-answered
}

func keysLike(redis *redistest.Server, pattern string) []any {
	return redis.Do("KEYS", pattern).([]any)
}

func (s *server) mutateAll(count int, mutation func(i int) string) {
	for from := 0; from < count; from += 20 {
		var fields strings.Builder
		for i := from; i < min(from+20, count); i++ {
			fmt.Fprintf(&fields, "m%d: %s ", i, mutation(i))
		}
		s.Must("mutation { "+fields.String()+"}", nil)
	}
}

func TestAnotherServerFinishesTheJobsOfOneThatWasKilled(t *testing.T) {
	t.Parallel()
	const days, boards = 130, 300
	redis := redistest.Start(t)
	setUp := startServer(t, "--redis-url", redis.URL())
	first := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, board := range []string{"banning", "deleting"} {
		setUp.create(board, `schedule: {unit: DAY, anchor: "2020-01-01T00:00:00Z"}`)
		setUp.mutateAll(days, func(i int) string {
			return fmt.Sprintf(`setScore(input: {leaderboard: %q, playerId: "cheat", score: 1, periodAt: %q, achievedAt: %[2]q}) { changed }`,
				board, first.AddDate(0, 0, i).Format(time.RFC3339))
		})
	}
	setUp.mutateAll(boards, func(i int) string { return fmt.Sprintf(`createLeaderboard(input: {name: "level%03d"}) { name }`, i) })
	setUp.mutateAll(boards, func(i int) string {
		return fmt.Sprintf(`submitScore(input: {leaderboard: "level%03d", playerId: "kim", score: 1}) { changed }`, i)
	})
	setUp.process.Kill()

	killDuring(t, redis, `banPlayer(leaderboard: "banning", playerId: "cheat") { changed }`, ":10:order")
	killDuring(t, redis, `deleteLeaderboard(name: "deleting")`, "\r\nmore\r\n") // the position after the first tables
	killDuring(t, redis, `erasePlayer(playerId: "kim") { entriesRemoved }`, "{level290}")
	require.NotEmpty(t, keysLike(redis, "*{level299}*:order"), "the erasure had not finished")
	require.NotEmpty(t, keysLike(redis, "*{#jobs}*"))

	proxy := redistest.NewProxy(t, redis.Addr)
	restarted := proxy.DropRequest("{level000}")
	startServer(t, "--redis-url", proxy.URL())
	require.Eventually(t, func() bool { return len(keysLike(redis, "*{#jobs}*")) == 0 }, patience, poll)
	require.Empty(t, keysLike(redis, "*:order"))
	require.Len(t, keysLike(redis, "*{banning}*:hidden"), days)
	require.Equal(t, int64(0), redis.Do("HEXISTS", "tiebreak:{#boards}:registry", "deleting"))
	select {
	case <-restarted:
		t.Fatal("the erasure started again from the first board")
	default:
	}
}
