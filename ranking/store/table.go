package store

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// Table is one ranking of a board in one period: the whole one, unless it came from [Table.In] or a [League].
// Its fields are as of the call that returned it; its methods read afresh.
type Table struct {
	// Settings is shared, and must not be changed.
	Settings *ranking.Settings
	// Period is nil without a schedule.
	Period *ranking.Period
	// Version grows with every change to the board, in any period.
	Version int64
	Total   int

	store *Store
	table *boards.Table
	// takenAt is the [boards.Snapshot]'s Now.
	takenAt int64
	// confirmed is set for a table that was assumed.
	confirmed *atomic.Bool
	hints     hints
}

// hints say what the caller will ask of the entries.
type hints struct{ skipsListings, wantsProfiles bool }

// WithoutSegments returns the table for a caller who will not ask its entries, nor those of the tables that it
// leads to, for their [Entry.Segment], which may then be nil. That saves Redis a lookup for each row.
func (t *Table) WithoutSegments() *Table {
	other := *t
	other.hints.skipsListings = true
	return &other
}

// WithProfiles returns the table for a caller who will ask its entries, or those of the tables that it leads to, for
// their [Entry.Player]. Outside a cluster that saves a round trip: the profiles of small pages are read with their rows.
func (t *Table) WithProfiles() *Table {
	other := *t
	other.hints.wantsProfiles = true
	return &other
}

func (s *Store) tableOf(snapshot boards.Snapshot) *Table {
	t := snapshot.Table
	return &Table{
		Settings: t.Rules.Settings, Period: t.Period, Version: snapshot.Version, Total: snapshot.Total, store: s, table: t, takenAt: snapshot.Now,
	}
}

// sibling returns another table that is read as this one is.
func (t *Table) sibling(snapshot boards.Snapshot) *Table {
	other := t.store.tableOf(snapshot)
	other.hints = t.hints
	return other
}

// ID tells the table from every other, of any board or period. It is the same in every process.
func (t *Table) ID() string { return t.table.PublicID }

// Table returns the current period of a board, with its current settings. A missing board is [ranking.NotFound].
func (s *Store) Table(ctx context.Context, name string) (*Table, error) {
	return boards.On(ctx, s.boards, name, func(b *boards.Board) (*Table, error) {
		table, head, err := b.Current(ctx)
		if err != nil {
			return nil, err
		}
		return s.tableOf(head.Of(table)), nil
	})
}

// Assume returns the current period of a board as this process last saw it, or nil if it has not.
// It saves the round trip of [Store.Table], but leaves Version and Total zero, and may be out of date:
// use the table, and what was read from it, only if it is then [Table.Confirmed].
func (s *Store) Assume(name string) *Table {
	b := s.boards.Cached(name)
	if b == nil {
		return nil
	}
	t := s.tableOf(boards.Snapshot{Table: b.Rules().Current})
	t.confirmed = new(atomic.Bool)
	return t
}

// Confirmed reports whether Redis has vouched for the table's settings and period,
// which for an assumed one it does in any read of its entries.
func (t *Table) Confirmed() bool { return t.confirmed == nil || t.confirmed.Load() }

func (t *Table) ask(ctx context.Context, read *boards.Read, rows int) (*boards.Answer, error) {
	read.Table, read.SkipsListings, read.WantsProfiles = t.table, t.hints.skipsListings, t.hints.wantsProfiles
	a, err := read.Ask(ctx, rows)
	if err == nil {
		t.confirmBy(a.Header)
	}
	return a, err
}

func (t *Table) confirmBy(head boards.Header) {
	if t.confirmed != nil && t.table.Rules.HoldAt(head) {
		t.confirmed.Store(true)
	}
}

// Scope says which of its period's tables this is.
func (t *Table) Scope() ranking.Scope { return t.table.Scope }

// In returns another table of the same period: a segment's, the teams', a league's or the whole one.
// A scope that the board's settings do not have is [ranking.InvalidInput].
func (t *Table) In(ctx context.Context, scope ranking.Scope) (*Table, error) {
	other, err := t.AssumeIn(scope)
	if err != nil {
		return nil, err
	}
	return other.measured(ctx)
}

// AssumeIn saves the round trip of [Table.In], but leaves Total zero and takes this table's Version.
// What confirms either table confirms both.
func (t *Table) AssumeIn(scope ranking.Scope) (*Table, error) {
	scoped, err := t.table.In(scope)
	if err != nil {
		return nil, err
	}
	other := t.sibling(boards.Snapshot{Table: scoped, Version: t.Version, Now: t.takenAt})
	other.confirmed = t.confirmed
	return other, nil
}

// measured returns the table with its present version and size.
func (t *Table) measured(ctx context.Context) (*Table, error) {
	a, err := t.ask(ctx, &boards.Read{}, 0)
	if err != nil {
		return nil, err
	}
	return t.sibling(a.Of(t.table)), nil
}

// At returns the period that contains at. One in the future, or no longer kept, is [ranking.InvalidInput].
func (t *Table) At(ctx context.Context, at time.Time) (*Table, error) {
	return t.period(ctx, "at", t.table.Rules.PeriodAt(at))
}

// PeriodsAgo returns the period n periods before the current one.
func (t *Table) PeriodsAgo(ctx context.Context, n int) (*Table, error) {
	current := t.table.Rules.Current.ID.Period
	switch {
	case n < 0:
		return nil, ranking.Errorf(ranking.InvalidInput, "periodsAgo: must not be negative")
	case t.Period == nil && n > 0:
		return nil, ranking.Errorf(ranking.InvalidInput, "periodsAgo: the board has no schedule, so only one period")
	case n > 0 && int64(n) >= current-t.table.Rules.PeriodAt(time.Time{}):
		return nil, ranking.Errorf(ranking.InvalidInput, "periodsAgo: that is before the year 1")
	}
	return t.period(ctx, "periodsAgo", current-int64(n))
}

func (t *Table) period(ctx context.Context, field string, period int64) (*Table, error) {
	id := t.table.ID
	id.Period = period
	other, err := t.table.Rules.Kept(field, id)
	if err != nil {
		return nil, err
	}
	if id == t.table.ID {
		return t, nil
	}
	return t.sibling(boards.Snapshot{Table: other}).measured(ctx)
}
