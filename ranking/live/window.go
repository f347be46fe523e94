package live

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/store"
)

// window is the mirror of consecutive rows: the top ones, or those around a player.
type window struct {
	extent
	centre string // empty for the top
	// centreAt is the player's position, or 0 without an entry.
	centreAt int
	// start is the position of the first row.
	start int
	rows  []*store.Entry
}

func (w *window) capacity() int {
	if w.centre == "" {
		return w.size + w.spare
	}
	return w.size + 2*w.spare
}

func (w *window) empty() {
	w.total, w.centreAt, w.start, w.rows, w.isTrusted = 0, 0, 1, nil, true
}

func (w *window) forget() { w.rows, w.isTrusted = nil, false }

// shown returns the position of the first row to show and of the one after the last, as [store.Table.Around] picks them.
func (w *window) shown() (from, to int) {
	if w.centre != "" && w.centreAt == 0 {
		return 1, 1
	}
	from = max(1, min(w.centreAt-w.size/2, w.total-w.size+1))
	return from, min(w.total+1, from+w.size)
}

func (w *window) apply(c *store.Change) {
	if w.isShared && w.isTouchedBy(c) {
		w.doubt()
	}
	if !w.isTrusted {
		return
	}
	from, to := c.Positions()
	if from > 0 {
		if from < w.start {
			w.start--
		} else if i := from - w.start; i < len(w.rows) {
			w.rows = slices.Delete(w.rows, i, i+1)
		}
		if from < w.centreAt {
			w.centreAt--
		}
	}
	shift(w.rows, c)
	if to > 0 {
		if to < w.start {
			w.start++
		} else if i := to - w.start; i <= len(w.rows) {
			w.rows = slices.Insert(w.rows, i, c.Entry.Clone())
		}
		if to <= w.centreAt {
			w.centreAt++
		}
	}
	if w.total = c.Total; c.PlayerID == w.centre {
		w.centreAt = to
	}
	w.trim()
}

// isTouchedBy goes by the player too, as another program may have changed the positions.
func (w *window) isTouchedBy(c *store.Change) bool {
	holds := func(position int) bool { return position >= w.start && position <= w.start+len(w.rows) }
	from, to := c.Positions()
	return holds(from) || holds(to) || c.PlayerID == w.centre ||
		slices.ContainsFunc(w.rows, func(e *store.Entry) bool { return e.PlayerID == c.PlayerID })
}

func (w *window) trim() {
	from, to := w.shown()
	above := min(max(from-w.spare-w.start, 0), len(w.rows))
	w.start, w.rows = w.start+above, slices.Delete(w.rows, 0, above)
	w.rows = slices.Delete(w.rows, min(max(to+w.spare-w.start, 0), len(w.rows)), len(w.rows))
}

func (w *window) page() *store.Page {
	switch from, to := w.shown(); {
	case !w.isTrusted:
	case from == to:
		return &store.Page{Total: w.total}
	case from >= w.start && to <= w.start+len(w.rows):
		return &store.Page{Entries: w.rows[from-w.start : to-w.start], HasPrevious: from > 1, HasNext: to <= w.total, Total: w.total}
	}
	return nil
}

func (w *window) lack(t *store.Table) reading {
	return readingOf(w.capacity(), w.take, func(ctx context.Context) (*store.Page, error) {
		if w.centre == "" {
			return t.Entries(ctx, store.Range{First: new(w.capacity())})
		}
		return t.Around(ctx, w.centre, w.capacity())
	})
}

func (w *window) take(page *store.Page) {
	w.empty()
	w.total = page.Total
	for i, e := range page.Entries {
		if i == 0 {
			w.start = e.Position()
		}
		if w.rows = append(w.rows, e.Clone()); w.centre != "" && e.PlayerID == w.centre {
			w.centreAt = w.start + i
		}
	}
}
