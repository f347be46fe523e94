package admin

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
)

// Reset empties all the tables of a board's current period in one step, and then unlinks what they held.
func (a *Admin) Reset(ctx context.Context, name string, seen *int64) (boards.Snapshot, error) {
	return boards.On(ctx, a.boards, name, func(b *boards.Board) (emptied boards.Snapshot, _ error) {
		current, _, err := b.Current(ctx)
		if err != nil {
			return emptied, err
		}
		reset := func() (err error) {
			emptied, err = b.Reset(ctx, seen)
			return err
		}
		job := jobs.Job{Kind: boards.SweepKind, Subject: name, Step: a.sweeping(name), Start: reset}
		if !current.Rules.HasScopes() {
			if err := reset(); err != nil || !emptied.Rules.HasScopes() {
				return emptied, err
			}
			job.Start = nil // the board got its first segment meanwhile
		}
		err = a.jobs.Run(ctx, job)
		if emptied.Table != nil {
			return emptied, nil // The job can wait, and a caller who repeated the reset would lose the scores since.
		}
		return emptied, err
	})
}

// moreIndexed is the position of a job that needs no other, as the board's own indexes say what is left.
const moreIndexed = "more"

// sweeping drops the tables of a board that were reset or have expired.
func (a *Admin) sweeping(name string) jobs.Step {
	return func(ctx context.Context, _ string) (string, error) {
		rules, err := a.boards.CurrentRules(ctx, name)
		if err != nil {
			return "", unlessGone(err)
		}
		if more, err := rules.Sweep(ctx); !more {
			return "", err
		}
		return moreIndexed, nil
	}
}

// unlessGone lets a job end when its board has been deleted.
func unlessGone(err error) error {
	if ranking.CodeOf(err) == ranking.NotFound {
		return nil
	}
	return err
}
