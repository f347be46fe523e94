// Package clock holds the store's clock against this server's. The store's decides versions, periods and
// leases, and what it has decided cannot be taken back, so nothing is written while the two disagree.
package clock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Tolerance is how far apart the clocks may be and still agree.
const Tolerance = 5 * time.Minute

// ErrDisagree is the cause when a write is refused for the clocks.
var ErrDisagree = errors.New("the store's clock and this server's disagree")

var errLate = errors.New("a call reached the store too late")

// Clock is this server's. Times that are numbers are Unix microseconds.
type Clock struct {
	// Now is [time.Now], except in tests.
	Now func() time.Time

	link *link.Link
}

// New does not call Redis.
func New(l *link.Link) *Clock { return &Clock{Now: time.Now, link: l} }

// Trusted returns the store's time and true if the clocks agree. Otherwise it returns the earlier
// of the two: either may be the wrong one, and the earlier ends no period before its time.
func (c *Clock) Trusted(storeTime int64) (_ int64, agree bool) {
	if now := c.Now(); !isNear(storeTime, now) {
		return min(storeTime, now.UnixMicro()), false
	}
	return storeTime, true
}

// Check refuses a time of the store's that is not this server's too.
func (c *Clock) Check(storeTime int64) error {
	if now := c.Now(); !isNear(storeTime, now) {
		return disagreement(storeTime, now)
	}
	return nil
}

// Window returns the store times that agree with this server's.
func (c *Clock) Window() scripts.Window { return around(c.Now().UnixMicro(), Tolerance) }

// Refusal returns the error of a reply from outside its script's window, or nil.
func (c *Clock) Refusal(reply scripts.Reply) error {
	if reply.Text(0) != scripts.OutsideWindow {
		return nil
	}
	return cmp.Or(c.Check(reply.Int64(1)), link.Unavailable(errLate))
}

// Write runs a script that is safe to send twice, unless the clocks disagree when it reaches the store.
func (c *Clock) Write(ctx context.Context, script scripts.Timed) (scripts.Reply, error) {
	return c.writeIn(ctx, c.Window(), script)
}

// WriteWithin is [Clock.Write] for a script that must also run within some time of a recent reading of the store's clock.
func (c *Clock) WriteWithin(ctx context.Context, within time.Duration, storeTime int64, script scripts.Timed) (scripts.Reply, error) {
	if err := c.Check(storeTime); err != nil {
		return nil, err
	}
	return c.writeIn(ctx, around(storeTime, within), script)
}

func (c *Clock) writeIn(ctx context.Context, window scripts.Window, script scripts.Timed) (scripts.Reply, error) {
	script.SetWindow(window)
	reply, unsure, err := c.link.WriteTracked(ctx, scripts.For(script))
	switch refusal := c.Refusal(reply); {
	case refusal == nil:
		return reply, err
	case unsure:
		return nil, link.OutcomeUnknown(refusal)
	default:
		return nil, refusal
	}
}

func around(micros int64, margin time.Duration) scripts.Window {
	return scripts.Window{Earliest: micros - margin.Microseconds(), Latest: micros + margin.Microseconds()}
}

func isNear(storeTime int64, now time.Time) bool {
	ahead := storeTime - now.UnixMicro()
	return max(ahead, -ahead) <= Tolerance.Microseconds()
}

func disagreement(storeTime int64, now time.Time) error {
	return &ranking.Error{Code: ranking.Unavailable, Cause: ErrDisagree, Message: fmt.Sprintf(
		"the store's clock says %s and this server's clock says %s; writes are refused until they are within %.0f minutes of each other",
		time.UnixMicro(storeTime).UTC().Format(time.RFC3339), now.UTC().Format(time.RFC3339), Tolerance.Minutes())}
}
