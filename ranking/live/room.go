package live

import (
	"context"
	"errors"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	retryInterval = 250 * time.Millisecond
	// maxLingering bounds the rooms that stay without subscribers, to keep their history for the next.
	maxLingering = 100
)

// room is one watched board. One goroutine owns its feed and all its subscribers' state.
type room struct {
	hub   *Hub
	board string
	woken chan struct{}
	// Guarded by hub.mu.
	arrivals, departures []*ticket

	feed *store.Feed // nil until the board is found, and once it is deleted
	// head is the board's current period, as of the last change that the feed returned.
	head    *store.Table
	tickets map[*ticket]struct{}
	relays  map[ranking.Scope]map[*relay]struct{}
	// allRelayedAt is when every relay last got an update.
	allRelayedAt time.Time
	// tables are those that someone watches, by id.
	tables map[string]*liveTable
	// seats are those of the players whose leagues someone watches.
	seats map[string]*seat
	// anySeatStale saves looking at each of them every time that the room wakes.
	anySeatStale bool
	turns        turns

	// alarm is the earliest time at which something is due.
	alarm   time.Time
	retryAt time.Time
	// paced is the room's part of the demand on the hub's pacer.
	paced       demand
	isLingering bool
}

func newRoom(hub *Hub, board string) *room {
	return &room{
		hub: hub, board: board, woken: make(chan struct{}, 1),
		tickets: make(map[*ticket]struct{}), relays: make(map[ranking.Scope]map[*relay]struct{}),
		tables: make(map[string]*liveTable), seats: make(map[string]*seat),
	}
}

func (r *room) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

// due reports whether t has come, and otherwise makes sure that the room wakes then.
func (r *room) due(t, now time.Time) bool {
	if !now.Before(t) {
		return true
	}
	r.wakeBy(t)
	return false
}

func (r *room) wakeBy(t time.Time) {
	if r.alarm.IsZero() || t.Before(r.alarm) {
		r.alarm = t
	}
}

func (r *room) run() {
	ctx := r.hub.ctx
	timer := time.NewTimer(0)
	for r.step(ctx) {
		if timer.Stop(); !r.alarm.IsZero() {
			timer.Reset(time.Until(r.alarm))
		}
		var ready <-chan struct{}
		if r.feed != nil {
			ready = r.feed.Ready()
		}
		asleepAt := time.Now()
		select {
		case <-ready:
		case <-r.woken:
		case <-timer.C:
		case <-ctx.Done():
		}
		r.reportWaking(asleepAt)
	}
}

// step does all that is due, and reports whether the room is still needed.
func (r *room) step(ctx context.Context) bool {
	r.alarm = time.Time{}
	r.hub.mu.Lock()
	arrivals, departures := r.arrivals, r.departures
	r.arrivals, r.departures = nil, nil
	r.hub.mu.Unlock()

	if err := panics.Catch(func() error { return r.serve(ctx, arrivals, departures) }); err != nil {
		for _, t := range arrivals {
			t.answer(err)
		}
		r.empty(err)
	}
	if r.lingers() || len(r.tickets) > 0 {
		return true
	}

	r.empty(nil)
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	if len(r.arrivals) == 0 {
		delete(r.hub.rooms, r.board)
	}
	return len(r.arrivals) > 0
}

// lingers reports whether the room stays for its history alone. It must then follow the feed, to hear of erasure.
func (r *room) lingers() bool {
	if r.isLingering {
		r.hub.lingering.Add(-1)
	}
	r.isLingering = len(r.tickets) == 0 && r.feed != nil && r.feed.HoldsHistory()
	if r.isLingering && r.hub.lingering.Add(1) > maxLingering {
		r.hub.lingering.Add(-1)
		r.isLingering = false
	}
	return r.isLingering
}

// serve returns an error only if that ends every subscription.
func (r *room) serve(ctx context.Context, arrivals, departures []*ticket) error {
	for _, t := range departures {
		r.dismiss(t, nil)
	}
	if len(arrivals) > 0 {
		r.admit(ctx, arrivals)
	}
	if r.feed != nil {
		_ = r.apply(r.feed.Read(ctx)) // apply deals with the failure; only admit passes it on.
	}
	if ctx.Err() != nil {
		return errClosed
	}
	if r.feed == nil {
		return nil
	}
	err := r.read(ctx, r.send(ctx))
	if errors.Is(err, panics.ErrPanic) {
		return err
	} else if err != nil {
		r.retryLater()
	}
	return nil
}

// apply hands on what the feed returned, with any readings that were ahead of it, and returns its error.
func (r *room) apply(changes []*store.Change, err error, readings ...reading) error {
	before := r.head
	r.head = r.feed.Table()
	if r.head.Settings != before.Settings {
		for t := range r.tickets {
			if refusal := t.allow.Check(r.head.Settings); refusal != nil {
				r.dismiss(t, refusal)
			}
		}
		r.advanceTables(before)
	}
	if len(changes) > 0 {
		r.hub.budget.giveWay(time.Now())
		r.relay(changes)
		r.applyAround(changes, readings)
	}
	if ranking.CodeOf(err) == ranking.NotFound || errors.Is(err, boards.ErrAboveLevel) || errors.Is(err, panics.ErrPanic) {
		r.empty(err)
	}
	return err
}

// send delivers what is due and needs no read, and returns what to read in this step.
func (r *room) send(ctx context.Context) []reading {
	isShared := isOnSharedKey(r.head)
	if isShared {
		r.hub.pacer.replace(&r.paced, r.demand())
	}
	var forViews []reading
	others, now := r.seatReadings(), time.Now()
	for _, t := range r.tables {
		// A board may have thousands of watched tables, of which a move stirs a few.
		if !isShared && !t.isStirred && (t.alarm.IsZero() || !r.due(t.alarm, now)) {
			continue
		}
		views, standings := t.prepare(isShared)
		forViews, others = append(forViews, views...), append(others, standings...)
	}
	readings := append(oneStepOf(forViews), others...)
	// The feed is heard between two bursts, unless the next would then wait for a read.
	for hasMore := r.sendBurst(ctx); hasMore && len(readings) > 0; {
		hasMore = r.sendBurst(ctx)
	}
	return readings
}

func (r *room) read(ctx context.Context, readings []reading) error {
	if len(readings) == 0 || !r.due(r.retryAt, time.Now()) {
		return nil
	}
	if err := readAll(ctx, readings); err != nil {
		return err
	}
	r.wake() // to send it, and to read the rest
	return r.settle(ctx, readings)
}

func (r *room) retryLater() {
	now := time.Now()
	r.retryAt = now.Add(retryInterval)
	r.due(r.retryAt, now)
}
