package boards

import (
	"context"
	"errors"

	"github.com/tiebreak/tiebreak/ranking/internal/batch"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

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
	rules, span := b.writingRules(), spans.Of(ctx)
	for _, sc := range scores {
		sc.span = span
		sc.prepare(rules)
	}
	var awaited *batch.Batch[*Score]
	var outcome error
	for _, queued := range b.scores.AddAll(scores) {
		if queued != awaited { // once for each batch, as a wait is a span
			awaited, outcome = queued, queued.Wait(ctx, link.OutcomeUnknown)
		}
		sc, err := scores[0], outcome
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

// runScores applies one batch from the board's queue, in as many calls as its moves need.
func (b *Board) runScores(lane int, scores []*Score) error {
	for rest := scores; len(rest) > 0; {
		applied, err := b.applySome(lane, rest)
		if err != nil && len(rest) == len(scores) {
			return err
		} else if err != nil {
			for _, sc := range rest {
				sc.refusal = err
			}
			break
		}
		rest = rest[applied:]
	}
	return nil
}

func (b *Board) applySome(lane int, scores []*Score) (count int, _ error) {
	ctx := context.Background()
	done, err := b.write(ctx, &b.writers[lane], func(r *Rules) (*Table, scripts.Writer, error) {
		count = min(len(scores), maxMovesPerCall/r.movesPerScore())
		return r.Current, r.scriptFor(scores[:count]), nil
	})
	if err == nil {
		err = readVerdicts(done, scores[:count])
	}
	if err == nil {
		done.Rules.sweepAfterScores(ctx)
	}
	return count, err
}

func (r *Rules) scriptFor(scores []*Score) scripts.Writer {
	list := scripts.Scores{Players: make([]string, len(scores)), Columns: make([]string, len(scores)), Details: make([]*scripts.Details, len(scores))}
	for i, sc := range scores {
		if sc.rules != r {
			sc.prepare(r)
		}
		list.Players[i], list.Columns[i] = sc.PlayerID, sc.columns
		if sc.details != (scripts.Details{}) {
			list.Details[i] = &sc.details
		}
		if sc.WantsProfile && list.ProfileKey == "" {
			list.ProfileKey = r.Current.profileKey()
		}
	}
	if r.layout == nil {
		return &scripts.Submit{Intake: r.intake(), Scores: list}
	}
	spread := &scripts.Spread{Scores: list, Extras: make([]*scripts.Extras, len(scores)), Keeping: r.keeping()}
	for i, sc := range scores {
		spread.Extras[i] = sc.extras()
	}
	return spread
}
