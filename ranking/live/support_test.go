package live_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	board = "b"
	// patience is the promise for repair after a fault, and only a broken test waits that long.
	patience = 10 * time.Second
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// server is one process's store and hub.
type server struct {
	*testing.T
	store  *store.Store
	hub    *live.Hub
	client redis.UniversalClient
}

func newServer(t *testing.T, client redis.UniversalClient) *server {
	s := must(store.New(client, store.Config{Logger: slog.New(slog.DiscardHandler)}))
	hub := live.New(s)
	t.Cleanup(func() {
		hub.Close()
		require.NoError(t, s.Close())
	})
	return &server{T: t, store: s, hub: hub, client: client}
}

// each runs test on a server whose board has those settings.
func each(t *testing.T, settings ranking.Settings, test func(s *server)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		t.Parallel()
		s := newServer(t, client)
		s.create(settings)
		test(s)
	})
}

// eachAtScale is for a test that needs thousands of writes, as to pass a fixed limit.
func eachAtScale(t *testing.T, test func(t *testing.T, connect func() *redis.Client)) {
	redistest.EachStandalone(t, func(t *testing.T, connect func() *redis.Client) {
		if redistest.LuaUnderRace(connect()) {
			t.Skip("thousands of scripts take too long under the race detector; run without -race")
		}
		test(t, connect)
	})
}

func (s *server) create(settings ranking.Settings) {
	settings.Name = board
	must(s.store.Create(s.Context(), settings))
}

func (s *server) submit(player string, score int64) *store.Result {
	return must(s.store.Submit(s.Context(), store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(score)}))
}

// fill submits scores that each take the lead.
func (s *server) fill(player string, from, count int) {
	list := make([]store.Submission, count)
	for i := range list {
		list[i] = store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(int64(from + i))}
	}
	for _, outcome := range s.store.SubmitAll(s.Context(), list) {
		require.NoError(s, outcome.Err)
	}
}

func (s *server) changes(options live.ChangesOptions) *live.Subscription[*store.Change] {
	options.Board = board
	return must(s.hub.Changes(s.Context(), options))
}

func (s *server) standing(player string) *live.Subscription[*live.Standing] {
	return must(s.hub.Standing(s.Context(), live.StandingOptions{Board: board, PlayerID: player}))
}

func (s *server) table(options live.TableOptions) *live.Subscription[*store.Page] {
	options.Board = board
	return must(s.hub.Table(s.Context(), options))
}

// next returns the zero value once the subscription has ended.
func next[T any](t testing.TB, subscription *live.Subscription[T]) (value T) {
	t.Helper()
	select {
	case value = <-subscription.C:
	case <-time.After(patience):
		t.Fatal("nothing arrived")
	}
	return value
}

func (s *server) expect(subscription *live.Subscription[*store.Change], want ...string) (last *store.Change) {
	s.Helper()
	for _, line := range want {
		last = next(s, subscription)
		got := string(last.Kind)
		if last.PlayerID != "" {
			got += " " + last.PlayerID
		}
		if last.PreviousRank != nil {
			got += fmt.Sprint(" from ", *last.PreviousRank)
		}
		if last.Entry != nil {
			got += fmt.Sprint(" to ", last.Entry.Rank)
		}
		require.Equal(s, line, got)
	}
	return last
}

func rows(entries ...*store.Entry) (text string) {
	for _, e := range entries {
		if e != nil {
			text += fmt.Sprint(e.Rank, ":", e.PlayerID, "=", e.Score, " ")
		}
	}
	return text
}
