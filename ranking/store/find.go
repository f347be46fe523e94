package store

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// TableByID returns the table that has that [Table.ID]. If there is none, or its period is no longer kept, it is [ranking.NotFound].
func (s *Store) TableByID(ctx context.Context, id string, allow Guard) (*Table, error) {
	current, err := s.allowedTable(ctx, boards.BoardOfTable(id), allow)
	if err != nil {
		return nil, err
	}
	named := current.table.Rules.TableByID(id)
	if named == current.table {
		return current, nil
	}
	if named != nil {
		// Any number names a league, but only seats make one.
		if table, err := current.sibling(boards.Snapshot{Table: named}).measured(ctx); err != nil || named.Scope.Division == "" || table.Total > 0 {
			return table, err
		}
	}
	return nil, ranking.Errorf(ranking.NotFound, "id: the leaderboard has no such table")
}

// RunByID returns the run that has that id. If there is none, or its period is no longer kept, it is [ranking.NotFound].
func (s *Store) RunByID(ctx context.Context, id string, allow Guard) (*Run, error) {
	current, err := s.allowedTable(ctx, boards.BoardOfRun(id), allow)
	if err != nil {
		return nil, err
	}
	run, err := current.table.Rules.KeptRun(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.runOf(run, current.table.Rules, nil), nil
}

func (s *Store) allowedTable(ctx context.Context, name string, allow Guard) (*Table, error) {
	table, err := s.Table(ctx, name)
	if err != nil {
		return nil, err
	}
	return table, allow.Check(table.Settings)
}
