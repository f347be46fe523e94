package store

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// League is a player's place in the leagues of one period.
type League struct {
	// Division is where the player is seated or, in the current period, will be.
	Division ranking.Division
	// Table is nil until the player is seated. Its [Table.Scope] has the league's number.
	Table *Table
	// Next is the division of the player's next seat: as [Store.SetDivision] set it since they were
	// last seated, else by their row as the table stands.
	Next ranking.Division
	// Version is the board's when this was read.
	Version int64
}

// League returns nil if the board has no leagues, or if the table's period has ended and the player had no seat in it.
func (t *Table) League(ctx context.Context, playerID string) (*League, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil || t.Settings.League == nil {
		return nil, err
	}
	seat, head, err := t.table.SeatOf(ctx, playerID)
	if err != nil {
		return nil, err
	}
	t.confirmBy(head)
	league := &League{Division: seat.Next, Next: seat.Next, Version: head.Version}
	if seat.League.Table != nil {
		index, _ := t.Settings.DivisionIndex(seat.League.Scope.Division) // the scope has its name from there
		league.Division, league.Table = t.Settings.League.Divisions[index], t.sibling(seat.League)
	} else if !t.table.IsCurrent() {
		return nil, nil
	}
	return league, nil
}

// SetDivision sets the division in which the player is next seated, whatever their last result. A present seat stays.
func (s *Store) SetDivision(ctx context.Context, board, playerID, division string) (*Table, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return nil, err
	}
	return s.writeTo(ctx, board, func(b *boards.Board) (boards.Snapshot, error) { return b.SetDivision(ctx, playerID, division) })
}
