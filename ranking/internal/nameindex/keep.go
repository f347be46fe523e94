package nameindex

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// passInterval bounds how long an edit that went past the index stays unknown to it.
	passInterval = time.Hour
	lookInterval = 5 * time.Second
	subject      = "names"
)

// outcome is how a pass ended. It is stored, with the time.
type outcome string

const (
	whole       outcome = "whole"
	withoutScan outcome = "partial"
)

// Keep has a pass made now, and another whenever the last is an hour old, until ctx ends. All who call it share the work.
// The first is for what the first release did while no later one ran, which leaves no sign.
func (x *Index) Keep(ctx context.Context, logger *slog.Logger) {
	x.mustAsk.Store(true)
	x.awaitsPass.Store(true)
	x.endsSeen.Store(0)
	x.askIfDue(ctx) // before the worker's first look

	var worker sync.WaitGroup
	defer worker.Wait()
	worker.Go(func() {
		step := func(ctx context.Context, position string) (string, error) { return x.step(ctx, position, logger) }
		x.boards.Jobs().Serve(ctx, logger, []jobs.Kind{{Name: keys.IndexJob, StepOf: func(string) jobs.Step { return step }}})
	})
	for rest(ctx, lookInterval); ctx.Err() == nil; rest(ctx, lookInterval) {
		x.askIfDue(ctx)
	}
}

// askIfDue drops its errors: the link logs an outage, and the next look tries again.
func (x *Index) askIfDue(ctx context.Context) {
	s, err := x.look(ctx)
	// A time in the future is from a wrong clock.
	isDue := !s.isPassing && x.boards.Clock.Now().Sub(s.endedAt).Abs() >= passInterval
	if err != nil || !isDue && !x.mustAsk.Load() || x.checkFormat(ctx) != nil {
		return
	}
	if x.boards.Jobs().Leave(ctx, keys.IndexJob, subject, 0) == nil {
		x.mustAsk.Store(false)
	}
}

// IsWhole reports whether a pass has been through all the profiles: since [Index.Keep] began, if that runs.
func (x *Index) IsWhole(ctx context.Context) (bool, error) {
	s, err := x.look(ctx)
	return s.end == whole && !x.awaitsPass.Load(), err
}

// status is what the store says of passes. Before the first has ended, end and endedAt are zero.
type status struct {
	isPassing bool
	end       outcome
	endedAt   time.Time
}

// look also notes that the awaited pass has ended. It has once the job is gone, which stays until it has made a whole one
// for all who asked. Where servers keep starting it never goes, but the second pass to end began after the first.
func (x *Index) look(ctx context.Context) (s status, _ error) {
	hadAsked := x.awaitsPass.Load() && !x.mustAsk.Load()
	var job *redis.IntCmd
	var checked *redis.SliceCmd
	_, err := x.boards.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		job = pipe.Exists(ctx, string(x.boards.Keys.Jobs(keys.IndexJob).Leases))
		checked = pipe.MGet(ctx, string(x.boards.Keys.IndexChecked())) // for GET, a missing key is an error
	})
	if err != nil {
		return s, err
	}
	var seconds int64
	if _, err := fmt.Sscan(scripts.Reply(checked.Val()).Text(0), &s.end, &seconds); err == nil {
		s.endedAt = time.Unix(seconds, 0)
	}
	if last := x.lastEnd.Load(); seconds > last && x.lastEnd.CompareAndSwap(last, seconds) && hadAsked {
		x.endsSeen.Add(1)
	}
	if s.isPassing = job.Val() > 0; hadAsked && (!s.isPassing || x.endsSeen.Load() >= 2) {
		x.awaitsPass.Store(false)
	}
	return s, nil
}

func (x *Index) noteEnd(ctx context.Context, end outcome) error {
	note := &scripts.Overwrite{Key: x.boards.Keys.IndexChecked(), Value: fmt.Sprintf("%s %d", end, x.boards.Clock.Now().Unix())}
	_, err := x.boards.Link.Write(ctx, scripts.For(note))
	return err
}

// checkFormat keeps passes off a newer release's store, and off one that a copy is still filling.
func (x *Index) checkFormat(ctx context.Context) error {
	_, err := x.boards.Locate(ctx, "")
	return err
}
