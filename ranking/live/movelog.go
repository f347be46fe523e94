package live

import (
	"maps"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/store"
)

// runLengths are those of the runs of moves that are summed up, longest first. A run starts at a multiple of its length.
var runLengths = [...]int{512, 64, 8}

// moveLog is the latest of a table's moves, which are counted from the first that it was given.
type moveLog struct {
	dropped int
	kept    []*store.Change
	sums    map[run]*store.Shifts
}

type run struct{ start, length int }

func (l *moveLog) count() int          { return l.dropped + len(l.kept) }
func (l *moveLog) add(c *store.Change) { l.kept = append(l.kept, c) }
func (l *moveLog) last() *store.Change { return l.kept[len(l.kept)-1] }

// shift takes an entry through the moves after the first so many, in a few long strides.
func (l *moveLog) shift(e *store.Entry, seen int) {
	for seen < l.count() {
		if r, ok := l.longestRunAt(seen); ok {
			l.sumOf(r).Shift(e)
			seen += r.length
		} else {
			l.kept[seen-l.dropped].Shift(e)
			seen++
		}
	}
}

func (l *moveLog) longestRunAt(start int) (run, bool) {
	for _, length := range runLengths {
		if start&(length-1) == 0 && start+length <= l.count() { // the lengths are powers of two
			return run{start, length}, true
		}
	}
	return run{}, false
}

func (l *moveLog) sumOf(r run) *store.Shifts {
	sum := l.sums[r]
	if sum == nil {
		if l.sums == nil {
			l.sums = make(map[run]*store.Shifts)
		}
		sum = store.ShiftsOf(l.kept[r.start-l.dropped:][:r.length])
		l.sums[r] = sum
	}
	return sum
}

func (l *moveLog) keepSince(count int) {
	l.kept, l.dropped = slices.Delete(l.kept, 0, count-l.dropped), count
	maps.DeleteFunc(l.sums, func(r run, _ *store.Shifts) bool { return r.start < count })
}
