package scorefile

import (
	"fmt"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

func (p *places) doubts() []string {
	return []string{p.orderDoubt(), p.exclusionDoubt(), p.contestDoubt()}
}

// orderDoubt gives the broadest way in which the board will differ from the file.
func (p *places) orderDoubt() string {
	order, better, other := ranking.Desc, "higher", ranking.Asc
	if p.board.Order == ranking.Asc {
		order, better, other = other, "lower", order
	}
	const otherPlaces = "If those are not places, pass --column place=HEADING, or --column place= for none."
	switch steps := p.inGroups; {
	case p.byScore.runBackwards():
		return fmt.Sprintf("the places in %.40q run against the board's order, %s, where %s is better. "+
			"Use a board with order %s, or choose another column with --column score=HEADING. %s", p.heading, order, better, other, otherPlaces)
	case p.heading == "#", p.board.Aggregation == ranking.Sum: // that may just count the rows; here they need not be totals
		return ""
	case p.byTiebreaker.runBackwards():
		return fmt.Sprintf("among equal scores, the places in %.40q run against the order of the board's tiebreakers. "+
			"Use a board where those have the other order, or choose other columns with --column.", p.heading)
	case steps.disagree > 2 && 4*steps.disagree > steps.agree:
		return fmt.Sprintf("the places in %.40q disagree with the order of the scores at %d of %d steps. If the file ranks by another column, "+
			"choose that with --column score=HEADING. %s", p.heading, steps.disagree, steps.agree+steps.disagree, otherPlaces)
	case p.leader.columns != nil && p.rival.columns != nil && p.rival.columns[0] < p.leader.columns[0]:
		return fmt.Sprintf("%s has a better score than %s, which is in first place. Correct it, or leave it out with --where.", p.rival.at, p.leader.at)
	}
	return ""
}

func (p *places) exclusionDoubt() string {
	if p.excluded.count == 0 {
		return ""
	}
	var flags []string
	for _, mark := range p.marks {
		flags = append(flags, flag("--where", p.heading+"!="+mark))
	}
	return fmt.Sprintf("the board will rank %s that the file gives no place: %s. To leave those out, pass %s.",
		Rows(p.excluded.count), &p.excluded, strings.Join(flags, " "))
}

func (p *places) contestDoubt() string {
	if p.twoWinners == nil || p.board.Aggregation == ranking.Sum {
		return ""
	}
	return fmt.Sprintf("%s and %s are both in first place with different scores, so the file may hold several contests. "+
		"Pick one with --where HEADING=TEXT, or give the board a segment for them.", p.twoWinners[0], p.twoWinners[1])
}
