package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Correction replaces a player's entry, whatever the board's aggregation, bounds and open window.
type Correction struct {
	Board    string
	PlayerID string
	Score    ranking.Score
	// Tiebreakers, Metadata and AchievedAt keep the entry's own if nil. The JSON null clears the metadata.
	// A new entry takes the store's clock, and needs AchievedAt in an ended period.
	Tiebreakers []ranking.Score
	Metadata    json.RawMessage
	AchievedAt  *time.Time
	// PeriodAt is any instant of a kept period; the current one by default.
	PeriodAt *time.Time
	// IfAchievedAt, if set, must be the time of the player's entry, or else the error is [ranking.Conflict].
	IfAchievedAt *time.Time
}

// SetScore applies a correction. A banned player's is [ranking.PlayerBanned].
func (s *Store) SetScore(ctx context.Context, c Correction) (*Result, error) {
	metadata, err := validateEntry(c.PlayerID, c.AchievedAt, c.Metadata)
	if err != nil {
		return nil, err
	}
	correction := boards.Correction{
		PlayerID: c.PlayerID, Score: c.Score, Tiebreakers: c.Tiebreakers, Metadata: textIf(c.Metadata != nil, metadata),
		AchievedAt: c.AchievedAt, PeriodAt: c.PeriodAt, IfAchievedAt: c.IfAchievedAt,
	}
	applied, err := boards.On(ctx, s.boards, c.Board, func(b *boards.Board) (*boards.Applied, error) { return b.Correct(ctx, correction) })
	if err != nil {
		return nil, err
	}
	result, found := s.resultOf(applied, c.PlayerID, nil), applied.Move.OldKey
	if !result.Changed {
		found = applied.Move.NewKey
	}
	result.Replaced = s.formerEntry(applied.Snapshot.Table, found, c.PlayerID)
	return result, nil
}

// formerEntry returns nil for no key.
func (s *Store) formerEntry(t *boards.Table, key, playerID string) *Entry {
	if key == "" {
		return nil
	}
	return new(s.entry(t, key, playerID, records.Note{}))
}

// Removal names an entry to remove.
type Removal struct {
	Board    string
	PlayerID string
	// PeriodAt is any instant of a kept period; the current one by default.
	PeriodAt *time.Time
	// IfAchievedAt, if set, must still be the entry's time, so that a newer score is safe.
	IfAchievedAt *time.Time
}

// Moderation is the result of a removal, ban or unban.
type Moderation struct {
	// Changed is false if there was nothing to do.
	Changed bool
	Table   *Table
	// Removed is the entry that [Store.Remove] took out, without its rank and metadata.
	Removed *Entry
}

// Remove takes an entry out of its table for good, also one that a ban hides.
func (s *Store) Remove(ctx context.Context, removal Removal) (*Moderation, error) {
	return s.moderate(removal.PlayerID, func() (boards.Moderated, error) {
		return boards.On(ctx, s.boards, removal.Board, func(b *boards.Board) (boards.Moderated, error) {
			return b.Remove(ctx, removal.PlayerID, removal.PeriodAt, removal.IfAchievedAt)
		})
	})
}

func (s *Store) moderate(playerID string, act func() (boards.Moderated, error)) (*Moderation, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return nil, err
	}
	done, err := act()
	if err != nil {
		return nil, err
	}
	return &Moderation{Changed: done.Changed, Table: s.tableOf(done.Snapshot), Removed: s.formerEntry(done.Snapshot.Table, done.RemovedKey, playerID)}, nil
}
