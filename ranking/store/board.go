package store

import (
	"context"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// Create makes a board and returns its current period. Creating it again with the
// same settings returns it; with others, the error is [ranking.AlreadyExists], and names them.
func (s *Store) Create(ctx context.Context, settings ranking.Settings) (*Table, error) {
	// A follower's tiers can be checked only once it has its source's decimals.
	tiers := settings.Tiers
	settings.Tiers = nil
	normalized, err := settings.Normalized()
	if err != nil {
		return nil, err
	}
	for range boards.MaxRounds {
		settings = normalized
		source, err := s.inherit(ctx, &settings)
		if settings.Tiers = tiers; err == nil {
			settings, err = settings.Normalized()
		}
		if err != nil {
			return nil, err
		}
		// Looking first lets a game that creates its boards at each start do so on a full Redis too.
		table, err := s.Table(ctx, settings.Name)
		switch {
		case err == nil:
			return table.ifItHas(&settings)
		case ranking.CodeOf(err) != ranking.NotFound:
			return nil, err
		}
		created, err := s.admin.TryCreate(ctx, &settings, source)
		if err != nil {
			return nil, err
		}
		if created != nil {
			return s.afterCreating(ctx, *created)
		}
	}
	return nil, boards.ErrContended
}

func (t *Table) ifItHas(settings *ranking.Settings) (*Table, error) {
	if differences := boards.Differences(t.Settings, settings); len(differences) > 0 {
		return nil, ranking.Errorf(ranking.AlreadyExists,
			"name: a leaderboard named %q exists with other settings: %s", settings.Name, strings.Join(differences, ", "))
	}
	return t, nil
}

// afterCreating reads a new board, which has entries already if it is attached. One that has been deleted since was still created.
func (s *Store) afterCreating(ctx context.Context, created boards.Snapshot) (*Table, error) {
	b := created.Rules.Board
	table, err := s.Table(ctx, b.Name)
	if ranking.CodeOf(err) == ranking.NotFound || err == nil && table.table.Rules.Board.Keys.Location != b.Keys.Location {
		return s.tableOf(created), nil
	}
	return table, link.Unfinished(err)
}

// Update changes settings that do not affect order: the title, visibility, who may submit, the bounds, the open window,
// the metadata, the format, the rounding, the schedule's Keep, and those about runs, tiers, finality and events. It can also add
// segments, and change their PlayersCanSet and Values. Periods that are final keep their tiers, and those that have expired stay so.
// They hold in every process once it returns.
// It calls edit on a copy of the current settings, and again if those change meanwhile.
func (s *Store) Update(ctx context.Context, board string, edit func(*ranking.Settings)) (*Table, error) {
	return s.writeTo(ctx, board, func(b *boards.Board) (boards.Snapshot, error) { return b.Update(ctx, edit) })
}

func (s *Store) writeTo(ctx context.Context, board string, write func(*boards.Board) (boards.Snapshot, error)) (*Table, error) {
	snapshot, err := boards.On(ctx, s.boards, board, write)
	if err != nil {
		return nil, err
	}
	return s.tableOf(snapshot), nil
}

// Reset empties every table of the current period, an attached key too, and unless the board has followers forgets
// idempotency keys. Bans, players' values in segments and their divisions stay. A final board is [ranking.Closed].
func (s *Store) Reset(ctx context.Context, name string) (*Table, error) {
	return s.ResetAsSeen(ctx, name, nil)
}

// ResetAsSeen is [Store.Reset] for a caller who decided at a [Table.Version]; nil sets no condition. If since then the board
// was reset or created anew, or a new period has begun, it is [ranking.Conflict].
func (s *Store) ResetAsSeen(ctx context.Context, name string, seen *int64) (*Table, error) {
	snapshot, err := s.admin.Reset(ctx, name, seen)
	if err != nil {
		return nil, err
	}
	return s.tableOf(snapshot), nil
}

// Delete removes a board with all its periods, and reports whether there was one. An attached key stays.
// A board that has followers is [ranking.InvalidInput].
func (s *Store) Delete(ctx context.Context, name string) (bool, error) {
	return s.DeleteAsSeen(ctx, name, nil)
}

// DeleteAsSeen is to [Store.Delete] as [Store.ResetAsSeen] is to a reset, but a new period does not stop it.
func (s *Store) DeleteAsSeen(ctx context.Context, name string, seen *int64) (bool, error) {
	return s.admin.Delete(ctx, name, seen)
}
