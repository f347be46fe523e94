// Package live turns a store's changes into subscriptions: a board's moves, one player's standing, or a table.
//
// A process reads each watched board's feed once, whatever the number of subscribers. A slow subscriber
// delays nobody: it skips to the latest state, or for moves catches up from the board's history.
// Subscribers may be handed the same value, so none may change it.
//
// Standings and tables give way to writes. When more are due than a hub's share of the CPU can send, their subscribers
// take turns, and each gets the newest state when its turn comes. That is 24,000 a second for each core, 2,500 while
// writes compete, and as little as a sixth of either while the CPU is short.
package live

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const maxThrottle = time.Minute

var errClosed = ranking.Errorf(ranking.Unavailable, "live updates are shutting down")

// Hub serves subscriptions to one store's boards. It is safe for concurrent use.
type Hub struct {
	store         *store.Store
	ctx           context.Context
	cancel        context.CancelFunc
	running       sync.WaitGroup
	subscriptions atomic.Int64
	lingering     atomic.Int64
	pacer         pacer
	budget        *budget

	// mu also guards each room's arrivals and departures.
	mu    sync.Mutex
	rooms map[string]*room
}

// New returns a hub, which calls Redis only while it has subscribers, and for 30 seconds after one read a board's history.
func New(s *store.Store) *Hub {
	ctx, cancel := context.WithCancel(context.Background())
	cores := float64(runtime.GOMAXPROCS(0))
	return &Hub{store: s, ctx: ctx, cancel: cancel, rooms: make(map[string]*room), budget: newBudget(statesPerCore*cores, idleStatesPerCore*cores)}
}

// Close ends every subscription with [ranking.Unavailable], and waits until the hub has stopped calling Redis.
func (h *Hub) Close() {
	h.mu.Lock()
	h.cancel()
	h.mu.Unlock()
	h.running.Wait()
}

// Stats counts what a hub is serving.
type Stats struct {
	Boards, Subscriptions int
}

// Stats returns the current counts.
func (h *Hub) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	return Stats{Boards: max(0, len(h.rooms)-int(h.lingering.Load())), Subscriptions: int(h.subscriptions.Load())}
}

// Subscription delivers values until the context that it was made with ends, or it fails.
type Subscription[T any] struct {
	// C is closed when the subscription ends.
	C <-chan T

	err error
}

// Err returns why the subscription ended, once C is closed: nil if its context ended,
// [ranking.NotFound] if the board was deleted, or the error with which its guard refused new settings;
// [ranking.Unavailable] if the board now needs a newer release, and [ranking.Internal] after a panic.
func (s *Subscription[T]) Err() error { return s.err }

func checkThrottle(throttle time.Duration) error {
	if throttle < 0 || throttle > maxThrottle {
		return ranking.Errorf(ranking.InvalidInput, "throttleMs: must be from 0 to %d", maxThrottle.Milliseconds())
	}
	return nil
}
