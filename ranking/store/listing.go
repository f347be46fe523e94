package store

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
)

// TableQuery picks a page of boards.
type TableQuery struct {
	// First is from 0 to 1,000, and After the End of the page before.
	First int
	After string
	// Reach is the narrowest visibility to list, so [ranking.Private] lists every board.
	Reach ranking.Visibility
	// OwnPrefix, if set, also lists the boards whose names start with it, whatever their visibility.
	OwnPrefix string
	// Prefix keeps the names that start with it.
	Prefix string
	// PlayerID keeps the boards whose current period lists that player. A call then looks at 1,000 boards,
	// so a page may be short or empty and still have a next one.
	PlayerID *string
}

// TablePage is the current periods of some boards, by name.
type TablePage struct {
	Tables  []*Table
	HasNext bool
	// End is the name that the page stops at, if any. It is one that the query may list.
	End string
}

// Tables returns the current periods of up to limit boards whose visibility is at least reach, by name, starting
// after the given one. It also reports whether there are more. A reach of [ranking.Private] lists every board.
func (s *Store) Tables(ctx context.Context, after string, limit int, reach ranking.Visibility) ([]*Table, bool, error) {
	page, err := s.List(ctx, TableQuery{First: limit, After: after, Reach: reach})
	return page.Tables, page.HasNext, err
}

// List is [Store.Tables] with filters.
func (s *Store) List(ctx context.Context, q TableQuery) (TablePage, error) {
	if err := q.check(); err != nil {
		return TablePage{}, err
	}
	l := listing{TableQuery: q, store: s}
	for _, names := range boards.RangesOf(q.Reach, q.OwnPrefix, q.Prefix, q.After) {
		if err := l.walk(ctx, names); err != nil {
			return TablePage{}, err
		} else if l.page.HasNext {
			break
		}
	}
	if n := len(l.page.Tables); l.page.End == "" && n > 0 {
		l.page.End = l.page.Tables[n-1].Settings.Name
	}
	return l.page, nil
}

func (q *TableQuery) check() (err error) {
	if !slices.Contains(keys.Visibilities, q.Reach) {
		err = ranking.Errorf(ranking.InvalidInput, "reach: must be PUBLIC, PLAYERS or PRIVATE")
	} else if q.PlayerID != nil {
		err = ranking.ValidatePlayerID("playerId", *q.PlayerID)
	}
	return cmp.Or(checkCount("first", q.First, 0), err)
}

// listing fills one page.
type listing struct {
	TableQuery
	store *Store
	page  TablePage

	looked      int
	lastVisible string
}

// walk goes through the range until the page has a next one.
func (l *listing) walk(ctx context.Context, names boards.NameRange) error {
	// One more than was asked for shows that there are more.
	for step := l.First + 1; ; step = min(2*step, maxRows) {
		if l.PlayerID != nil {
			if l.looked >= maxRows && l.lastVisible != "" {
				l.page.HasNext, l.page.End = true, l.lastVisible
				return nil
			}
			step = maxRows - l.looked%maxRows
		}
		candidates, err := l.store.boards.Candidates(ctx, names, step)
		if err == nil {
			err = l.take(ctx, candidates, names.Reach)
		}
		if err != nil || l.page.HasNext || candidates.IsLast {
			return err
		}
		names.After = candidates.Names[len(candidates.Names)-1]
	}
}

func (l *listing) take(ctx context.Context, candidates boards.Candidates, reach ranking.Visibility) (err error) {
	names := candidates.Names
	if l.looked += len(names); len(names) == 0 {
		return nil
	}
	atOnce := len(names)
	if l.PlayerID != nil {
		if names, err = l.store.boards.MayList(ctx, *l.PlayerID, names); err != nil {
			return err
		}
		// The last is read in any case, as the page may have to stop at it.
		names, atOnce = slices.Compact(append(names, candidates.Names[atOnce-1])), max(l.First+1, boards.AtOnce)
	}
	for chunk := range slices.Chunk(names, atOnce) {
		tables, err := l.store.visibleAmong(ctx, chunk, candidates.Withdrawn, reach)
		if len(tables) > 0 && l.PlayerID != nil {
			l.lastVisible = tables[len(tables)-1].Settings.Name
			tables, err = listingPlayer(ctx, tables, *l.PlayerID)
		}
		if err != nil {
			return err
		}
		if l.page.Tables = append(l.page.Tables, tables...); len(l.page.Tables) > l.First {
			l.page.Tables, l.page.HasNext = l.page.Tables[:l.First], true
			break
		}
	}
	return nil
}

// visibleAmong takes the other boards out of the listing, so that only one caller pays for them.
func (s *Store) visibleAmong(ctx context.Context, names []string, withdrawn boards.Withdrawals, reach ranking.Visibility) (visible []*Table, _ error) {
	tables, err := s.tablesNamed(ctx, names)
	if err != nil {
		return nil, err
	}
	hidden := make(map[*boards.Board]ranking.Visibility)
	for _, table := range tables {
		if table.Settings.Visibility.AtLeast(reach) {
			visible = append(visible, table)
		} else {
			hidden[table.table.Rules.Board] = table.Settings.Visibility
		}
	}
	s.boards.Tidy(ctx, hidden, withdrawn)
	return visible, nil
}

func (s *Store) tablesNamed(ctx context.Context, names []string) ([]*Table, error) {
	return readTables(ctx, names, s.Table)
}

func listingPlayer(ctx context.Context, tables []*Table, playerID string) ([]*Table, error) {
	return readTables(ctx, tables, func(ctx context.Context, t *Table) (*Table, error) {
		if entry, err := t.Entry(ctx, playerID); entry == nil {
			return nil, err
		}
		return t, nil
	})
}

// readTables leaves out what read gives nil for, and a board that is being created or deleted.
func readTables[T any](ctx context.Context, items []T, read func(context.Context, T) (*Table, error)) ([]*Table, error) {
	tables := make([]*Table, len(items))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(boards.AtOnce)
	for i, item := range items {
		group.Go(panics.Caught(func() (err error) {
			if tables[i], err = read(ctx, item); ranking.CodeOf(err) == ranking.NotFound {
				return nil
			}
			return err
		}))
	}
	err := group.Wait()
	return slices.DeleteFunc(tables, func(t *Table) bool { return t == nil }), err
}
