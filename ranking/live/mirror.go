package live

import (
	"slices"

	"github.com/tiebreak/tiebreak/ranking/store"
)

// mirror is a private copy of the part of a table that a view shows. Moves keep it up to date,
// so Redis is asked only for rows that come into sight without having moved.
type mirror interface {
	apply(move *store.Change)
	// empty follows a reset.
	empty()
	// forget drops all that it knows, and doubt only its trust in the rows.
	forget()
	doubt()
	// page returns the rows to show, which are still the mirror's own, or nil if it lacks some.
	page() *store.Page
	// lack returns the next reading that page needs.
	lack(*store.Table) reading
	// capacity is the most rows that it holds.
	capacity() int
}

// extent is what both kinds of mirror know.
type extent struct {
	size int
	// spare is how many more rows are kept beyond an edge, so that a row that leaves seldom needs a read.
	spare int
	// isShared is set if other programs write the table too. Rows that were read at different times
	// may then contradict each other, so a move among them has them all read again.
	isShared bool

	total     int
	isTrusted bool
}

func newMirror(key viewKey, players []string, table *store.Table) mirror {
	e := extent{size: key.first, spare: 4 + key.first/4, isShared: isOnSharedKey(table)}
	if key.among {
		return &friends{extent: e, ids: players}
	}
	return &window{extent: e, centre: key.playerLines}
}

func (e *extent) doubt() { e.isTrusted = false }

// shift moves rows, which are in order and may have holes, as another player's move does.
// It leaves their totals to [view.publish], so that a move below them all costs nothing.
func shift(rows []*store.Entry, move *store.Change) {
	for i, last := range slices.Backward(rows) {
		if last == nil {
			continue
		}
		if move.Reaches(&store.Page{Entries: rows[i : i+1]}) {
			for _, e := range rows {
				if e != nil {
					move.Shift(e)
				}
			}
		}
		return
	}
}
