package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/store"
)

// friends is the mirror of the best rows among a list of players. It keeps everyone's sort key, which
// only their own moves change, and whole entries, which any move can shift, only for the best.
type friends struct {
	extent
	ids []string // sorted; a friend is an index into it
	// sortKeys has one for each friend, empty without an entry. It is nil until the list has been read.
	sortKeys []string
	// order is the friends who have an entry, best first.
	order []int
	// rows are the entries of the first in order, nil where one has not been read.
	rows []*store.Entry
}

// listCost is what reading that many sort keys costs, in rows.
func listCost(ids int) int { return (ids + 1) / 2 }

func (f *friends) capacity() int { return min(f.size+f.spare, len(f.ids)) }

func (f *friends) empty() {
	f.sortKeys, f.order, f.rows, f.total, f.isTrusted = make([]string, len(f.ids)), nil, nil, 0, true
}

func (f *friends) forget() { f.sortKeys, f.order, f.rows, f.isTrusted = nil, nil, nil, false }

func (f *friends) apply(c *store.Change) {
	if f.sortKeys == nil {
		return
	}
	f.total = c.Total
	shift(f.rows, c)
	if friend, isListed := slices.BinarySearch(f.ids, c.PlayerID); isListed && f.place(friend, c.Entry) && f.isShared {
		f.doubt()
	}
}

func (f *friends) compare(a, b int) int {
	return cmp.Or(cmp.Compare(f.sortKeys[a], f.sortKeys[b]), b-a)
}

// place gives a friend a new entry, or none, and reports whether that touched the rows.
func (f *friends) place(friend int, e *store.Entry) (touched bool) {
	if f.sortKeys[friend] != "" {
		i, _ := slices.BinarySearchFunc(f.order, friend, f.compare)
		if f.order = slices.Delete(f.order, i, i+1); i < len(f.rows) {
			f.rows, touched = slices.Delete(f.rows, i, i+1), true
		}
	}
	if f.sortKeys[friend] = sortKeyOf(e); e != nil {
		i, _ := slices.BinarySearchFunc(f.order, friend, f.compare)
		if f.order = slices.Insert(f.order, i, friend); i < f.capacity() {
			f.rows, touched = slices.Insert(f.rows, i, e.Clone()), true
		}
	}
	f.fitRows()
	return touched
}

func sortKeyOf(e *store.Entry) string {
	if e == nil {
		return ""
	}
	return e.SortKey()
}

func (f *friends) fitRows() {
	if n := min(f.capacity(), len(f.order)); n < len(f.rows) {
		f.rows = slices.Delete(f.rows, n, len(f.rows))
	} else {
		f.rows = append(f.rows, make([]*store.Entry, n-len(f.rows))...)
	}
}

func (f *friends) page() *store.Page {
	shown := f.rows[:min(f.size, len(f.rows))]
	if !f.isTrusted || slices.Contains(shown, nil) {
		return nil
	}
	return &store.Page{Entries: shown, Total: f.total}
}

func (f *friends) lack(t *store.Table) reading {
	ids, isLong := f.ids, len(f.ids) > f.capacity()
	switch {
	case isLong && f.sortKeys == nil:
		return f.listReading(t)
	case isLong:
		ids = nil
		for i, e := range f.rows {
			if e == nil || f.isShared {
				ids = append(ids, f.ids[f.order[i]])
			}
		}
	}
	return readingOf(len(ids), func(page *store.Page) { f.take(ids, page) }, func(ctx context.Context) (*store.Page, error) {
		return t.Among(ctx, ids)
	})
}

func (f *friends) listReading(t *store.Table) reading {
	var sortKeys []string
	return reading{
		cost: listCost(len(f.ids)), isList: true,
		read: func(ctx context.Context) (version int64, err error) {
			sortKeys, version, err = t.SortKeys(ctx, f.ids)
			return version, err
		},
		use: func(int64) {
			f.forget()
			f.sortKeys = sortKeys
			for friend, key := range sortKeys {
				if key != "" {
					f.order = append(f.order, friend)
				}
			}
			slices.SortFunc(f.order, f.compare)
			f.fitRows()
		},
	}
}

// take uses a read of those friends' entries.
func (f *friends) take(ids []string, page *store.Page) {
	if f.sortKeys == nil {
		if len(ids) < len(f.ids) {
			return // the list was forgotten meanwhile
		}
		f.empty()
	}
	entries := byPlayer(page)
	for _, id := range ids {
		if friend, _ := slices.BinarySearch(f.ids, id); f.sortKeys[friend] != sortKeyOf(entries[id]) {
			f.place(friend, entries[id])
		}
	}
	for i := range f.rows {
		if e := entries[f.ids[f.order[i]]]; e != nil {
			f.rows[i] = e.Clone()
		}
	}
	f.total, f.isTrusted = page.Total, true
}
