// Package jobs does work that outlives a request. A job's position is in the store, and is saved after
// each bounded step under a lease. When a lease runs out, any server goes on from there.
//
// A lease only saves duplicate work. Steps must be safe to repeat, and to run in two places at once.
package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/clock"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// leaseLife is how long a job waits for a worker that has died or failed.
const leaseLife = 10 * time.Second

// Step does a bounded part of a job and returns the position after it. A pass starts and ends at the empty position.
// A step that fails returns how far it came, or nothing.
type Step func(ctx context.Context, position string) (next string, err error)

// Pause is what a step returns as its error, with a position, to have [Runner.Serve] go on from there after that time.
type Pause time.Duration

func (Pause) Error() string { return "the job has paused" }

// Job is one piece of work. Requests with the same kind and subject are the same job.
type Job struct {
	Kind string
	// Subject must be enough for another server to make the same Step.
	Subject string
	Step    Step
	// Start, if set, is a write that only the request makes, once the job is stored. It is never resumed,
	// so the steps must do no harm without it.
	Start func() error
}

// Runner stores and runs the jobs of one store.
type Runner struct {
	Link  *link.Link
	Clock *clock.Clock
	Keys  keys.Space
	// Lease and AtOnce, if not 0, are for jobs whose steps wait for something slower than Redis.
	Lease  time.Duration
	AtOnce int
}

// Run stores the job and works on it until it is done. If the job is there already, Run goes on from its
// position and then makes a whole pass, so it covers all that was acknowledged before the call.
// After an error the job stays, for [Runner.Serve] or the next Run.
func (r Runner) Run(ctx context.Context, job Job) error {
	w := r.worker(job, true)
	if _, err := w.lease(ctx, false); err != nil {
		return err
	}
	if job.Start != nil {
		if err := job.Start(); err != nil {
			return err
		}
	}
	return link.Unfinished(w.work(ctx))
}

// Leave stores a job for [Runner.Serve] to do after that time, or when it was due if that is sooner. It takes the job from any holder.
func (r Runner) Leave(ctx context.Context, kind, subject string, after time.Duration) error {
	w := r.worker(Job{Kind: kind, Subject: subject}, true)
	w.holding.LeaseMicros = after.Microseconds()
	_, err := w.lease(ctx, true)
	return err
}

// Offer is [Runner.Leave] that disturbs no holder and no pause. The job makes at least one more step.
func (r Runner) Offer(ctx context.Context, kind, subject string) error {
	_, err := r.Clock.Write(ctx, &scripts.Offer{Jobs: r.Keys.Jobs(kind), Subject: subject})
	return err
}

// Cancel ends a job that has nothing left to do.
func (r Runner) Cancel(ctx context.Context, kind, subject string) error {
	return r.Run(ctx, Job{Kind: kind, Subject: subject, Step: func(context.Context, string) (string, error) { return "", nil }})
}

// worker is one goroutine's work on one job.
type worker struct {
	Job
	clock   *clock.Clock
	holding scripts.Holding

	position string
	// again is set if another pass must follow this one.
	again bool
	// mustYield, if set, tells whether others wait for the worker's place.
	mustYield func() bool
}

func (r Runner) worker(job Job, isRequest bool) *worker {
	return &worker{Job: job, clock: r.Clock, holding: scripts.Holding{
		Jobs: r.Keys.Jobs(job.Kind), Subject: job.Subject, Holder: rand.Text(), IsRequest: isRequest,
		LeaseMicros: cmp.Or(r.Lease, leaseLife).Microseconds(),
	}}
}

func (w *worker) lease(ctx context.Context, onlySooner bool) (held bool, err error) {
	reply, err := w.clock.Write(ctx, &scripts.Lease{Holding: w.holding, OnlySooner: onlySooner})
	w.again, w.position = reply.Bool(1), reply.Text(2)
	return reply.Bool(0), err
}

func (w *worker) work(ctx context.Context) error {
	for {
		next, err := w.Step(ctx, w.position)
		if pause, ok := errors.AsType[Pause](err); ok {
			return w.pause(ctx, next, time.Duration(pause))
		}
		if err == nil && next != "" && w.mustYield != nil && w.mustYield() {
			return w.pause(ctx, next, 0)
		}
		if err != nil {
			if next != "" && next != w.position {
				_, _, _ = w.advance(ctx, next) // If this fails too, the whole step is repeated.
			}
			return err
		}
		if held, done, err := w.advance(ctx, next); err != nil || done || !held && !w.holding.IsRequest {
			return err
		}
	}
}

// pause saves the position, and makes the job due after that time.
func (w *worker) pause(ctx context.Context, position string, d time.Duration) error {
	w.holding.LeaseMicros = d.Microseconds()
	_, err := w.clock.Write(ctx, &scripts.Advance{Holding: w.holding, Again: w.again, Position: position})
	return err
}

func (w *worker) advance(ctx context.Context, next string) (held, done bool, _ error) {
	done = next == "" && !w.again
	w.position, w.again = next, next != "" && w.again
	reply, err := w.clock.Write(ctx, &scripts.Advance{Holding: w.holding, Done: done, Again: w.again, Position: next})
	return reply.Bool(0), done, err
}
