package live

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// statesPerCore is the steady rate in a second. At about 20 µs for a state, that is a sixth of the CPU.
	statesPerCore = 8000
	// rowsPerState is how many rows cost as much to write as a message costs to send.
	rowsPerState = 20
	// maxSaved is how much unused time a budget keeps, to send a broadcast at full speed.
	maxSaved = time.Second
	// urgentShare of the rate again is for states that pass the queue.
	urgentShare = 0.25
)

// budget bounds the states that all of a hub's rooms send together. A state draws a number, and the numbers are called
// in order, so no room's watchers wait longer than another's. A number that is never claimed holds up nobody.
type budget struct {
	perSecond float64
	urgent    *rate.Limiter

	mu    sync.Mutex
	drawn float64
	// called rises at the steady rate as far as drawn. What is left of the rate is saved, and calls numbers early.
	called, saved float64
	at            time.Time
}

func newBudget(perSecond float64) *budget {
	return &budget{perSecond: perSecond, urgent: rate.NewLimiter(rate.Limit(perSecond*urgentShare), burst)}
}

func (b *budget) advance(now time.Time) {
	if now.After(b.at) { // rooms read the clock before they get the lock
		earned := now.Sub(b.at).Seconds() * b.perSecond
		used := min(earned, b.drawn-b.called)
		b.called, b.saved, b.at = b.called+used, min(b.saved+earned-used, maxSaved.Seconds()*b.perSecond), now
	}
}

// draw returns the number of a state that has so many rows.
func (b *budget) draw(rows int, now time.Time) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance(now)
	b.drawn += float64(1 + rows/rowsPerState)
	return b.drawn
}

// claim returns zero if the state with that number may be sent, and otherwise how long it has to wait at most.
func (b *budget) claim(number float64, now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance(now)
	early := max(number-b.called, 0)
	if early > b.saved {
		return time.Duration(math.Ceil((early - b.saved) / b.perSecond * float64(time.Second)))
	}
	b.called, b.saved = b.called+early, b.saved-early
	return 0
}

// giveWay is told of each write. One that comes while states wait has had to compete with them, and halves what is saved:
// a stray write hardly slows a broadcast, and a stream of them soon holds it to the steady rate.
func (b *budget) giveWay(now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.advance(now); b.called < b.drawn {
		b.saved /= 2
	}
}
