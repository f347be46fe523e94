package scorefile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// table reads the rows below a header.
type table struct {
	header
	input *lines
	csv   *csv.Reader
	// used counts the columns up to the last that has a heading or is read.
	used int
	// width is that of the header or the first row, which may end in a delimiter.
	width  int
	record []string
}

// newTable requires the tiebreakers, and the columns that the user has chosen.
func newTable(input *lines, h header) (*table, error) {
	if clash := h.clash; clash != nil {
		return nil, fmt.Errorf("line %d: columns %d and %d are both headed %.40q: rename one, or choose it by its number with --column",
			h.line, clash.first+1, clash.second+1, h.headings[clash.first])
	}
	for i, column := range h.columns {
		switch field := Field(i); {
		case h.has(field), !column.isChosen && (!column.isCore || field < FirstTiebreaker):
		case h.filled() == 0:
			return nil, fmt.Errorf("line %d: no cell is numbered %.40q: with --no-header, choose each column by its number", h.line, column.headings[0])
		default:
			return nil, h.lacksColumn(field, nil)
		}
	}
	t := &table{header: h, input: input, csv: newCSVReader(input, h.delimiter)}
	for at, heading := range h.headings {
		if heading != "" || h.reads(at) || h.filled() == 0 {
			t.used = at + 1
		}
	}
	return t, nil
}

func (t *table) next(cells []cell) (err error) {
	if t.record, err = t.nextRecord(); err != nil {
		return err
	}
	if t.width == 0 {
		t.width = max(len(t.record), len(t.headings))
	}
	if t.overflows() {
		return &Problem{
			fmt.Sprintf("%s, column %d", t.position(), t.used+1),
			fmt.Errorf("the row has more cells than %s: put values that hold %q in quotes", t.model(), t.delimiter),
		}
	}
	// Lenient quoting would let one stray quote swallow the rows below it.
	if t.csv.LazyQuotes && slices.ContainsFunc(t.record, t.swallowsRows) {
		return &Problem{t.position().String(), errors.New("a quote is not closed in its cell")}
	}
	if field, err := t.fill(cells, t.cellAt); err != nil {
		return &Problem{t.place(field), err}
	}
	return nil
}

// overflows catches an unquoted 1,234, which would otherwise be read as 1.
func (t *table) overflows() bool {
	// A sheet's last columns may just lack headings, unless the one before them holds a number that they could be the rest of.
	if len(t.record) == len(t.headings) && !t.reads(t.used-1) {
		return false
	}
	return len(t.record) > t.width || t.spills()
}

// spills reports whether the row has text past the last heading.
func (t *table) spills() bool {
	return slices.ContainsFunc(t.record[min(t.used, len(t.record)):], hasText)
}

func (t *table) model() string {
	if t.filled() == 0 {
		return "the first"
	}
	return "the header"
}

func (t *table) swallowsRows(cell string) bool {
	return strings.Contains(cell, "\n") && (strings.Contains(cell, "\t") || t.input.hasEnded)
}

func (t *table) cellAt(field Field, column int) (cell, error) {
	switch {
	case column >= len(t.record):
		return cell{}, nil
	case field == PlayerID && roundedID.MatchString(t.record[column]):
		return cell{}, fmt.Errorf("%s is a long id that a spreadsheet has rounded: load that column as text", t.record[column])
	case field == Metadata:
		return cell{text: unguardJSON(strings.TrimSpace(t.record[column]))}, nil
	case t.columns.isText(field):
		return cell{text: unguard(t.record[column])}, nil
	}
	return cell{text: strings.TrimSpace(t.record[column])}, nil
}

// nextRecord skips empty rows.
func (t *table) nextRecord() ([]string, error) {
	for {
		t.input.startRow()
		record, err := t.csv.Read()
		if _, malformed := errors.AsType[*csv.ParseError](err); malformed {
			return nil, &Problem{
				fmt.Sprintf("%s, column %d", t.position(), len(record)+1),
				errors.New(`a quote is unclosed or out of place: put the whole value in quotes, and double any " inside it`),
			}
		}
		if err != nil || slices.ContainsFunc(record, hasText) {
			return record, err
		}
	}
}

func hasText(cell string) bool { return strings.TrimSpace(cell) != "" }

func (t *table) position() Position { return line(t.input.rowStart) }

func (t *table) place(field Field) string {
	if !t.has(field) {
		return t.position().String()
	}
	column := t.cellsOf[field][0]
	if t.headings[column] == "" {
		return fmt.Sprintf("%s, column %d", t.position(), column+1)
	}
	return fmt.Sprintf("%s, column %d (%s)", t.position(), column+1, t.headings[column])
}

func (t *table) latest() shape {
	return shape{t.layout, len(t.record), t.used, t.delimiter == ',' && t.spills()}
}
