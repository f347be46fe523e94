package boards

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// terms are the settings under which periods become final. When they change, those that have made
// any period final are kept, so no answer depends on a job. The JSON form is the stored one.
type terms struct {
	// Since is when they were set, in Unix microseconds.
	Since      int64          `json:"since"`
	FinalAfter *int           `json:"finalAfter,omitempty"`
	Tiers      []ranking.Tier `json:"tiers,omitempty"`
}

func (r *Rules) terms() terms {
	return terms{Since: r.state.termsSince, FinalAfter: r.Settings.FinalAfter, Tiers: r.Settings.Tiers}
}

func (t terms) delay() int64 { return (time.Duration(*t.FinalAfter) * time.Second).Microseconds() }

// finalAt returns when the clock makes a period with that end final, or [Endless].
func (t terms) finalAt(end int64) int64 {
	if t.FinalAfter == nil {
		return Endless
	}
	return min(max(end+t.delay(), t.Since), Endless)
}

// endOf returns when a period ends, which without a schedule is when the board closes; or [Endless].
func (r *Rules) endOf(period int64) int64 {
	switch {
	case r.calendar != nil:
		return r.calendar.Period(period).End.UnixMicro()
	case r.Settings.ClosesAt != nil && period == 0:
		return min(r.Settings.ClosesAt.UnixMicro(), Endless)
	}
	return Endless
}

// lastFinal returns the latest period that the clock has made final by then, or -[Endless].
func (r *Rules) lastFinal(now int64) int64 {
	switch t := r.terms(); {
	case t.FinalAfter == nil:
	case r.calendar != nil:
		return max(r.state.finalThrough, r.PeriodAt(time.UnixMicro(now-t.delay()))-1)
	case now >= t.finalAt(r.endOf(0)):
		return 0
	}
	return r.state.finalThrough
}

// nextFinalAt returns when the clock makes the period after lastFinal's final, or [Endless].
func (r *Rules) nextFinalAt(now int64) int64 {
	if r.Settings.FinalAfter == nil {
		return Endless
	}
	next := r.lastFinal(now) + 1
	if r.calendar == nil {
		next = max(next, 0)
	}
	return r.terms().finalAt(r.endOf(next))
}

// expiresBefore reports whether keep ends a period before that time, or did before it was last changed.
func (r *Rules) expiresBefore(period, micros int64) bool {
	return period < r.state.keptFrom || r.calendar != nil && r.Settings.Schedule.Keep != nil &&
		r.PeriodAt(time.UnixMicro(micros-1))-period > int64(*r.Settings.Schedule.Keep)
}

// finalFrom tells scripts when the table's period is final without a seal. It is nil if the period has no end yet.
func (t *Table) finalFrom() *int64 {
	r := t.Rules
	switch {
	case t.ID.Period <= r.state.finalThrough:
		return new(int64(0))
	case r.calendar != nil && t.IsCurrent():
		return nil
	case r.calendar != nil:
		return new(r.terms().finalAt(t.End))
	case r.Settings.ClosesAt != nil:
		return new(r.terms().finalAt(r.endOf(0)))
	}
	return nil
}

// movesEnd reports whether an edit changes when a board without a schedule ends.
func (r *Rules) movesEnd(edited *ranking.Settings) bool {
	return r.calendar == nil && encode(edited.ClosesAt) != encode(r.Settings.ClosesAt)
}

// endTerms fills in what an update does to the board's terms. Periods that have become final keep the old ones.
func (r *Rules) endTerms(ctx context.Context, edited *ranking.Settings, update *scripts.Update) error {
	old := r.Settings
	update.MovesEnd = r.movesEnd(edited)
	update.ChangesTerms = update.MovesEnd && edited.FinalAfter != nil ||
		encode([]any{edited.FinalAfter, edited.Tiers}) != encode([]any{old.FinalAfter, old.Tiers}) ||
		edited.Reports(ranking.PeriodFinal) != old.Reports(ranking.PeriodFinal)
	if !update.ChangesTerms || old.FinalAfter == nil {
		return nil
	}
	_, head, err := r.Board.Current(ctx)
	for more := err == nil; more; {
		more, _, err = r.Board.Announce(ctx)
	}
	// The write holds only while these are still the final periods. It goes by the clock of the whole family.
	now := max(head.Now, r.readAtStore())
	update.Current = scripts.Period{Start: now, Finish: r.nextFinalAt(now)}
	if through := r.lastFinal(now); through > r.state.finalThrough {
		update.PastTerms = &scripts.PastTerms{Key: r.Board.Keys.Terms(), Through: through, Text: encode(r.terms())}
	}
	return err
}
