package store

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// SegmentChange sets some of a player's values. The others stay.
type SegmentChange struct {
	Board    string
	PlayerID string
	Segments []ranking.SegmentValue
	Allow    Guard
}

// SetSegments moves the player's entries, whole and with their times, in the current period of the board and of each
// follower that is not past its ClosesAt. The values stay until they are changed, across periods and resets.
func (s *Store) SetSegments(ctx context.Context, change SegmentChange) (*Table, error) {
	if err := ranking.ValidatePlayerID("playerId", change.PlayerID); err != nil {
		return nil, err
	}
	return s.writeTo(ctx, change.Board, func(b *boards.Board) (boards.Snapshot, error) {
		return b.SetSegments(ctx, change.PlayerID, change.Segments, change.Allow)
	})
}

// SegmentOf returns the value under which the player's entry is listed in the table's period, or nothing.
// With orPresent, a player who has no entry in the current period gets their present value.
func (t *Table) SegmentOf(ctx context.Context, segment, playerID string, orPresent bool) (string, error) {
	if _, err := t.Settings.Segment(segment); err != nil {
		return "", ranking.InField("name", err)
	}
	if err := ranking.ValidatePlayerID("of", playerID); err != nil {
		return "", err
	}
	listing, hasEntry, head, err := t.table.ListingOf(ctx, playerID)
	if err != nil {
		return "", err
	}
	if t.confirmBy(head); !hasEntry && (!orPresent || !t.table.IsCurrent()) {
		return "", nil
	}
	return listing.Value(segment), nil
}

// SegmentCount is the size of one value's table.
type SegmentCount struct {
	Value string
	Total int
}

// SegmentValues returns up to first of a segment's values that have entries in the table's period, in byte order, after the given one.
func (t *Table) SegmentValues(ctx context.Context, segment string, first int, after string) ([]SegmentCount, error) {
	if _, err := t.Settings.Segment(segment); err != nil {
		return nil, ranking.InField("name", err)
	}
	if err := checkCount("first", first, 0); err != nil || first == 0 {
		return nil, err
	}
	values, err := t.table.Values(ctx, segment, after, first)
	counts := make([]SegmentCount, len(values))
	for i, value := range values {
		counts[i] = SegmentCount(value)
	}
	return counts, err
}

// Segment returns the value under which the entry is listed, or nil if it has none or is a team's.
func (e *Entry) Segment(name string) (*string, error) {
	// An entry that is kept live may be older than the segment.
	if _, err := e.table.Rules.Settings.Segment(name); err != nil {
		if _, err := e.table.Rules.Board.Rules().Settings.Segment(name); err != nil {
			return nil, ranking.InField("name", err)
		}
	}
	if value := e.listing.Value(name); value != "" {
		return &value, nil
	}
	return nil, nil
}

// SameSegments reports whether two entries are listed under the same values.
func (e *Entry) SameSegments(other *Entry) bool { return e.listing == other.listing }
