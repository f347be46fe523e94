package scorefile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

const maxGroups = 10_000

var (
	// The likeliest first: those at the end often mean something else.
	placeHeadings = strings.Fields(`overallplace overallrank overallpos overallposition placeoverall place rank pos position pl plc rk rnk
		placing standing platz rang plaats plats plass placering sija miejsce poř pořadí puesto posición posizione classement clt
		место 順位 名次 排名 순위 ranking overall #`)
	// 2, 2., T2, =2, 2nd, 2-3, 2/250
	writtenPlace = regexp.MustCompile(`(?i)^(?:T-?|=|#)? ?(\d{1,9})(?:\.0*|=|T|st|nd|rd|th|er?|º|°|位|\.? ?[-–/] ?\d+\.?)?$`)
	noPlace      = regexp.MustCompile(`(?i)^(dq|dsq|disq|disqualified|dnf|dns|wd|mc|cut|nc|ret|mp)\b`)
)

// places holds a file's own places against the order that the board will give its rows.
type places struct {
	board   *ranking.Settings
	heading string

	previous placed
	// These count the steps from one placed row to the next: where the scores differ, where only tiebreakers
	// do, and from one row of a group to its next, as the places may be those in an age group.
	byScore, byTiebreaker, inGroups steps
	groups                          map[string]*group

	// leader is the best row in first place, and rival the best of the others.
	leader, rival placed
	// twoWinners are the first two rows of one group that are in first place with different scores.
	twoWinners []Position
	// excluded are the rows that have a score, but a mark such as DQ for a place.
	excluded tally
	marks    []string
}

// placed is a row whose columns are so signed that lower is better. They are nil for no row.
type placed struct {
	place   int
	columns []float64
	at      Position
}

func (p placed) beats(other placed) bool {
	return other.columns == nil || slices.Compare(p.columns, other.columns) < 0
}

// group is the rows that have the same values in all segments but those of teams.
type group struct{ previous, winner placed }

type steps struct{ agree, disagree int }

func (s *steps) add(from, to placed) {
	switch cmp.Compare(to.place, from.place) * slices.Compare(to.columns, from.columns) {
	case 1:
		s.agree++
	case -1:
		s.disagree++
	}
}

func (s steps) runBackwards() bool { return s.disagree > 2*s.agree }

func (p *places) add(heading, text string, row Row) {
	p.heading = heading
	this := placed{columns: p.columnsOf(row), at: row.Position}
	if found := writtenPlace.FindStringSubmatch(text); found != nil {
		this.place, _ = strconv.Atoi(found[1])
	}
	switch {
	case noPlace.MatchString(text):
		p.excluded.add("%.20q on %s", text, row.Position)
		if len(p.marks) < maxExamples && !slices.Contains(p.marks, text) {
			p.marks = append(p.marks, text)
		}
	case this.place == 1 && this.beats(p.leader):
		p.leader = this
	case this.place != 1 && this.beats(p.rival):
		p.rival = this
	}
	if this.place == 0 {
		return
	}
	if previous := p.previous; previous.columns != nil && previous.columns[0] != this.columns[0] {
		p.byScore.add(previous, this)
	} else if previous.columns != nil {
		p.byTiebreaker.add(previous, this)
	}
	p.previous = this
	p.addToGroup(p.groupOf(row), this)
}

func (p *places) addToGroup(g *group, row placed) {
	if g.previous.columns != nil {
		p.inGroups.add(g.previous, row)
	}
	switch g.previous = row; {
	case row.place != 1:
	case g.winner.columns == nil:
		g.winner = row
	case p.twoWinners == nil && row.columns[0] != g.winner.columns[0]:
		p.twoWinners = []Position{g.winner.at, row.at}
	}
}

func (p *places) columnsOf(row Row) []float64 {
	signed := func(value ranking.Score, decimals int, order ranking.Order) float64 {
		number := approximate(p.board.Rounding.Round(value, decimals))
		if order == ranking.Asc {
			return number
		}
		return -number
	}
	columns := []float64{signed(row.Score, p.board.Decimals, p.board.Order)}
	for i, tiebreaker := range p.board.Tiebreakers {
		columns = append(columns, signed(row.Tiebreakers[i], tiebreaker.Decimals, tiebreaker.Order))
	}
	return columns
}

func (p *places) groupOf(row Row) *group {
	var key strings.Builder
	for _, value := range row.Segments {
		if segment, _ := p.board.Segment(value.Name); segment.Teams == nil && value.Value != nil {
			key.WriteString(value.Name + "=" + *value.Value + "\n")
		}
	}
	if p.groups == nil || len(p.groups) == maxGroups {
		p.groups = map[string]*group{}
	}
	if p.groups[key.String()] == nil {
		p.groups[key.String()] = &group{}
	}
	return p.groups[key.String()]
}
