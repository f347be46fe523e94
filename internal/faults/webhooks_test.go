package faults

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

const (
	leaderEvents = `events: {kinds: [LEADER_CHANGED]}`

	backlogSeries = "tiebreak_webhook_backlog_events"
	oldestSeries  = "tiebreak_webhook_oldest_event_seconds"
)

func TestAnotherServerTakesOverADeliveryThatHung(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t), startReceiver(t, hanging)
	doomed := startServer(t, hook.flags(redis.URL())...)
	doomed.create("board", leaderEvents)
	doomed.add("board", "p0", 1)
	first := hook.awaitTries("board", 1)[0]

	want := []string{"leader.changed p0"}
	for i := 1; i < 20; i++ {
		doomed.add("board", fmt.Sprint("p", i), int64(1+i))
		want = append(want, fmt.Sprint("leader.changed p", i))
	}
	require.Equal(t, "20", doomed.series()[backlogSeries], "the scores were taken while the receiver hung")

	heir := startServer(t, hook.flags(redis.URL())...)
	doomed.process.Kill()
	leases, err := redis.Client().ZRangeWithScores(t.Context(), "tiebreak:{#jobs}:leases:deliver", 0, -1).Result()
	require.NoError(t, err)
	require.Len(t, leases, 1)
	require.Less(t, time.Until(time.UnixMicro(int64(leases[0].Score))), 28*time.Second, "a takeover is due within 30 s, with a poll")
	hook.become(accepting)
	endLeases(redis, "deliver")

	assert.Equal(t, first.id, hook.requireEvents("board", want...)[0].id)
	awaitNoBacklog(t, redis)
	assert.Equal(t, "20", heir.series()[`tiebreak_webhook_tries_total{outcome="delivered"}`])
}

func TestEventsWaitForAServerWithAWebhookAndAReceiverThatAnswers(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t, durable...), startReceiver(t, failing)
	plain := startServer(t, "--redis-url", redis.URL())
	plain.create("first", leaderEvents)
	plain.create("second", leaderEvents)
	start := time.Now()
	plain.add("second", "abe", 1)
	stored := time.Now()
	plain.add("first", "kim", 1)
	plain.add("first", "zoe", 2)
	// Events that wait are still owed.
	plain.mutate(`updateLeaderboard(name: "second", input: {events: null}) { name }`)
	plain.add("second", "bea", 2)
	endLeases(redis, "announce")

	requireBacklog := func(s *server) {
		t.Helper()
		least := time.Since(stored)
		series := s.series()
		require.Equal(t, "3", series[backlogSeries])
		age, err := strconv.ParseFloat(series[oldestSeries], 64)
		require.NoError(t, err)
		require.GreaterOrEqual(t, age, least.Seconds())
		require.LessOrEqual(t, age, time.Since(start).Seconds())
	}
	requireBacklog(plain)

	redis.Restart()
	sender := startServer(t, hook.flags(redis.URL())...)
	hook.awaitTries("first", 2)
	hook.awaitTries("second", 1)
	requireBacklog(sender)
	assert.NotEqual(t, "0", sender.series()[`tiebreak_webhook_tries_total{outcome="failed"}`])

	hook.become(accepting)
	hook.requireEvents("first", "leader.changed kim", "leader.changed zoe")
	hook.requireEvents("second", "leader.changed abe")
	awaitNoBacklog(t, redis)
	series := sender.series()
	assert.Equal(t, []string{"0", "0"}, []string{series[backlogSeries], series[oldestSeries]})
	assert.Contains(t, sender.log(), "answered 503")
}

func TestEndsThatPassWhileNoServerRunsAreAnnouncedAfterwards(t *testing.T) {
	t.Parallel()
	const ends = `events: {kinds: [PERIOD_ENDED, PERIOD_FINAL]}, finalAfter: 0`
	redis, hook := redistest.Start(t, durable...), startReceiver(t, accepting)
	s := startServer(t, "--redis-url", redis.URL())
	midnight := time.Now().Add(12 * time.Hour).UTC().Truncate(time.Second)
	daily := fmt.Sprintf(`%s, schedule: {unit: DAY, anchor: %q}`, ends, midnight.Format(time.RFC3339))
	for board, settings := range map[string]string{"daily": daily, "empty": daily, "cup": ends} {
		s.create(board, settings)
	}
	s.add("daily", "kim", 1)
	s.add("daily", "zoe", 2)
	s.add("cup", "kim", 1)
	closesAt := time.Now().Add(time.Second).UTC().Truncate(time.Millisecond)
	s.mutate(fmt.Sprintf(`updateLeaderboard(name: "cup", input: {closesAt: %q}) { name }`, closesAt.Format(time.RFC3339Nano)))

	s.process.Kill()
	skipDays(redis, "daily", 3)
	skipDays(redis, "empty", 3)
	require.Eventually(t, func() bool { return time.Now().After(closesAt) }, patience, poll)
	endLeases(redis, "announce")
	redis.Restart()
	startTwoServers(t, hook.flags(redis.URL())...)

	for board, want := range map[string]struct {
		total string
		at    time.Time
	}{"daily": {"2", midnight}, "cup": {"1", closesAt}} {
		events := hook.requireEvents(board, "period.ended "+want.total, "period.final "+want.total)
		assert.Equal(t, want.at, events[0].Timestamp, board)
		assert.False(t, events[1].Timestamp.Before(want.at), board)
	}

	// Another pass of each job must find nothing to add.
	endLeases(redis, "announce")
	require.Eventually(t, func() bool {
		return redis.Do("ZCOUNT", "tiebreak:{#jobs}:leases:announce", time.Now().Add(time.Minute).UnixMicro(), "+inf") == int64(3)
	}, patience, poll)
	awaitNoBacklog(t, redis)
	assert.Equal(t, []int{2, 2, 0}, []int{len(hook.accepted("daily")), len(hook.accepted("cup")), len(hook.tries("empty"))})
}

func TestDeletingABoardDropsItsEvents(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t), startReceiver(t, accepting)
	plain := startServer(t, "--redis-url", redis.URL())
	plain.create("board", leaderEvents)
	plain.add("board", "old", 1)
	plain.mutate(`deleteLeaderboard(name: "board")`)
	awaitIndexed(t, redis)
	require.Empty(t, keysLike(redis, "*{#jobs}*"))
	require.Empty(t, keysLike(redis, "*:outbox"))

	plain.create("board", leaderEvents)
	plain.add("board", "new", 1)
	startServer(t, hook.flags(redis.URL())...)
	hook.requireEvents("board", "leader.changed new")
}
