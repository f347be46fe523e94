package boards

import (
	"context"
	"errors"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/batch"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Applied is what a score or a correction did.
type Applied struct {
	// Snapshot is the table that was written, as of the end of the script.
	Snapshot Snapshot
	Move     records.Move
	// Metadata is the entry's afterwards.
	Metadata string
	Replayed bool
}

// Report is told of the score with that index. It must not look at applied if there is an error.
type Report func(index int, applied *Applied, err error)

// Submit applies scores to the board of that name, in order, and reports on each before it returns.
func (r *Registry) Submit(ctx context.Context, name string, scores []*Score, report Report) {
	// A list for several boards comes on a goroutine for each.
	err := panics.Catch(func() error {
		_, err := On(ctx, r, name, func(b *Board) (_ struct{}, err error) {
			scores, err = b.submit(ctx, scores, report)
			return struct{}{}, err
		})
		return err
	})
	for _, sc := range scores {
		report(sc.Index, nil, err)
	}
}

// submit returns the scores that it has not reported on, and why.
func (b *Board) submit(ctx context.Context, scores []*Score, report Report) ([]*Score, error) {
	if ctx.Err() != nil {
		return scores, link.Unavailable(ctx.Err())
	}
	// Checking and decoding here leaves the queue's goroutine free to keep Redis busy.
	rules := b.Rules()
	for _, sc := range scores {
		sc.prepare(rules)
	}
	for _, queued := range b.scores.AddAll(scores) {
		sc, err := scores[0], queued.Wait(ctx, link.OutcomeUnknown)
		if errors.Is(err, b.gone) {
			// Later batches still hold the rest, and can only find the board gone too.
			for i, held := range scores {
				scores[i] = &Score{Submission: held.Submission}
			}
			return scores, err
		}
		if err == nil {
			err = sc.refusal
		}
		report(sc.Index, &sc.applied, err)
		scores = scores[1:]
	}
	return scores, batch.ErrOverloaded // for any that found no room
}

// runScores applies one batch from the board's queue.
func (b *Board) runScores(lane int, scores []*Score) error {
	ctx := context.Background()
	done, err := b.write(ctx, &b.writers[lane], func(r *Rules) (*Table, scripts.Writer, error) {
		submit := &scripts.Submit{
			Aggregation: r.Settings.Aggregation,
			Players:     make([]string, len(scores)), Columns: make([]string, len(scores)), Details: make([]*scripts.Details, len(scores)),
			OpensAt: optionalMicros(r.Settings.OpensAt, time.Time.UnixMicro), ClosesAt: optionalMicros(r.Settings.ClosesAt, time.Time.UnixMicro),
		}
		for i, sc := range scores {
			if sc.rules != r {
				sc.prepare(r)
			}
			submit.Players[i], submit.Columns[i] = sc.PlayerID, sc.columns
			if sc.details != (scripts.Details{}) {
				submit.Details[i] = &sc.details
			}
		}
		return r.Current, submit, nil
	})
	if err != nil {
		return err
	}
	if err := readVerdicts(done, scores); err != nil {
		return err
	}
	b.sweep(ctx, done.Rules)
	return nil
}

func readVerdicts(done written, scores []*Score) error {
	verdicts := records.Scan(done.Rules.Codec, done.text)
	for i, sc := range scores {
		v, err := verdicts.Verdict()
		switch {
		case err != nil:
			return err
		case v.Refusal == records.RefusedByCaller:
			continue
		case v.Refusal != 0:
			sc.refusal = done.Rules.explain(v.Refusal)
			continue
		}
		sc.refusal, sc.applied = nil, Applied{Snapshot: done.Snapshot, Move: v.Move, Metadata: sc.Metadata, Replayed: v.Replayed}
		if v.Replayed && v.Table != done.ID {
			sc.applied.Snapshot = Snapshot{done.Rules.Table(v.Table), done.Version, v.Move.Total}
		}
		if v.Move.Kind == records.Unchanged && !v.Replayed {
			sc.applied.Metadata = metadataAfter(scores[:i], sc.PlayerID, done.metadata.Text(i))
		}
	}
	return nil
}

// metadataAfter returns a player's metadata after earlier scores of a batch, given what it was before them.
func metadataAfter(earlier []*Score, playerID, before string) string {
	for _, sc := range earlier {
		if sc.applied.Move.Kind == records.Moved && !sc.applied.Replayed && sc.PlayerID == playerID {
			before = sc.Metadata
		}
	}
	return before
}
