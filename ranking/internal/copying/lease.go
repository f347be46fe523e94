package copying

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// leaseLife is how long a copy that was killed keeps the next one waiting.
	leaseLife = 10 * time.Second
	// writeTimeout ends a write before the lease under which it was sent.
	writeTimeout   = 8 * time.Second
	releaseTimeout = time.Second
	pollInterval   = 50 * time.Millisecond
)

var errTakenOver = refusal("another copy has taken the target over, as this one was silent for %s", leaseLife)

// lease lets one copy at a time write to a target. A cluster cannot check it in the step of a write to
// another slot, so each write renews it first, and has less time than that gives.
type lease struct {
	target side
	token  string
	// canRelease is unset before the lease is taken, and while a write may be on its way.
	canRelease bool
}

func newLease(target side) *lease { return &lease{target: target, token: rand.Text()} }

// is reports whether a stored lease is this one.
func (l *lease) is(stored string) bool { return strings.HasPrefix(stored, l.token+" ") }

// take waits for a dead copy's lease to run out, and refuses one that is being renewed.
func (l *lease) take(ctx context.Context) error { return l.seize(ctx, false) }

// mark makes every server refuse the target, unless it has got a board by now.
func (l *lease) mark(ctx context.Context) error { return l.seize(ctx, true) }

func (l *lease) seize(ctx context.Context, marks bool) error {
	script := &scripts.Seize{
		Registry: l.target.space.Registry(), Token: l.token, Unfinished: keys.UnfinishedCopy, LeaseMicros: leaseLife.Microseconds(), Marks: marks,
	}
	for seen := ""; ; {
		reply, err := l.run(ctx, script)
		switch {
		case err != nil:
			return err
		case reply.Text(0) == "ok":
			l.canRelease = true
			return nil
		case reply.Text(0) == "board":
			return holdsBoards(reply.Text(1))
		case seen != "" && seen != reply.Text(1):
			return refusal("another copy is writing to the target; wait for it to end")
		}
		seen = reply.Text(1)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// edit renews the lease, and in the same step sets and drops fields of the registry.
func (l *lease) edit(ctx context.Context, set []scripts.Field, drop []string) error {
	reply, err := l.run(ctx, &scripts.Hold{
		Registry: l.target.space.Registry(), Token: l.token, LeaseMicros: leaseLife.Microseconds(), Set: set, Drop: drop,
	})
	if err == nil && len(reply) == 0 {
		return errTakenOver
	}
	return err
}

// write sends a pipeline. An interruption lets it end, so that the next copy need not wait for the lease.
func (l *lease) write(ctx context.Context, queue func(context.Context, redis.Pipeliner)) error {
	leased, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if err := l.edit(ctx, nil, nil); err != nil {
		return err
	}
	pipe := l.target.client.Pipeline()
	queue(leased, pipe)
	_, err := pipe.Exec(leased)
	_, isAnswer := errors.AsType[redis.Error](err)
	l.canRelease = err == nil || isAnswer
	return l.target.failed(err)
}

func (l *lease) release(ctx context.Context) {
	if !l.canRelease {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	_, _ = l.run(ctx, &scripts.Hold{Registry: l.target.space.Registry(), Token: l.token}) // should this fail, it runs out
}

func (l *lease) run(ctx context.Context, script any) (scripts.Reply, error) {
	call := scripts.For(script)
	reply, err := l.target.client.Eval(ctx, call.Source, call.Keys, call.Args...).Slice()
	return reply, l.target.failed(err)
}
