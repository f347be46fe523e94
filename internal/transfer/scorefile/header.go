package scorefile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const delimiters = ",;\t|"

// header is a line that may be a table's header.
type header struct {
	*layout
	line, linesBeforeRows int
	delimiter             rune
}

func newCSVReader(input io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(input)
	reader.Comma = delimiter
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	// Trimming would swallow tabs, and databases write TSV without quoting the quotes in it.
	reader.TrimLeadingSpace, reader.LazyQuotes = delimiter != '\t', delimiter == '\t'
	return reader
}

// split returns nil if the text is no row with that delimiter.
func split(text []byte, delimiter rune) []string {
	cells, err := newCSVReader(strings.NewReader(string(text)+"\n"), delimiter).Read()
	if err != nil || strings.HasSuffix(cells[len(cells)-1], "\n") { // TSV's lenient quote is still open
		return nil
	}
	for i := range cells {
		cells[i] = unguard(cells[i])
	}
	return cells
}

// guessHeader splits text at the delimiter that makes it most like a header.
func guessHeader(text []byte, number int, columns columns) header {
	best := header{columns.layoutOf([]string{string(text)}, true), number, number, ','}
	for _, delimiter := range delimiters {
		if headings := split(text, delimiter); headings != nil {
			guess := header{columns.layoutOf(headings, true), number, number, delimiter}
			if slices.Compare(append(guess.likelihood(), len(headings)), append(best.likelihood(), len(best.headings))) > 0 {
				best = guess
			}
		}
	}
	return best
}

// isComplete does not take a title for a header, though its empty cells have numbers too.
func (h header) isComplete() bool {
	return h.has(PlayerID) && h.has(Score) && len(h.headings) > 1 && (h.named() > 0 || h.filled() > 1)
}

// named counts the id and the score, where they are found by a heading's text.
func (h header) named() (count int) {
	for _, field := range []Field{PlayerID, Score} {
		if h.has(field) && (len(h.cellsOf[field]) > 1 || fold(h.headings[h.cellsOf[field][0]]) == fold(h.columns[field].headings[0])) {
			count++
		}
	}
	return count
}

func (h header) filled() (count int) {
	for _, heading := range h.headings {
		if heading != "" {
			count++
		}
	}
	return count
}

// span counts the columns up to the last that has a heading.
func (h header) span() int {
	count := len(h.headings)
	for count > 0 && h.headings[count-1] == "" {
		count--
	}
	return count
}

// likelihood prefers the wanted headings, then usual ones, then a line of several cells to a title.
func (h header) likelihood() []int {
	usual := 0
	if h.filled() > 1 && h.hasUsualHeading() {
		usual = 1
	}
	return []int{h.named(), usual, min(h.span(), 3)}
}

// explain says why the best guess in the file is no header.
func (h header) explain(below [][]string) error {
	isBinary := func(text string) bool { return !utf8.ValidString(text) || strings.ContainsRune(text, 0) }
	switch {
	case h.named() == 0 && slices.ContainsFunc(h.headings, isBinary):
		return errors.New(`the file is not UTF-8 text: unpack it, or save the sheet as "CSV UTF-8"`)
	case len(h.headings) == 1:
		return fmt.Errorf("line %d: no comma, semicolon, tab or | separates the cells of %.60q: save the table as CSV", h.line, h.headings[0])
	case h.has(PlayerID):
		return h.lacksColumn(Score, below)
	}
	return h.lacksColumn(PlayerID, below)
}

func (h header) lacksColumn(field Field, below [][]string) error {
	return h.lacks(field, fmt.Sprintf("line %d: no column is headed", h.line), below)
}

// doubt notices a first row that the user has taken for a header.
func (h header) doubt(looksLikeScore func(string) bool) string {
	score := h.headings[h.cellsOf[Score][0]]
	if !h.columns[PlayerID].isChosen || !looksLikeScore(score) || h.hasUsualHeading() {
		return ""
	}
	return fmt.Sprintf("the header on line %d looks like a row, as it has the score %.40q. If it is one, pass --no-header --column playerId=%d --column score=%d.",
		h.line, score, h.cellsOf[PlayerID][0]+1, h.cellsOf[Score][0]+1)
}
