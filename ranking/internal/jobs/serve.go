package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	pollInterval = time.Second
	jobsAtOnce   = 16
)

// Kind is a kind of job that a server can go on with.
type Kind struct {
	Name   string
	StepOf func(subject string) Step
}

// Serve goes on with jobs of those kinds whose leases have run out, until ctx ends.
// A job that fails keeps its lease, and so is tried again when that runs out.
func (r Runner) Serve(ctx context.Context, logger *slog.Logger, kinds []Kind) {
	var workers errgroup.Group
	atOnce := cmp.Or(r.AtOnce, jobsAtOnce)
	workers.SetLimit(atOnce)
	// While more are due than can run, each that is done makes room for the next.
	freed := make(chan struct{}, 1)
	polls := time.NewTicker(pollInterval)
	defer polls.Stop()
	for ctx.Err() == nil {
		due := r.due(ctx, kinds, atOnce)
		for _, job := range due {
			workers.TryGo(func() error {
				err := panics.Catch(func() error { return r.resume(ctx, job) })
				if err != nil && ctx.Err() == nil {
					// The subject may be a player who is being erased.
					logger.Warn("a job failed, and will be tried again", "kind", job.Kind, "error", err, "cause", errors.Unwrap(err))
				}
				if err == nil && len(due) >= atOnce {
					select {
					case freed <- struct{}{}:
					default:
					}
				}
				return nil
			})
		}
		select {
		case <-ctx.Done():
		case <-polls.C:
		case <-freed:
		}
	}
	_ = workers.Wait() // they return no error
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

func (r Runner) resume(ctx context.Context, job Job) error {
	w := r.worker(job, false)
	if held, err := w.lease(ctx); !held {
		return err
	}
	return w.work(ctx)
}

// Subjects returns those of the unfinished jobs of a kind.
func (r Runner) Subjects(ctx context.Context, kind string) ([]string, error) {
	return link.Ask(ctx, r.Link, func(ctx context.Context, client redis.UniversalClient) ([]string, error) {
		return client.ZRange(ctx, string(r.Keys.Jobs(kind).Leases), 0, -1).Result()
	})
}
