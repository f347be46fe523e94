// Package copying copies a whole store to another Redis, with only the commands that the embedded store has too.
//
// The target is marked first and cleared. The source's keys then go over in pages, and those of its boards are read a second
// time: what is equal in both readings is the store as it was between them. Only then does the target get what a server
// acts on: the boards' states, the jobs and the registry. Taking the mark off is the last step.
package copying

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// Copy is one run.
type Copy struct {
	From, To redis.UniversalClient
	Keys     keys.Space
	// Progress is told how many values each step has read.
	Progress func(values int)

	source, target side
	lease          *lease
	// before is the source as it was at the start.
	before *survey
	// written counts the keys that have arrived whole.
	written int
}

// Run returns how many boards and keys it copied.
func (c *Copy) Run(ctx context.Context) (boards, keys int, err error) {
	c.source, c.target = side{"source", c.From, c.Keys}, side{"target", c.To, c.Keys}
	c.lease = newLease(c.target)
	defer c.lease.release(ctx)
	if err := c.begin(ctx); err != nil {
		return 0, 0, coded(err, ranking.Unavailable, "nothing was copied")
	}
	if err := c.fill(ctx); err != nil {
		return 0, 0, coded(err, ranking.OutcomeUnknown, "the target is not served until a copy completes, so run it again")
	}
	return c.before.live, c.written, nil
}

// coded words a failure with what it leaves behind. A refusal stays as it is.
func coded(err error, code ranking.Code, outcome string) error {
	if _, isRefusal := errors.AsType[*ranking.Error](err); isRefusal {
		return err
	}
	cause := err.Error()
	if errors.Is(err, context.Canceled) {
		cause = "interrupted"
	}
	return &ranking.Error{Code: code, Message: fmt.Sprintf("%s; %s", cause, outcome), Cause: err}
}

// begin makes every refusal that it can before it writes, and ends with the target marked.
func (c *Copy) begin(ctx context.Context) (err error) {
	if c.before, err = c.source.survey(ctx); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{c.checkSource, c.checkTarget, c.checkClocks, c.lease.take, c.checkDistinct, c.lease.mark} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) fill(ctx context.Context) error {
	formerClock, err := c.clear(ctx)
	if err != nil {
		return err
	}
	copied, jobKeys, err := c.copyData(ctx)
	if err != nil {
		return err
	}
	jobs, err := c.source.readJobs(ctx, jobKeys)
	if err != nil {
		return err
	}
	if err := c.verify(ctx, copied); err != nil {
		return err
	}
	// A server that runs on the target starts a job at once, and ends one whose board has no state.
	for _, held := range [][]page{c.before.states, jobs} {
		for some := range slices.Chunk(held, keysPerStep) {
			if err := c.write(ctx, some); err != nil {
				return err
			}
		}
	}
	return c.publish(ctx, formerClock)
}

// copyData copies all but what a server acts on. It returns the digests of what it read, and the names of the jobs' keys.
func (c *Copy) copyData(ctx context.Context) (_ digests, jobKeys []string, _ error) {
	copied, jobs := digests{}, map[string]bool{}
	transfer := func(names []string) error {
		return c.source.read(ctx, names, func(pages []page) error {
			c.report(pages)
			for _, p := range pages {
				if c.before.roleOf(p.key) == compared {
					copied.add(p)
				}
			}
			return c.write(ctx, pages)
		})
	}
	err := c.source.scan(ctx, func(names []string) error {
		return transfer(slices.DeleteFunc(names, func(name string) bool {
			role := c.before.roleOf(name)
			if role == ofJobs {
				jobs[name] = true
			}
			_, isRepeated := copied[name]
			return isRepeated || role == ofJobs || role == surveyed
		}))
	})
	if err != nil {
		return nil, nil, err
	}
	attached, err := c.claimAttached(ctx)
	if err != nil {
		return nil, nil, err
	}
	return copied, slices.Sorted(maps.Keys(jobs)), transfer(attached)
}

func (c *Copy) write(ctx context.Context, pages []page) error {
	return c.lease.write(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, p := range pages {
			if p.writeTo(ctx, pipe); p.isLast {
				c.written++
			}
		}
	})
}

func (c *Copy) report(pages []page) {
	values := 0
	for _, p := range pages {
		values += len(p.values)
	}
	c.Progress(values)
}
