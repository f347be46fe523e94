package copying

import (
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// clear removes what an earlier copy or server left in the marked target, and returns its registry's clock.
// A tombstone would bury a board that is restored, a job would act on it, and a profile would name one of its players.
func (c *Copy) clear(ctx context.Context) (clock int64, _ error) {
	former, err := c.target.readRegistry(ctx)
	if err != nil {
		return 0, err
	}
	// Jobs and states go first, so that no server works on a board that is half gone.
	isActedOn := func(name string) bool {
		e, ok := c.Keys.Explain(name)
		return ok && (e.Owner == keys.OfJobs || e.End == keys.AsTombstone)
	}
	isNotRegistry := func(name string) bool { return name != string(c.Keys.Registry()) }
	for _, goes := range []func(string) bool{isActedOn, isNotRegistry} {
		err := c.target.scan(ctx, func(names []string) error {
			return c.unlink(ctx, slices.DeleteFunc(names, func(name string) bool { return !goes(name) }))
		})
		if err != nil {
			return 0, err
		}
	}
	if err := c.clearIndex(ctx); err != nil {
		return 0, err
	}
	if err := c.unlink(ctx, former.claimed()); err != nil {
		return 0, err
	}
	fields := slices.DeleteFunc(slices.Collect(maps.Keys(former.own)), func(name string) bool {
		return name == formatField || name == clockField || name == leaseField
	})
	for some := range slices.Chunk(slices.AppendSeq(fields, maps.Keys(former.boards)), keysPerStep) {
		if err := c.lease.edit(ctx, nil, some); err != nil {
			return 0, err
		}
	}
	return former.clock(), nil
}

// clearIndex unlinks together the keys that must agree with each other.
func (c *Copy) clearIndex(ctx context.Context) error {
	return c.lease.write(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		job := c.Keys.Jobs(keys.IndexJob)
		pipe.Unlink(ctx, string(job.Leases), string(job.Progress))
		pipe.Unlink(ctx, string(c.Keys.IndexChecked()))
		for n := range keys.IndexShards {
			shard := c.Keys.IndexShard(n)
			pipe.Unlink(ctx, string(shard.Words), string(shard.Indexed), string(shard.Fences))
		}
	})
}

func (c *Copy) unlink(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	return c.lease.write(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, name := range names {
			pipe.Unlink(ctx, name) // one by one, for a cluster's slots
		}
	})
}
