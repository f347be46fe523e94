package boards

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Correction replaces a player's entry. What is nil keeps the entry's own, and a nil PeriodAt means the current period.
type Correction struct {
	PlayerID             string
	Score                ranking.Score
	Tiebreakers          []ranking.Score
	Metadata             *string
	AchievedAt, PeriodAt *time.Time
	IfAchievedAt         *time.Time
}

// Correct applies a correction, whatever the board's aggregation, bounds and open window.
func (b *Board) Correct(ctx context.Context, c Correction) (*Applied, error) {
	done, err := b.writeOnce(ctx, c.plan)
	if err != nil {
		return nil, err
	}
	verdicts := records.Scan(done.Rules.Codec, done.text)
	v, err := verdicts.Verdict()
	if err != nil {
		return nil, err
	}
	if v.Refusal != 0 {
		return nil, done.Rules.explain(v.Refusal)
	}
	applied := &Applied{Snapshot: done.Snapshot, Move: v.Move, Note: records.ParseNote(done.rest.Text(0))}
	if c.Metadata != nil {
		applied.Note.Metadata = *c.Metadata
	}
	return applied, nil
}

func (c Correction) plan(r *Rules) (*Table, scripts.Writer, error) {
	table, err := r.keptAt(c.PeriodAt)
	if err != nil {
		return nil, nil, err
	}
	if c.AchievedAt != nil && !table.contains(c.AchievedAt.UnixMicro()) {
		return nil, nil, ranking.Errorf(ranking.InvalidInput, "achievedAt: is outside the period being corrected; choose that with periodAt")
	}
	keepsTiebreakers := c.Tiebreakers == nil && len(r.Settings.Tiebreakers) > 0
	if keepsTiebreakers {
		c.Tiebreakers = make([]ranking.Score, len(r.Settings.Tiebreakers))
	}
	values, err := r.ColumnValues(c.Score, c.Tiebreakers)
	if err != nil {
		return nil, nil, err
	}
	return table, &scripts.Correct{
		Player: c.PlayerID, Columns: r.Codec.Columns(values), KeepsTiebreakers: keepsTiebreakers,
		AchievedAt: optionalMicros(c.AchievedAt, r.Codec.Micros), Metadata: c.Metadata, IfAchievedAt: optionalMicros(c.IfAchievedAt, time.Time.UnixMicro),
	}, nil
}

// Moderated is what a removal, a ban or an unban did.
type Moderated struct {
	Snapshot Snapshot
	Changed  bool
	// RemovedKey is that of the entry which a removal took out.
	RemovedKey string
}

func moderated(done written, err error) (Moderated, error) {
	if done.refusal() != 0 {
		return Moderated{}, done.Rules.explain(done.refusal())
	}
	return Moderated{Snapshot: done.Snapshot, Changed: done.text != ""}, err
}

// Remove takes the player's entry, shown or hidden, out of a kept period: the current one if periodAt is nil.
func (b *Board) Remove(ctx context.Context, playerID string, periodAt, ifAchievedAt *time.Time) (Moderated, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		table, err := r.keptAt(periodAt)
		return table, &scripts.Remove{Player: playerID, IfAchievedAt: optionalMicros(ifAchievedAt, time.Time.UnixMicro)}, err
	})
	removal, err := moderated(done, err)
	removal.RemovedKey = done.text
	return removal, err
}
