package store

import (
	"slices"
	"sort"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Shifts is what a run of moves does to the entries that stay as they are. It pays where there are many of those.
type Shifts struct {
	last *Change
	// An entry rises by one for each of rises that is at or above its position before the run, and falls likewise.
	rises, falls []int
	// left and came are the scores that entries had and got; emptied and appeared are those that no other shared.
	// All are in the table's order, and empty if ranks are unique.
	left, came, emptied, appeared [][]int64
}

// ShiftsOf sums up one or more moves and removals that follow one another in one table.
func ShiftsOf(moves []*Change) *Shifts {
	s := &Shifts{last: moves[len(moves)-1]}
	rules := s.last.table.Rules
	for _, c := range moves {
		if c.move.OldPosition > 0 {
			s.rises = s.withFirstToReach(s.rises, c.move.OldPosition+1)
		}
		if c.move.Position > 0 {
			s.falls = s.withFirstToReach(s.falls, c.move.Position)
		}
		if rules.Settings.Ranks != ranking.Unique {
			s.addScores(c)
		}
	}
	for _, scores := range [][][]int64{s.left, s.came, s.emptied, s.appeared} {
		slices.SortFunc(scores, rules.Compare)
	}
	return s
}

// withFirstToReach adds the first position before the run that the moves so far have taken to that one, or below it.
func (s *Shifts) withFirstToReach(sorted []int, position int) []int {
	first := sort.Search(position+len(s.rises), func(before int) bool { return s.positionAfter(before) >= position })
	return slices.Insert(sorted, sort.SearchInts(sorted, first), first)
}

func (s *Shifts) addScores(c *Change) {
	if c.oldColumns != nil {
		if s.left = append(s.left, c.oldColumns); c.move.Groups&records.GroupEmptied != 0 {
			s.emptied = append(s.emptied, c.oldColumns)
		}
	}
	if c.Entry != nil {
		if s.came = append(s.came, c.Entry.columns); c.move.Groups&records.GroupAppeared != 0 {
			s.appeared = append(s.appeared, c.Entry.columns)
		}
	}
}

func (s *Shifts) positionAfter(before int) int {
	rises, _ := slices.BinarySearch(s.rises, before+1)
	falls, _ := slices.BinarySearch(s.falls, before+1)
	return before - rises + falls
}

// Shift does what [Change.Shift] would do for each of the moves in turn, in time that grows with their logarithm.
func (s *Shifts) Shift(e *Entry) {
	rules := s.last.table.Rules
	e.place.Total, e.place.Position = s.last.move.Total, s.positionAfter(e.place.Position)
	if rules.Settings.Ranks == ranking.Unique {
		e.Rank, e.place.Shared = e.place.Position, e.place.Position
		return
	}
	better := func(scores [][]int64) int {
		count, _ := slices.BinarySearchFunc(scores, e.columns, rules.Compare)
		return count
	}
	passed := better(s.came) - better(s.left)
	if e.place.Shared += passed; rules.Settings.Ranks == ranking.Shared {
		e.Rank += passed
	} else {
		e.Rank += better(s.appeared) - better(s.emptied)
	}
}
