package live

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// statesPerCore is the steady rate in a second, while writes compete. More would show in their latency, mostly through the collector.
	statesPerCore = 2500
	// idleStatesPerCore is the rate while no write competes: at about 20 µs for a state, half of the CPU.
	idleStatesPerCore = 24000
	// rowsPerState is how many rows cost as much to write as a message costs to send.
	rowsPerState = 20
	// maxSaved is how much unused time a budget keeps, to send a broadcast at full speed.
	maxSaved = time.Second
	// holdTime is how long a write holds that back, and keeps the queue to the steady rate.
	holdTime = 50 * time.Millisecond
	// urgentShare of the rate again is for states that pass the queue.
	urgentShare = 0.25
	// maxLateness is more than a timer takes to wake a room while the CPU has time to spare.
	maxLateness = 2 * time.Millisecond
	// minPace is the share of the rate that a queue gets however busy the CPU is. The rest comes back over recovery.
	minPace  = 1.0 / 6
	recovery = 2 * time.Second
)

// budget bounds the states that all of a hub's rooms send together. A state draws a number, and the numbers are called
// in order, so no room's watchers wait longer than another's.
type budget struct {
	perSecond, idlePerSecond float64
	urgent                   *rate.Limiter

	mu    sync.Mutex
	drawn float64
	// called rises as far as drawn. The time that is left is saved at the steady rate, and calls numbers early.
	called, saved float64
	at, heldUntil time.Time
	// pace is the share of the rate at which called rises. It was last cut at slowedAt.
	pace     float64
	slowedAt time.Time
}

func newBudget(perSecond, idlePerSecond float64) *budget {
	return &budget{
		perSecond: perSecond, idlePerSecond: idlePerSecond, pace: 1,
		urgent: rate.NewLimiter(rate.Limit(perSecond*urgentShare), burst),
	}
}

// speed is how many numbers are called in a second at present.
func (b *budget) speed() float64 {
	if b.at.Before(b.heldUntil) {
		return b.perSecond * b.pace
	}
	return b.idlePerSecond * b.pace
}

func (b *budget) advance(now time.Time) {
	if !now.After(b.at) { // rooms read the clock before they get the lock
		return
	}
	if b.at.Before(b.heldUntil) && b.heldUntil.Before(now) {
		b.advance(b.heldUntil)
	}
	elapsed, speed := now.Sub(b.at).Seconds(), b.speed()
	used := min(elapsed*speed, b.drawn-b.called)
	b.called += used
	b.saved = min(b.saved+max(elapsed-used/speed, 0)*b.perSecond, maxSaved.Seconds()*b.perSecond)
	b.pace, b.at = min(b.pace+elapsed/recovery.Seconds(), 1), now
}

func costOf(rows int) float64 { return float64(1 + rows/rowsPerState) }

// draw returns the number of a state that has so many rows.
func (b *budget) draw(rows int, now time.Time) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance(now)
	b.drawn += costOf(rows)
	return b.drawn
}

// refund calls others in place of a state that will not be sent. Those can come faster than the rate, and would
// otherwise lengthen the queue without end.
func (b *budget) refund(rows int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.called = min(b.called+costOf(rows), b.drawn)
}

// claim returns zero if the state with that number may be sent, and otherwise how long until it may.
func (b *budget) claim(number float64, now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance(now)
	early, held := max(number-b.called, 0), b.heldUntil.Sub(now)
	switch {
	case held > 0:
		return min(b.timeToCall(early), held)
	case early > b.saved:
		return b.timeToCall(early - b.saved)
	}
	b.called, b.saved = b.called+early, b.saved-early
	return 0
}

func (b *budget) timeToCall(numbers float64) time.Duration {
	return time.Duration(math.Ceil(numbers / b.speed() * float64(time.Second)))
}

// giveWay is told of each write. One that comes while states wait has had to compete with them, so what is saved is
// held back for a moment: a stray write hardly slows a broadcast, and a stream of them keeps it to the steady rate.
func (b *budget) giveWay(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.advance(now); b.called < b.drawn {
		b.heldUntil = now.Add(holdTime)
	}
}

// woke is told when a room that was to wake for a turn did. If it had to wait for the CPU then so did requests, and the
// rate is too high for what the machine can spare: the collector runs, or another process, or many queries.
func (b *budget) woke(due, now time.Time) {
	if now.Sub(due) <= maxLateness {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if due.After(b.slowedAt) { // one delay strikes many rooms
		b.pace, b.slowedAt = max(b.pace/2, minPace), now
	}
}
