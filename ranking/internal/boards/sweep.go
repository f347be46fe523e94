package boards

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// SweepKind is the kind of job that calls [Rules.Sweep] until there is no more. Its subject is the board's name.
const SweepKind = "sweep"

// Sweep drops some of the tables that were reset or are no longer kept, and reports whether there may be more.
// No read depends on it. It never unlinks an attached key.
func (r *Rules) Sweep(ctx context.Context) (more bool, _ error) {
	script := r.Board.sweepScript(-Endless)
	if oldest, limited := r.oldestKept(); limited {
		if more, err := r.beforeExpiry(ctx); more || err != nil {
			return more, err
		}
		script.Before, script.League, script.Zero = oldest, leagueOf(r.Settings.League), r.Codec.Zero()
	}
	reply, err := r.Board.registry.Link.Write(ctx, scripts.For(script))
	return reply.Bool(0), err
}

// beforeExpiry stores the events that need the expired tables, and drops the runs that no table needs.
func (r *Rules) beforeExpiry(ctx context.Context) (more bool, err error) {
	if r.Settings.Events != nil {
		more, _, err = r.Board.Announce(ctx)
	}
	if r.Settings.KeepRuns && !more && err == nil {
		return r.Board.pruneRuns(ctx)
	}
	return more, err
}

// SweepAll is [Rules.Sweep] for all the tables of a buried board.
func (b *Board) SweepAll(ctx context.Context) (more bool, _ error) {
	reply, err := b.registry.Link.Write(ctx, scripts.For(b.sweepScript(Endless)))
	if err != nil || reply.Bool(0) {
		return true, err
	}
	// An attached board's one table may not be in the index.
	_, err = b.registry.Link.Write(ctx, scripts.For(&scripts.Unlink{Keys: b.Keys.AllOfTable(firstTable)}))
	return false, err
}

func (b *Board) sweepScript(before int64) *scripts.Sweep {
	k := b.Keys
	return &scripts.Sweep{Index: b.opened.Index, Discarded: k.Discarded(), Terms: k.Terms(), Nothing: k.Nothing(), Base: k.Base, Before: before}
}

// sweepAfterScores makes a start on the expired periods of the board and its followers, once in each period.
// What is left goes to a job and, in case no process resumes those, to the next scores too.
func (r *Rules) sweepAfterScores(ctx context.Context) {
	for _, follower := range r.followers {
		follower.sweepAfterScores(ctx)
	}
	b, end := r.Board, r.Current.End
	if _, limited := r.oldestKept(); !limited || b.swept.Swap(end) == end {
		return
	}
	more, err := r.Sweep(ctx)
	if more || err != nil {
		b.swept.Store(0)
	}
	if more && b.leftToJob.Swap(end) != end && b.registry.Jobs().Leave(ctx, SweepKind, b.Name, 0) != nil {
		b.leftToJob.Store(0)
	}
}
