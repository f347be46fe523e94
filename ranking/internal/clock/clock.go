// Package clock holds the store's clock against this server's. The store's decides versions, periods and
// leases, and what it has decided cannot be taken back, so nothing is written while the two disagree.
package clock

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// tolerance is how far apart the clocks may be and still agree.
const tolerance = 5 * time.Minute

// ErrDisagree is the cause when a write is refused for the clocks.
var ErrDisagree = errors.New("the store's clock and this server's disagree")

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

// Write runs a script that is safe to send twice, unless the clocks disagree when it reaches the store.
func (c *Clock) Write(ctx context.Context, script scripts.Timed) (scripts.Reply, error) {
	now := c.Now()
	script.SetWindow(scripts.Window{Earliest: now.Add(-tolerance).UnixMicro(), Latest: now.Add(tolerance).UnixMicro()})
	reply, unsure, err := c.link.WriteTracked(ctx, scripts.For(script))
	if reply.Text(0) != scripts.OutsideWindow {
		return reply, err
	}
	if err = disagreement(reply.Int64(1), now); unsure {
		err = link.OutcomeUnknown(err)
	}
	return nil, err
}

func isNear(storeTime int64, now time.Time) bool {
	ahead := storeTime - now.UnixMicro()
	return max(ahead, -ahead) <= tolerance.Microseconds()
}

func disagreement(storeTime int64, now time.Time) error {
	return &ranking.Error{Code: ranking.Unavailable, Cause: ErrDisagree, Message: fmt.Sprintf(
		"the store's clock says %s and this server's clock says %s; writes are refused until they are within %.0f minutes of each other",
		time.UnixMicro(storeTime).UTC().Format(time.RFC3339), now.UTC().Format(time.RFC3339), tolerance.Minutes())}
}
