package scorefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

var (
	placeHeadings = strings.Fields(`place rank pos position # pl plc rk rnk ranking placing standing overall overallplace overallrank
		overallpos overallposition placeoverall platz rang plaats plats plass placering sija miejsce poř pořadí puesto posición
		posizione classement clt место 順位 名次 排名 순위`)
	unplaced = strings.Fields(`dq dsq disq disqualified dnf dns wd mc cut nc ret mp`)
	// 2, 2., T2, =2, 2nd, 2-3
	writtenPlace = regexp.MustCompile(`(?i)^(?:T-?|=|#)? ?(\d{1,9})(?:\.0*|=|T|st|nd|rd|th|er?|º|°|位|\.? ?[-–] ?\d+\.?)?$`)
)

func isPlaceHeading(heading string) bool {
	return slices.Contains(placeHeadings, strings.TrimSuffix(fold(heading), "."))
}

// places holds a file's own places against the order that the board will give its rows.
type places struct {
	order ranking.Order

	heading  string
	previous placed
	// Of each two placed rows in a row that differ in place and score, how many the board orders as the file does.
	agree, disagree int
	// winner is the first row in first place, and secondWinner the next with another score.
	winner, secondWinner placed
	// excluded are the rows that have a score, but a mark such as DQ for a place. firstMark is the first one's.
	excluded  tally
	firstMark string
}

type placed struct {
	place int
	score float64
	at    Position
}

func (p *places) add(heading, text string, score float64, at Position) {
	p.heading = heading
	found := writtenPlace.FindStringSubmatch(text)
	if found == nil {
		if slices.Contains(unplaced, strings.ToLower(text)) {
			p.firstMark = cmp.Or(p.firstMark, text)
			p.excluded.add("%s on %s", text, at)
		}
		return
	}
	row := placed{score: score, at: at}
	row.place, _ = strconv.Atoi(found[1])
	if row.place == 0 { // some files mean "did not finish"
		return
	}
	if p.previous.place > 0 {
		agreement := cmp.Compare(row.place, p.previous.place) * cmp.Compare(row.score, p.previous.score)
		if agreement != 0 && (agreement > 0) == (p.order == ranking.Asc) {
			p.agree++
		} else if agreement != 0 {
			p.disagree++
		}
	}
	if row.place == 1 && p.winner.place == 0 {
		p.winner = row
	} else if row.place == 1 && p.secondWinner.place == 0 && score != p.winner.score {
		p.secondWinner = row
	}
	p.previous = row
}

func (p *places) doubts(expectsContests bool) (doubts []string) {
	order, better, other := ranking.Desc, "higher", ranking.Asc
	if p.order == ranking.Asc {
		order, better, other = other, "lower", order
	}
	switch {
	case p.disagree > 2*p.agree:
		doubts = append(doubts, fmt.Sprintf("the places in %.40q run against the board's order, %s, where %s is better. "+
			"Use a board with order %s, or choose another column with --column score=HEADING.", p.heading, order, better, other))
	case p.disagree > 2 && 4*p.disagree > p.agree && p.heading != "#": // that may just count the rows
		doubts = append(doubts, fmt.Sprintf("the places in %.40q disagree with the order of the scores at %d of %d steps. "+
			"If the file ranks by another column, choose that with --column score=HEADING.", p.heading, p.disagree, p.agree+p.disagree))
	}
	if p.excluded.count > 0 {
		doubts = append(doubts, fmt.Sprintf("the board will rank %s that the file gives no place: %s. To leave those out, pass %s.",
			Rows(p.excluded.count), &p.excluded, flag("--where", p.heading+"!="+p.firstMark)))
	}
	if p.secondWinner.place > 0 && !expectsContests {
		doubts = append(doubts, fmt.Sprintf("%s and %s are both in first place with different scores, so the file may hold several contests. "+
			"Pick one with --where HEADING=TEXT, or give the board a segment for them.", p.winner.at, p.secondWinner.at))
	}
	return doubts
}
