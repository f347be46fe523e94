package live

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// maxJoinWait fails a subscription to a silent store in time, though its room is busy with an earlier call.
const maxJoinWait = 4 * time.Second

// subscriber is a subscription as its room sees it. Only the room's goroutine calls its methods.
type subscriber interface {
	enter(*room)
	leave(*room)
	// end closes the subscription. It must not touch the room, which a panic may have left in any state.
	end(reason error)
}

// ticket is a subscriber's claim to a place in a room.
type ticket struct {
	subscriber
	ctx   context.Context
	allow store.Guard

	// claimed is set by whichever comes first: the room, which then answers, or a join that gives up.
	claimed   atomic.Bool
	admitted  chan error
	stopWatch func() bool
}

// join returns once the board's room has checked the board and the guard, and taken the subscriber in.
func (h *Hub) join(ctx context.Context, board string, allow store.Guard, s subscriber) error {
	t := &ticket{subscriber: s, ctx: ctx, allow: allow, admitted: make(chan error, 1)}
	h.mu.Lock()
	if h.ctx.Err() != nil {
		h.mu.Unlock()
		return errClosed
	}
	r := h.rooms[board]
	if r == nil {
		r = newRoom(h, board)
		h.rooms[board] = r
		h.running.Go(r.run)
	}
	r.arrivals = append(r.arrivals, t)
	r.wake()
	h.mu.Unlock()

	select {
	case err := <-t.admitted:
		return err
	case <-ctx.Done():
	case <-time.After(maxJoinWait):
	}
	if t.claimed.Swap(true) {
		return <-t.admitted
	}
	return &ranking.Error{Code: ranking.Unavailable, Message: "the store is not available", Cause: ctx.Err()}
}

// answer gives way to an earlier answer that has not been read.
func (t *ticket) answer(refusal error) {
	select {
	case t.admitted <- refusal:
	default:
	}
}

// admit brings the feed up to date first, so that a subscription sees every write acknowledged before it.
func (r *room) admit(ctx context.Context, arrivals []*ticket) {
	var err error
	if r.feed != nil {
		err = r.apply(r.feed.Check(ctx))
	}
	if r.feed == nil {
		if r.feed, err = r.hub.store.FollowTables(ctx, r.board); err == nil {
			r.head = r.feed.Table()
		}
	}
	for _, t := range arrivals {
		if t.claimed.Swap(true) {
			continue
		}
		refusal := err
		if err == nil {
			refusal = t.allow.Check(r.head.Settings)
		}
		if refusal == nil {
			r.tickets[t] = struct{}{}
			r.hub.subscriptions.Add(1)
			t.stopWatch = context.AfterFunc(t.ctx, func() { r.depart(t) })
			t.enter(r)
		}
		t.answer(refusal)
	}
}

func (r *room) depart(t *ticket) {
	r.hub.mu.Lock()
	defer r.hub.mu.Unlock()
	r.departures = append(r.departures, t)
	r.wake()
}

func (r *room) dismiss(t *ticket, reason error) {
	if _, present := r.tickets[t]; present {
		t.leave(r)
		r.cancel(t, reason)
	}
}

func (r *room) cancel(t *ticket, reason error) {
	delete(r.tickets, t)
	r.hub.subscriptions.Add(-1)
	t.stopWatch()
	t.end(reason)
}

// empty ends every subscription, and leaves the room as new.
func (r *room) empty(reason error) {
	for t := range r.tickets {
		r.cancel(t, reason)
	}
	clear(r.relays)
	clear(r.tables)
	clear(r.seats)
	r.turns = turns{}
	r.hub.pacer.replace(&r.paced, demand{})
	if r.feed != nil {
		r.feed.Close()
		r.feed = nil
	}
}
