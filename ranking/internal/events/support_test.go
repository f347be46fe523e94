package events_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const patience, poll = time.Minute, 10 * time.Millisecond

var (
	errDown    = errors.New("the receiver is down")
	space      = keys.Space{Prefix: "tiebreak"}
	deliveries = space.Jobs(boards.DeliverKind)
)

// world is a store whose one board reports its leaders.
type world struct {
	*testing.T
	store  *store.Store
	client redis.UniversalClient

	subject, outbox string
	best            int64
	tries           chan try
}

// try waits for its test's answer.
type try struct {
	*store.Event
	answer chan<- error
}

func each(t *testing.T, test func(*world)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		t.Parallel()
		test(newWorld(t, client))
	})
}

// eachAtTheLimit is for a test that fills the outbox.
func eachAtTheLimit(t *testing.T, test func(*world)) {
	each(t, func(w *world) {
		if redistest.LuaUnderRace(w.client) {
			w.Skip("100,000 events take too long under the race detector; run without -race")
		}
		test(w)
	})
}

func newWorld(t *testing.T, client redis.UniversalClient) *world {
	s, err := store.New(client, store.Config{Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	_, err = s.Create(t.Context(), ranking.Settings{Name: "board", Events: &ranking.EventRules{Kinds: []ranking.EventKind{ranking.LeaderChanged}}})
	require.NoError(t, err)
	location := client.HGet(t.Context(), string(space.Registry()), "board").Val()
	outbox := space.Board(keys.Location(location)).Outbox()
	return &world{T: t, store: s, client: client, subject: "board " + location, outbox: string(outbox), tries: make(chan try)}
}

// lead stores an event for each player.
func (w *world) lead(players ...string) {
	for _, player := range players {
		w.best++
		_, err := w.store.Submit(w.Context(), store.Submission{Board: "board", PlayerID: player, Score: ranking.Whole(w.best)})
		require.NoError(w, err)
	}
}

// copies returns the first waiting event as if it had been stored at each of count microseconds, from that long ago.
func (w *world) copies(count int, age time.Duration) (members []redis.Z) {
	fields := strings.SplitN(w.client.ZRange(w.Context(), w.outbox, 0, 0).Val()[0], " ", 3)
	first := time.Now().Add(-age).UnixMicro()
	for id := first; id < first+int64(count); id++ {
		members = append(members, redis.Z{Score: float64(id), Member: fmt.Sprint(fields[0], " ", id, " ", fields[2])})
	}
	return members
}

func (w *world) wait(members []redis.Z) {
	require.NoError(w, w.client.ZAdd(w.Context(), w.outbox, members...).Err())
}

// remove takes the members that a read found out of the outbox.
func (w *world) remove(found *redis.StringSliceCmd) {
	require.NoError(w, found.Err())
	require.NoError(w, w.client.ZRem(w.Context(), w.outbox, found.Val()).Err())
}

// failSince stores the board's delivery as due, after that many failures over that time.
func (w *world) failSince(failures int, ago time.Duration) {
	progress := fmt.Sprint("nobody 0 ", failures, " ", time.Now().Add(-ago).UnixMicro())
	require.NoError(w, w.client.HSet(w.Context(), string(deliveries.Progress), w.subject, progress).Err())
	require.NoError(w, w.client.ZAdd(w.Context(), string(deliveries.Leases), redis.Z{Member: w.subject}).Err())
}

// awaitFailures waits until the delivery has stored that many in a row.
func (w *world) awaitFailures(failures int) {
	w.Helper()
	require.Eventually(w, func() bool {
		fields := strings.Fields(w.client.HGet(w.Context(), string(deliveries.Progress), w.subject).Val())
		return len(fields) == 4 && fields[2] == fmt.Sprint(failures)
	}, patience, poll)
}

// endPause ends the pause after that many failures, and returns when it would have ended.
func (w *world) endPause(failures int) time.Time {
	w.Helper()
	w.awaitFailures(failures)
	due, err := w.client.ZScore(w.Context(), string(deliveries.Leases), w.subject).Result()
	require.NoError(w, err)
	require.NoError(w, w.client.ZAdd(w.Context(), string(deliveries.Leases), redis.Z{Member: w.subject}).Err())
	return time.UnixMicro(int64(due))
}

func (w *world) deliver() {
	var delivering sync.WaitGroup
	w.Cleanup(delivering.Wait)
	delivering.Go(func() {
		w.store.DeliverEvents(w.Context(), func(_ context.Context, e *store.Event) error {
			answer := make(chan error, 1)
			select {
			case w.tries <- try{e, answer}:
			case <-w.Context().Done():
			}
			select {
			case err := <-answer:
				if errors.Is(err, errPanic) {
					panic(err)
				}
				return err
			case <-w.Context().Done():
				return errDown
			}
		})
	})
}

// errPanic makes a try panic.
var errPanic = errors.New("the sender is broken")

// next waits for a try, of the event that names that leader or says "dropped N".
func (w *world) next(want string) try {
	w.Helper()
	select {
	case got := <-w.tries:
		line := got.PlayerID
		if got.Kind == ranking.EventsDropped {
			line = fmt.Sprint("dropped ", got.Count)
		}
		require.Equal(w, want, line)
		return got
	case <-time.After(patience):
		w.Fatal("no try of " + want)
		return try{}
	}
}

// answer takes a try of each of those events in turn.
func (w *world) answer(outcome error, events ...string) {
	w.Helper()
	for _, want := range events {
		w.next(want).answer <- outcome
	}
}

func (w *world) backlog() int {
	backlog, err := w.store.Backlog(w.Context())
	require.NoError(w, err)
	return backlog.Events
}

// requireIdle waits until the delivery has ended, which it cannot while an event waits.
func (w *world) requireIdle() {
	w.Helper()
	require.Eventually(w, func() bool {
		return w.client.Exists(w.Context(), string(deliveries.Leases), string(deliveries.Progress)).Val() == 0
	}, patience, poll)
	require.Zero(w, w.backlog())
}
