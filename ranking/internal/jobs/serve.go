package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	pollInterval    = time.Second
	jobsAtOnce      = 16
	handOverTimeout = 500 * time.Millisecond
)

// Kind is a kind of job that a server can go on with.
type Kind struct {
	Name   string
	StepOf func(subject string) Step
}

// Serve goes on with jobs of those kinds whose leases have run out, until ctx ends.
// A job that fails keeps its lease, and so is tried again when that runs out.
func (r Runner) Serve(ctx context.Context, logger *slog.Logger, kinds []Kind) {
	var workers sync.WaitGroup
	defer workers.Wait()
	slots := make(chan struct{}, cmp.Or(r.AtOnce, jobsAtOnce))
	// While jobs wait for a slot, each worker gives its own up after a step, and the next takes it at once.
	var isCrowded atomic.Bool
	freed := make(chan struct{}, 1)
	polls := time.NewTicker(pollInterval)
	defer polls.Stop()
	for ctx.Err() == nil {
		free := cap(slots) - len(slots)
		due := r.due(ctx, kinds, free+1)
		isCrowded.Store(len(due) > free)
		for _, job := range due[:min(len(due), free)] {
			slots <- struct{}{}
			workers.Go(func() {
				err := panics.Catch(func() error { return r.resume(ctx, job, isCrowded.Load) })
				if <-slots; err != nil && ctx.Err() == nil {
					// The subject may be a player who is being erased.
					logger.Warn("a job failed, and will be tried again", "kind", job.Kind, "error", err, "cause", errors.Unwrap(err))
				} else if isCrowded.Load() {
					select {
					case freed <- struct{}{}:
					default:
					}
				}
			})
		}
		select {
		case <-ctx.Done():
		case <-polls.C:
		case <-freed:
		}
	}
}

func (r Runner) due(ctx context.Context, kinds []Kind, count int) (jobs []Job) {
	args := &scripts.Due{Count: count}
	for _, kind := range kinds {
		args.Leases = append(args.Leases, r.Keys.Jobs(kind.Name).Leases)
	}
	reply, _ := r.Link.Read(ctx, scripts.For(args)) // The link logs an outage, and the next poll tries again.
	for i, kind := range kinds {
		for _, subject := range reply.List(i).Texts() {
			jobs = append(jobs, Job{Kind: kind.Name, Subject: subject, Step: kind.StepOf(subject)})
		}
	}
	return jobs
}

func (r Runner) resume(ctx context.Context, job Job, mustYield func() bool) error {
	w := r.worker(job, false)
	if held, err := w.lease(ctx, false); !held {
		return err
	}
	w.mustYield = mustYield
	err := w.work(ctx)
	if err != nil && ctx.Err() != nil {
		// The server is stopping, and another need not wait for the lease.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handOverTimeout)
		defer cancel()
		_ = w.pause(ctx, w.position, 0)
	}
	return err
}

// Subjects returns those of the unfinished jobs of a kind.
func (r Runner) Subjects(ctx context.Context, kind string) ([]string, error) {
	return link.Ask(ctx, r.Link, func(ctx context.Context, client redis.UniversalClient) ([]string, error) {
		return client.ZRange(ctx, string(r.Keys.Jobs(kind).Leases), 0, -1).Result()
	})
}
