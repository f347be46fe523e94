package scorefile

import (
	"fmt"
	"strconv"

	"github.com/tiebreak/tiebreak/ranking"
)

// timeSigns counts what hints that a DURATION board's scores are not the times that they seem.
type timeSigns struct {
	gaps, zeros int
	// A spreadsheet takes 19:58 for hours and minutes, and saves it as 19:58:00.
	long, longToTheMinute int
}

func (s *timeSigns) addClock(clock clockTime) {
	if hours, _ := strconv.Atoi(clock.parts[1]); hours >= 10 {
		if s.long++; clock.parts[3] == "00" && clock.fraction == "" {
			s.longToTheMinute++
		}
	}
}

func (s *timeSigns) doubts(order ranking.Order) (doubts []string) {
	if s.long > 2 && s.longToTheMinute == s.long {
		doubts = append(doubts, fmt.Sprintf("all %d times of 10 hours or more end in :00. "+
			"A spreadsheet turns 59:58 into 59:58:00: if it did, load that column as text.", s.long))
	}
	if s.gaps > 0 {
		doubts = append(doubts, fmt.Sprintf("the time has a plus sign on %s. "+
			"If those are gaps to the winner, choose a column of whole times with --column score=HEADING.", Rows(s.gaps)))
	}
	if s.zeros > 0 && order == ranking.Asc {
		doubts = append(doubts, fmt.Sprintf("the time is zero on %s, which would lead. If that means no result, leave it out with --where.", Rows(s.zeros)))
	}
	return doubts
}

// spread notices scores that differ, but not once they are rounded.
type spread struct {
	rows                int
	first, firstRounded ranking.Score
	differ, stillDiffer bool
}

func (s *spread) add(score ranking.Score, board *ranking.Settings) {
	if s.stillDiffer {
		return
	}
	rounded := board.Rounding.Round(score, board.Decimals)
	if s.rows++; s.rows == 1 {
		s.first, s.firstRounded = score, rounded
	}
	s.differ, s.stillDiffer = s.differ || score != s.first, rounded != s.firstRounded
}

func (s *spread) doubt() string {
	if s.rows < 3 || !s.differ || s.stillDiffer {
		return ""
	}
	return fmt.Sprintf("every score rounds to %s. Use a board with more decimals or, if they are a spreadsheet's fractions of a day, "+
		"format that column as times.", s.firstRounded)
}
