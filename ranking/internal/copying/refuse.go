package copying

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/clock"
)

func refusal(format string, args ...any) error {
	return ranking.Errorf(ranking.InvalidInput, format, args...)
}

func holdsBoards(name string) error {
	return refusal("the target already holds leaderboards, such as %q; copy to an empty folder or database", name)
}

func (c *Copy) checkSource(ctx context.Context) error {
	if err := boards.CheckFormat(c.before.own[formatField]); err != nil {
		return refusal("the source: %v", err)
	}
	if len(c.before.own) > 0 {
		return nil
	}
	// Until its first board a store has no registry, but may have profiles.
	found := errors.New("found a key")
	switch err := c.source.scan(ctx, func([]string) error { return found }); {
	case errors.Is(err, found):
		return nil
	case err != nil:
		return err
	}
	return refusal("the source has no store under the prefix %q; give the --key-prefix that its server has", c.Keys.Prefix)
}

func (c *Copy) checkTarget(ctx context.Context) error {
	target, err := c.target.readRegistry(ctx)
	if err != nil {
		return err
	}
	if !target.isUnfinished() {
		if err := boards.CheckFormat(target.own[formatField]); err != nil {
			return refusal("the target: %v", err)
		}
		switch {
		case len(target.boards) == 0:
		case maps.Equal(target.boards, c.before.boards):
			return refusal("the target already holds the source's leaderboards, so it is the same store or an earlier copy of it")
		default:
			return holdsBoards(slices.Min(slices.Collect(maps.Keys(target.boards))))
		}
	}
	return c.checkAttached(ctx, target.claimed())
}

// checkClocks refuses to leave boards in the target's future, where they would stay. One that is
// in the source's future too is no worse for being copied, and a backup of it may be wanted before its repair.
func (c *Copy) checkClocks(ctx context.Context) error {
	sourceTime, err := c.From.Time(ctx).Result()
	if err != nil {
		return c.source.failed(err)
	}
	targetTime, err := c.To.Time(ctx).Result()
	if err != nil {
		return c.target.failed(err)
	}
	limit := targetTime.Add(clock.Tolerance)
	if sourceTime.After(limit) && max(c.before.latest, c.before.clock()) > limit.UnixMicro() {
		return refusal("the source's clock says %s and the target's says %s, so the leaderboards would be stuck in the future; correct the clocks",
			sourceTime.UTC().Format(time.RFC3339), targetTime.UTC().Format(time.RFC3339))
	}
	return nil
}

// checkDistinct looks for the target's lease in the source, as two addresses can lead to one Redis.
func (c *Copy) checkDistinct(ctx context.Context) error {
	source, err := c.source.readRegistry(ctx)
	if err == nil && c.lease.is(source.own[leaseField]) {
		return refusal("the source and the target are the same store")
	}
	return err
}
