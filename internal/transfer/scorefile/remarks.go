package scorefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxExamples = 5
	maxQuoted   = 60 // headings in one message
)

// tally counts the rows that have something in common, and keeps a few different examples.
type tally struct {
	count    int
	examples []string
	hasMore  bool
}

// add counts a row. It formats the example only while there is room for more.
func (t *tally) add(format string, args ...any) {
	if t.count++; t.hasMore {
		return
	}
	switch example := fmt.Sprintf(format, args...); {
	case slices.Contains(t.examples, example):
	case len(t.examples) < maxExamples:
		t.examples = append(t.examples, example)
	default:
		t.hasMore = true
	}
}

func (t *tally) String() string {
	if t.hasMore {
		return strings.Join(t.examples, ", ") + " and more"
	}
	return strings.Join(t.examples, ", ")
}

// Rows returns a count with its noun.
func Rows[N int | int64](n N) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}

// remarks gathers what the user should know about a file that can be read.
type remarks struct {
	board *ranking.Settings

	layout  *layout
	ignored []string

	unscored, short, spilling tally
	unmatched                 int
	wanted                    int // the cells that a short row should have
	places                    places
	total                     total
	spread                    spread
}

// shape is that of one row. A JSON object has no count of cells.
type shape struct {
	layout        *layout
	cells, wanted int
	// spills is set if there is text past the last heading, and commas may have put it there.
	spills bool
}

func (r *remarks) noteLayout(l *layout) {
	if l == r.layout {
		return
	}
	r.layout = l
	for _, heading := range l.unread() {
		isForPeople := fold(heading) == rankName || heading == displayName && r.board.Format == ranking.Duration
		if len(r.ignored) <= maxQuoted && fold(heading) != "" && !isForPeople && !slices.Contains(r.ignored, heading) {
			r.ignored = append(r.ignored, heading)
		}
	}
}

// noteRow refuses a row that totals the others.
func (r *remarks) noteRow(row Row, s shape, place cell) error {
	if r.total.isStatedBy(row, place.text != "") {
		return errTotalRow
	}
	if s.cells < s.wanted {
		r.wanted = s.wanted
		r.short.add("%s has %d", row.Position, s.cells)
	} else if s.spills {
		r.spilling.add("%s", row.Position)
	}
	if place.isGiven {
		r.places.add(s.layout.headings[s.layout.cellsOf[finishingPlace][0]], place.text, row)
	}
	r.spread.add(row.Score, r.board)
	return nil
}

func (r *remarks) notes() (notes []string) {
	if len(r.ignored) > 0 {
		notes = append(notes, fmt.Sprintf("Ignored the columns %s.", quoteAll(r.ignored)))
	}
	if r.unmatched > 0 {
		notes = append(notes, fmt.Sprintf("Left out %s by --where.", Rows(r.unmatched)))
	}
	if r.unscored.count > 0 {
		notes = append(notes, fmt.Sprintf("Skipped %s without a score: %s.", Rows(r.unscored.count), &r.unscored))
	}
	return notes
}

func (r *remarks) doubts() []string {
	doubts := append(r.places.doubts(), r.spread.doubt())
	if r.spilling.count > 0 {
		doubts = append(doubts, fmt.Sprintf("there is text past the last heading on %s: %s. "+
			"If a value such as 1,234 was split, put it in quotes; if not, give that column a heading.", Rows(r.spilling.count), &r.spilling))
	}
	if r.short.count > 0 {
		doubts = append(doubts, fmt.Sprintf("the table has %d columns, and fewer cells in %s: %s. "+
			"If a value such as 1,234 was split, put it in quotes; if cells are empty, add their delimiters.", r.wanted, Rows(r.short.count), &r.short))
	}
	if playerID, found := r.total.suspect(); found {
		doubts = append(doubts, fmt.Sprintf("the score of %.40q is the sum of all others. If that row is a total, leave it out.", playerID))
	}
	return doubts
}

func quoteAll(texts []string) string {
	quoted := make([]string, min(len(texts), maxQuoted))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.40q", texts[i])
	}
	if len(texts) > len(quoted) {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, ", ")
}
