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
	// One more than the limit shows that there are more.
	for step := limit + 1; ; step = min(2*step, maxRows) {
		page, err := s.boards.Candidates(ctx, reach, after, step)
		if err != nil {
			return nil, false, err
		}
		visible, err := s.visibleAmong(ctx, page, reach)
		if err != nil {
			return nil, false, err
		}
		if tables = append(tables, visible...); len(tables) > limit {
			return tables[:limit], true, nil
		}
		if page.IsLast {
			return tables, false, nil
		}
		after = page.Names[len(page.Names)-1]
	}
}

// visibleAmong takes the other boards out of the listing, so that only one caller pays for them.
func (s *Store) visibleAmong(ctx context.Context, page boards.Candidates, reach ranking.Visibility) (visible []*Table, _ error) {
	tables, err := s.tablesNamed(ctx, page.Names)
	if err != nil {
		return nil, err
	}
	hidden := make(map[*boards.Board]ranking.Visibility)
	for _, table := range tables {
		switch {
		case table == nil:
		case table.Settings.Visibility.AtLeast(reach):
			visible = append(visible, table)
		default:
			hidden[table.table.Rules.Board] = table.Settings.Visibility
		}
	}
	s.boards.Tidy(ctx, hidden, page.Withdrawn)
	return visible, nil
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
