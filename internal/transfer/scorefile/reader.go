package scorefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tiebreak/tiebreak/ranking"
)

// format splits a file into rows of cells.
type format interface {
	// next fills one cell for each field.
	next(cells []cell) error
	// These describe the latest row.
	position() Position
	place(Field) string
	latest() shape
}

type cell struct {
	text string
	// isGiven is set if the row has a place for the field, even an empty one.
	isGiven bool
	// isJSONNumber exempts the text from the conventions of spreadsheets.
	isJSONNumber bool
}

// Reader reads the rows of a file in bounded memory.
type Reader struct {
	format     format
	columns    columns
	options    Options
	conditions []condition
	parser     *parser
	cells      []cell

	remarks     remarks
	headerDoubt string
}

// NewReader tells the format from the content, and reads up to the first row.
func NewReader(input io.Reader, board *ranking.Settings, options Options) (_ *Reader, err error) {
	r := &Reader{options: options, remarks: remarks{board: board, places: places{board: board}}}
	if r.conditions, err = conditionsOf(options.Where); err != nil {
		return nil, err
	}
	if r.columns, err = columnsOf(board).chosen(options, r.conditions); err != nil {
		return nil, err
	}
	if r.parser, err = newParser(board, options); err != nil {
		return nil, err
	}
	r.cells = make([]cell, len(r.columns))
	text := bufio.NewReaderSize(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), maxRowBytes)
	head, err := text.Peek(maxRowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	source, err := findObjects(head, text)
	if source == nil && err == nil {
		source, err = r.openTable(newLines(bytes.NewReader(head)), newLines(text))
	}
	if source != nil {
		r.format = newObjects(source, r.columns, options.SkipUnscored)
	}
	return r, err
}

// openTable returns a source without rows for an empty file, which is what export writes for an empty board in JSON Lines.
// It looks for the header in head, a copy of the start of input.
func (r *Reader) openTable(head, input *lines) (empty objectSource, _ error) {
	find := findHeader
	if r.options.NoHeader {
		find = assumeHeader
	}
	h, err := find(head, r.columns)
	if errors.Is(err, io.EOF) {
		return jsonLines{input}, nil
	} else if err != nil {
		return nil, err
	}
	r.parser.numbers.delimiter, r.headerDoubt = h.delimiter, h.doubt(r.parser.scores[0].looksLikeValue)
	r.remarks.noteLayout(h.layout)
	for input.number < h.linesBeforeRows && err == nil {
		_, err = input.next()
	}
	if err == nil {
		r.format, err = newTable(input, h)
	}
	return nil, err
}

// Read returns the next row, a [*Problem] with it, or [io.EOF]. Any other error is final.
// A problem can concern an earlier row, so no row is sure until the end.
func (r *Reader) Read() (Row, error) {
	if err := r.nextWanted(); errors.Is(err, io.EOF) {
		if problem := r.parser.numbers.unsettled(); problem != nil {
			return Row{}, problem
		}
		return Row{}, err
	} else if err != nil {
		return Row{}, err
	}
	row, err := r.parser.parse(r.cells, r.Place)
	if err != nil {
		return Row{}, err
	}
	row.Position = r.format.position()
	if err := r.remarks.noteRow(row, r.format.latest(), r.cells[finishingPlace]); err != nil {
		return Row{}, &Problem{r.Place(PlayerID), err}
	}
	row.PlayerID = r.options.IDPrefix + row.PlayerID
	return row, nil
}

// nextWanted passes the rows that --where and --skip-unscored leave out.
func (r *Reader) nextWanted() error {
	for {
		clear(r.cells)
		if err := r.format.next(r.cells); err != nil {
			return err
		}
		r.remarks.noteLayout(r.format.latest().layout)
		switch score := r.cells[Score].text; {
		case !r.meetsConditions():
			r.remarks.unmatched++
		case r.options.SkipUnscored && (score == "" || r.parser.scores[0].isUnscored(score)): // a word for empty cells may be the tiebreakers'
			r.remarks.unscored.add("%.20q", score)
		case !r.parser.scores[0].isUnscored(score):
			return nil
		default:
			return &Problem{r.Place(Score), fmt.Errorf("%w, or --skip-unscored to leave such rows out", unscored(score))}
		}
	}
}

func (r *Reader) meetsConditions() bool {
	for i, cell := range r.cells[len(r.cells)-len(r.conditions):] {
		if !r.conditions[i].admits(cell.text) {
			return false
		}
	}
	return true
}

// Place gives the line and column of a field of the latest row.
func (r *Reader) Place(field Field) string { return r.format.place(field) }

// Notes lists what the reader has left out or assumed so far.
func (r *Reader) Notes() []string {
	notes := r.remarks.notes()
	if r.parser.times.assumedUTC {
		notes = append(notes, "Read times without an offset as UTC; --time-zone names another zone.")
	}
	return notes
}

// Warnings lists the signs so far that the file means something other than was read.
func (r *Reader) Warnings() []string {
	warnings := append([]string{r.headerDoubt}, r.remarks.doubts()...)
	if times := r.parser.scores[0]; times.isDuration {
		warnings = append(warnings, times.signs.doubts(r.remarks.board.Order)...)
	}
	return slices.DeleteFunc(warnings, func(warning string) bool { return warning == "" })
}
