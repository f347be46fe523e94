package edge_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

// Not parallel, since it counts the process's goroutines.
func TestSubscribersWhoLeaveDuringWritesLeaveNothingBehind(t *testing.T) {
	redis := redistest.Start(t)
	s := withArcade(servertest.Start(t, "--redis-url", redis.URL()))
	channels := func() any { return redis.Do("pubsub", "channels") }
	// One subscriber first, so that whatever starts once and stays is part of the baseline.
	watch(t, s.Client, servertest.WS).Close()
	submit(s, "kim", 0)
	awaitMetric(t, s, "tiebreak_watched_boards", 0)
	baseline := goleak.IgnoreCurrent()

	t.Run("200 subscribers", func(t *testing.T) {
		c := servertest.NewClient(t, s.URL)
		queries := []string{
			moves,
			`subscription { entriesChanged(leaderboard: "arcade", throttleMs: 0) { nodes { playerId score } } }`,
			`subscription { playerRankChanged(leaderboard: "arcade", playerId: "kim", throttleMs: 0) { entry { score } } }`,
		}
		var streams []*servertest.Stream
		for i := range 200 {
			streams = append(streams, c.Subscribe(servertest.Streaming[i%3], queries[i/3%3], nil))
			streams[i].Next().JSON()
		}
		assert.NotEmpty(t, channels())
		var leaving sync.WaitGroup
		for i, stream := range streams {
			leaving.Go(stream.Close)
			if i%4 == 0 {
				submit(s, "kim", i+1)
			}
		}
		leaving.Wait()
	})

	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Empty(c, channels()) }, servertest.Patience, 20*time.Millisecond)
	// The poll's own goroutines are no leak.
	polling := []goleak.Option{baseline, goleak.IgnoreAnyFunction("github.com/stretchr/testify/assert.EventuallyWithT")}
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.NoError(c, goleak.Find(polling...)) }, servertest.Patience, 20*time.Millisecond)
	assert.Zero(t, s.Hub.Stats())
}

func TestAPeerThatVanishesIsFreed(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.StartWithTimeouts(t, wire.Timeouts{KeepAlive: 200 * time.Millisecond, Write: time.Second}))
	// Neither is read again, so like a peer that lost its network it answers no ping and does not close.
	watch(t, s.Client, servertest.WS)
	watch(t, s.Client, servertest.LegacyWS)
	awaitMetric(t, s, `tiebreak_websocket_closes_total{code="1006"}`, 2)
	awaitMetric(t, s, "tiebreak_websockets", 0)
	awaitMetric(t, s, "tiebreak_watched_boards", 0)
}

func TestAClientThatStopsReadingIsClosedAndDelaysNobody(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.StartWithTimeouts(t, wire.Timeouts{KeepAlive: time.Hour, Write: time.Second}))
	// Messages of 50 KB soon fill the kernel's buffers.
	bulky := `subscription { rankChanged(leaderboard: "arcade") { ` + strings.Repeat("k", 50_000) + `: kind } }`
	for _, transport := range servertest.Streaming {
		s.Subscribe(transport, bulky, nil).Next().JSON()
	}
	reading := watch(t, s.Client, servertest.WS)
	for score := range 300 {
		submit(s, "kim", score)
		require.Equal(t, score, moveOf(reading.Next()).Entry.Score)
	}
	awaitMetric(t, s, "tiebreak_subscriptions", 1)
	awaitMetric(t, s, "tiebreak_websockets", 1)
	awaitMetric(t, s, "tiebreak_event_streams", 0)
	submit(s, "zoe", 1)
	assert.Equal(t, "zoe", moveOf(reading.Next()).PlayerID)
}

func TestCancellingOneSubscriptionLeavesTheOther(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	each(t, servertest.Subprotocols, func(t *testing.T, subprotocol servertest.Transport) {
		socket := s.For(t).Connect(subprotocol)
		for _, id := range []string{"cancelled", "kept"} {
			socket.Start(id, moves, nil)
			require.Equal(t, id, socket.Receive().ID)
		}
		socket.Cancel("cancelled")
		awaitMetric(t, s, "tiebreak_subscriptions", 1)
		for score := range 3 {
			submit(s, string(subprotocol), score)
			next := socket.Receive()
			assert.Equal(t, "kept", next.ID)
			assert.Equal(t, score, moveOf(next.Response).Entry.Score)
		}
	})
}

func TestTheNextEventCarriesANewName(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	stream := watch(t, s.Client, servertest.WS)
	for score, name := range []string{"Kim", "Kimberly"} {
		s.Must(fmt.Sprintf(`mutation { updatePlayer(playerId: "kim", name: %q) { name } }`, name), nil)
		submit(s, "kim", score)
		assert.Equal(t, name, moveOf(stream.Next()).Player.Name)
	}
}

func TestAScoreStraightAfterTheFirstMessageIsNeverMissed(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	for round := range 500 {
		stream := watch(t, s.Client, servertest.Streaming[round%3])
		submit(s, "kim", round)
		got := moveOf(stream.Next())
		require.Equal(t, []any{"MOVED", round}, []any{got.Kind, got.Entry.Score})
		stream.Close()
	}
}
