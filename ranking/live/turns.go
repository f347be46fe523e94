package live

import (
	"container/heap"
	"context"
	"runtime"
	"time"
)

const (
	// burst is the most states that a room sends in one go. Each wakes a goroutine, behind which a request may have to wait.
	burst = 64
	// minTurnWait saves waking for each number.
	minTurnWait = time.Millisecond
)

// recipient is a subscriber to states. Its state is made only when its turn comes, and so is the newest.
type recipient interface {
	schedule() *timing
	// rows is the size of its state.
	rows() int
	// isUrgent reports whether its state should pass the queue.
	isUrgent() bool
	// deliver sends its state if that is still news, or leaves it to the room's withProfiles.
	deliver(now time.Time)
}

// timing is when a recipient may be sent to.
type timing struct {
	// nextAt is when its throttle ends, and zero until its first state.
	nextAt time.Time
	// turn is nil unless it has a state to be sent.
	turn *turn
}

func (t *timing) schedule() *timing { return t }

func (t *timing) isQueued() bool { return t.turn != nil && t.turn.number > 0 }

// turn is a recipient's one place among its room's turns.
type turn struct {
	recipient recipient
	// restsUntil is set while it is resting. While it is queued, number was drawn for so many rows.
	restsUntil time.Time
	number     float64
	rows       int
}

// vacate returns whose turn it was, or nil if it had been given up.
func (t *turn) vacate() recipient {
	to := t.recipient
	if to != nil {
		t.recipient, to.schedule().turn = nil, nil
	}
	return to
}

// turns are those in a room who have a state to be sent.
type turns struct {
	// resting wait for their throttles, queued for the hub's budget, and ready for nothing.
	resting       restingTurns
	queued, ready []*turn
	// nextCall is zero unless the first of queued waits for its number.
	nextCall time.Time
	// withProfiles are the standings of the present burst whose profiles have yet to be read.
	withProfiles []*standingSubscriber
}

// offer has the recipient's state sent as soon as its throttle and the budget allow.
func (r *room) offer(to recipient, now time.Time) {
	t := to.schedule()
	switch {
	case t.turn != nil && !t.isQueued():
	case now.Before(t.nextAt):
		r.rest(to, t.nextAt)
	// A first state is part of the answer to a request, and costs less than the rest of that.
	case t.nextAt.IsZero(), to.isUrgent() && r.hub.budget.urgent.AllowN(now, 1):
		r.giveUpTurn(t)
		t.turn = &turn{recipient: to}
		r.turns.ready = append(r.turns.ready, t.turn)
	case !t.isQueued():
		rows := to.rows()
		t.turn = &turn{recipient: to, number: r.hub.budget.draw(rows, now), rows: rows}
		r.turns.queued = append(r.turns.queued, t.turn)
	}
}

// giveUpTurn leaves the turn where it is, to be skipped.
func (r *room) giveUpTurn(t *timing) {
	if t.isQueued() {
		r.hub.budget.refund(t.turn.rows)
	}
	if t.turn != nil {
		t.turn.vacate()
	}
}

func (r *room) rest(to recipient, until time.Time) {
	t := to.schedule()
	t.turn = &turn{recipient: to, restsUntil: until}
	heap.Push(&r.turns.resting, t.turn)
}

// sendBurst sends to some of those whose turn has come, and reports whether there may be more.
func (r *room) sendBurst(ctx context.Context) bool {
	now, ts := time.Now(), &r.turns
	for len(ts.resting) > 0 && r.due(ts.resting[0].restsUntil, now) {
		if to := heap.Pop(&ts.resting).(*turn).vacate(); to != nil {
			r.offer(to, now)
		}
	}
	taken := 0
	for ; taken < burst; taken++ {
		t := r.nextTurn(now)
		if t == nil {
			break
		}
		if to := t.vacate(); to != nil {
			to.deliver(now)
		}
	}
	r.sendWithProfiles(ctx)
	if taken < burst {
		return false
	}
	// Go looks for requests on the network only when a processor has nothing left to run.
	runtime.Gosched()
	r.wake()
	return true
}

// nextTurn returns nil if none has come, and then makes sure that the room wakes for the next.
func (r *room) nextTurn(now time.Time) *turn {
	ts := &r.turns
	if len(ts.ready) > 0 {
		return takeFirst(&ts.ready)
	}
	if len(ts.queued) == 0 {
		return nil
	}
	if first := ts.queued[0]; first.recipient != nil {
		if wait := r.hub.budget.claim(first.number, now); wait > 0 {
			ts.nextCall = now.Add(max(wait, minTurnWait))
			r.wakeBy(ts.nextCall)
			return nil
		}
	}
	return takeFirst(&ts.queued)
}

// reportWaking tells the budget how punctual the room was. Only its sleep counts, and not its waits for Redis.
func (r *room) reportWaking(asleepAt time.Time) {
	if due := r.turns.nextCall; !due.IsZero() {
		if due.Before(asleepAt) {
			due = asleepAt
		}
		r.hub.budget.woke(due, time.Now())
		r.turns.nextCall = time.Time{}
	}
}

func takeFirst(queue *[]*turn) *turn {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

// restingTurns is a heap, with the first to end on top.
type restingTurns []*turn

func (h *restingTurns) Len() int           { return len(*h) }
func (h *restingTurns) Less(i, j int) bool { return (*h)[i].restsUntil.Before((*h)[j].restsUntil) }
func (h *restingTurns) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *restingTurns) Push(t any)         { *h = append(*h, t.(*turn)) }

func (h *restingTurns) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
