package store

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
)

// Tables returns the current periods of up to limit boards whose visibility is at least reach, by name, starting
// after the given one. It also reports whether there are more. A reach of [ranking.Private] lists every board.
func (s *Store) Tables(ctx context.Context, after string, limit int, reach ranking.Visibility) ([]*Table, bool, error) {
	if err := checkCount("first", limit, 0); err != nil {
		return nil, false, err
	}
	if !slices.Contains(keys.Visibilities, reach) {
		return nil, false, ranking.Errorf(ranking.InvalidInput, "reach: must be PUBLIC, PLAYERS or PRIVATE")
	}
	var tables []*Table
	for step := max(limit+1, boards.AtOnce); ; {
		names, err := s.boards.Names(ctx, reach, after, step)
		if err != nil {
			return nil, false, err
		}
		found, err := s.tablesNamed(ctx, names)
		if err != nil {
			return nil, false, err
		}
		for _, table := range found {
			if table == nil || !table.Settings.Visibility.AtLeast(reach) {
				continue
			}
			if len(tables) == limit {
				return tables, true, nil
			}
			tables = append(tables, table)
		}
		if len(names) < step {
			return tables, false, nil
		}
		after = names[step-1]
	}
}

// tablesNamed leaves nil for a board that is being created or deleted.
func (s *Store) tablesNamed(ctx context.Context, names []string) ([]*Table, error) {
	tables := make([]*Table, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(boards.AtOnce)
	for i, name := range names {
		group.Go(panics.Caught(func() (err error) {
			if tables[i], err = s.Table(ctx, name); ranking.CodeOf(err) == ranking.NotFound {
				return nil
			}
			return err
		}))
	}
	return tables, group.Wait()
}
