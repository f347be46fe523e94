package live

import (
	"slices"

	"github.com/tiebreak/tiebreak/ranking/store"
)

// moveLog is the latest of a table's moves, which are counted from the first that it was given.
type moveLog struct {
	dropped int
	kept    []*store.Change
}

func (l *moveLog) count() int          { return l.dropped + len(l.kept) }
func (l *moveLog) add(c *store.Change) { l.kept = append(l.kept, c) }

// since returns the moves after the first so many.
func (l *moveLog) since(count int) []*store.Change { return l.kept[count-l.dropped:] }

func (l *moveLog) keepSince(count int) {
	l.kept, l.dropped = slices.Delete(l.kept, 0, count-l.dropped), count
}
