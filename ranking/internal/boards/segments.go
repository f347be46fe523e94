package boards

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// SetSegments sets some of a player's values, and moves their entries in the current periods of the board and its followers.
func (b *Board) SetSegments(ctx context.Context, playerID string, values []ranking.SegmentValue, allow func(*ranking.Settings) error) (Snapshot, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		if err := cmp.Or(Allows(allow, r.Settings), r.refuseOnFollower("segments"), r.Settings.CheckValues(values)); err != nil {
			return nil, nil, err
		}
		if len(values) == 0 {
			return r.Current, &scripts.Tick{}, nil
		}
		grows := slices.ContainsFunc(values, func(v ranking.SegmentValue) bool { return v.Value != nil })
		return r.Current, &scripts.Assign{Player: playerID, Values: valuesOf(values), Grows: grows}, nil
	})
	return done.Snapshot, err
}

func valuesOf(given []ranking.SegmentValue) []scripts.Value {
	values := make([]scripts.Value, len(given))
	for i, v := range given {
		if values[i].Name = v.Name; v.Value != nil {
			values[i].Value = *v.Value
		}
	}
	return values
}

// hasListings goes by the board's latest rules too, as a caller may hold a table from before it had segments.
func (t *Table) hasListings() bool {
	return len(t.Rules.Settings.Segments)+len(t.Rules.Board.Rules().Settings.Segments) > 0 && !t.Scope.IsTeams()
}

// ListingOf returns the listing of the player's entry in the table's period, or if there is none, their present one.
// The board must have segments.
func (t *Table) ListingOf(ctx context.Context, playerID string) (_ records.Listing, hasEntry bool, _ Header, _ error) {
	answer, head, err := t.lookUp(ctx, playerID, false)
	return records.Listing(answer.Text(1)), answer.Bool(0), head, err
}

// ValueCount is the size of one value's table.
type ValueCount struct {
	Value string
	Total int
}

// Values returns up to count of a segment's values that have entries in the table's period, in byte order, after the given one.
func (t *Table) Values(ctx context.Context, segment, after string, count int) ([]ValueCount, error) {
	b, start := t.Rules.Board, segment+"="
	reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Census{
		State: b.opened.State, Nothing: b.Keys.Nothing(), Base: b.Keys.Base, Period: t.whole().String(),
		After: start + after, Before: segment + string('='+1), Count: count,
	}))
	if err == nil && len(reply) == 0 {
		err = b.gone
	}
	var values []ValueCount
	for i, scope := range reply.List(0).Texts() {
		values = append(values, ValueCount{Value: scope[len(start):], Total: reply.List(1).Int(i)})
	}
	return values, err
}

// checkSegmentsEdit refuses all but new segments, and new rules on who may give which values.
func (r *Rules) checkSegmentsEdit(edited *ranking.Settings) error {
	if r.Settings.Source != nil && !reflect.DeepEqual(edited.Segments, r.Settings.Segments) {
		return r.refuseOnFollower("segments")
	}
	for _, before := range r.Settings.Segments {
		after, err := edited.Segment(before.Name)
		if err != nil {
			return ranking.Errorf(ranking.InvalidInput, "segments: must list %q, as a segment cannot be removed", before.Name)
		}
		if !reflect.DeepEqual(after.Teams, before.Teams) {
			return ranking.Errorf(ranking.InvalidInput, "segments.teams: those of %q cannot be changed", before.Name)
		}
	}
	return nil
}
