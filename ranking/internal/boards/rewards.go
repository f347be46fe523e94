package boards

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// rewardPeriods is how far back a list of rewards looks.
	rewardPeriods = 1000
	// outcomesPerCall is small, as each comes with its tiers.
	outcomesPerCall = 25
)

// ErrNoReward is the error of a claim on nothing.
var ErrNoReward = ranking.Errorf(ranking.NotFound, "playerId: has no reward in that period, or it is not final yet")

// HasResult reports whether the period is final, with a row of the player's that can claim.
func (o *Outcome) HasResult() bool {
	return o.FinalAt != nil && o.Row != nil && !o.Row.IsErased && !o.Table.Rules.hasExpired(o.Table.ID)
}

// Results yields the player's among the last 1,000 kept periods that start before a time, the latest first. An error ends them.
func (r *Rules) Results(ctx context.Context, playerID string, before *time.Time) iter.Seq2[Outcome, error] {
	b, latest := r.Board, r.Current.ID.Period
	if before != nil {
		latest = min(latest, r.PeriodAt(before.Add(-time.Nanosecond)))
	}
	oldest, _ := r.oldestKept()
	oldest = max(oldest, latest-rewardPeriods+1)
	shown := func(id keys.TableID) []keys.Key { return []keys.Key{b.Keys.Table(id).Keys} }
	return func(yield func(Outcome, error) bool) {
		for next := new(latest + 1); !r.IsPlain() && next != nil && *next > oldest; {
			tables, further, err := b.PeriodsWith(ctx, playerID, *next, shown)
			if next = further; err != nil {
				yield(Outcome{}, err)
				return
			}
			tables = slices.DeleteFunc(tables, func(id keys.TableID) bool { return id.Period < oldest })
			if !b.yieldResults(ctx, playerID, tables, yield) {
				return
			}
		}
	}
}

func (b *Board) yieldResults(ctx context.Context, playerID string, tables []keys.TableID, yield func(Outcome, error) bool) bool {
	for some := range slices.Chunk(tables, outcomesPerCall) {
		var periods []int64
		for _, id := range some {
			periods = append(periods, id.Period)
		}
		outcomes, err := b.outcomes(ctx, &playerID, periods...)
		if err != nil {
			yield(Outcome{}, err)
			return false
		}
		for _, o := range outcomes {
			if o.HasResult() && !yield(o, nil) {
				return false
			}
		}
	}
	return true
}

// ResultToClaim returns the player's in a period that can never change again.
func (b *Board) ResultToClaim(ctx context.Context, playerID string, periodAt *time.Time) (Outcome, error) {
	current, _, err := b.Current(ctx)
	if err != nil {
		return Outcome{}, err
	}
	period, err := current.Rules.namedPeriod(periodAt)
	if err != nil {
		return Outcome{}, err
	}
	for range MaxRounds {
		o, err := b.outcome(ctx, &playerID, period)
		switch {
		case err != nil:
			return o, err
		case o.isBanned:
			return o, o.Table.Rules.explain(records.Banned)
		case !o.HasResult():
			return o, ErrNoReward
		case o.isSealed:
			return o, nil
		}
		if err := b.sealInTime(ctx, period, false); err != nil && !errors.Is(err, errNotFinal) {
			return o, err
		}
	}
	return Outcome{}, ErrContended
}

// Claim records the first claim on a result. It returns when that was, and whether it had this key.
func (b *Board) Claim(ctx context.Context, result Outcome, playerID, key string) (at *time.Time, isGranted bool, _ error) {
	script := &scripts.Claim{Player: playerID, Digest: digest(key)}
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		if r.hasExpired(result.Table.ID) {
			return nil, nil, ErrNoReward
		}
		return r.Table(result.Table.ID), script, nil
	})
	switch {
	case err != nil:
		return nil, false, err
	case done.refusal() == records.Absent:
		return nil, false, ErrNoReward
	case done.refusal() != 0:
		return nil, false, done.Rules.explain(done.refusal())
	}
	return timeIn(done.text), strings.HasSuffix(done.text, " "+script.Digest), nil
}
