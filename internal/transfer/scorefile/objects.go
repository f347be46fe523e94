package scorefile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tiebreak/tiebreak/internal/surrogate"
)

// The rows of one file have few sets of fields.
const maxLayouts = 16

// objectSource gives the text of each JSON row, and then [io.EOF].
type objectSource interface {
	next() ([]byte, error)
	position() Position
}

// objects reads rows that are JSON objects.
type objects struct {
	objectSource
	columns columns
	// mayLackScore lets even the first row have no score.
	mayLackScore bool

	layouts []*layout
	layout  *layout
	seen    []bool // by field
}

func newObjects(source objectSource, columns columns, mayLackScore bool) *objects {
	return &objects{objectSource: source, columns: columns, mayLackScore: mayLackScore, seen: make([]bool, len(columns))}
}

func (o *objects) next(cells []cell) error {
	text, err := o.objectSource.next()
	if errors.Is(err, io.EOF) {
		return o.finish()
	} else if err != nil {
		return err
	}
	object, err := o.parse(text)
	if err != nil {
		return err
	}
	isFirst := o.layout == nil
	if o.adopt(slices.Sorted(maps.Keys(object))); isFirst {
		if err := o.checkFirst(text, object); err != nil {
			return err
		}
	}
	if clash := o.layout.clash; clash != nil {
		return &Problem{o.place(clash.field), errors.New("is given twice")}
	}
	field, err := o.layout.fill(cells, func(field Field, at int) (cell, error) { return o.cellOf(field, object[o.layout.headings[at]]) })
	if err != nil {
		return &Problem{o.place(field), err}
	}
	return nil
}

func (o *objects) adopt(keys []string) {
	if at := slices.IndexFunc(o.layouts, func(l *layout) bool { return slices.Equal(l.headings, keys) }); at >= 0 {
		o.layout = o.layouts[at]
		return
	}
	o.layout = o.columns.layoutOf(keys, false)
	o.layouts = append(o.layouts[:min(len(o.layouts), maxLayouts)], o.layout)
	for field := range o.seen {
		o.seen[field] = o.seen[field] || o.layout.has(Field(field))
	}
}

// checkFirst refuses the whole file, as the other rows will be no different.
func (o *objects) checkFirst(text []byte, object map[string]json.RawMessage) error {
	var values []string
	for _, key := range o.layout.headings {
		values = append(values, strings.Trim(string(object[key]), `"`))
	}
	rows := [][]string{values}
	switch l, complaint := o.layout, o.position().String()+": no field is named"; {
	case !l.has(PlayerID) && !l.has(Score) && holdsRows.Match(text):
		return otherDocument(text)
	case !l.has(PlayerID) && !l.has(Score):
		return fmt.Errorf("%w; a JSON document must be %s", l.lacks(PlayerID, complaint, rows), rowsInJSON)
	case !l.has(PlayerID):
		return l.lacks(PlayerID, complaint, rows)
	case !l.has(Score) && !o.mayLackScore:
		return fmt.Errorf("%w, or pass --skip-unscored if other rows have it", l.lacks(Score, complaint, rows))
	}
	return nil
}

// finish requires of some row each field that the user has chosen.
func (o *objects) finish() error {
	for field, column := range o.columns {
		if o.layout != nil && !o.seen[field] && (column.isChosen || Field(field) == Score) {
			return o.layout.lacks(Field(field), "no "+o.position().Unit+" has the field", nil)
		}
	}
	return io.EOF
}

func (o *objects) parse(text []byte) (object map[string]json.RawMessage, err error) {
	if !utf8.Valid(text) {
		return nil, &Problem{o.position().String(), errNotUTF8}
	}
	if err = json.Unmarshal(text, &object); err == nil {
		return object, nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		place := fmt.Sprintf("%s, column %d", o.position(), utf8.RuneCount(text[:syntax.Offset]))
		return nil, &Problem{place, fmt.Errorf("%w: each line must be one whole JSON object", err)}
	}
	return nil, &Problem{o.position().String(), errors.New("is not a JSON object")}
}

func (o *objects) cellOf(field Field, value json.RawMessage) (cell, error) {
	if field == finishingPlace { // it only ever warns, so nothing in it is wrong
		return cell{text: strings.Trim(string(value), `"`)}, nil
	}
	if err := surrogate.Check(value); err != nil {
		return cell{}, err
	}
	switch first := value[0]; {
	case first == 'n':
		return cell{}, nil
	case first == '"':
		var text string
		err := json.Unmarshal(value, &text)
		if !o.columns.isText(field) {
			text = strings.TrimSpace(text)
		}
		return cell{text: text}, err
	case first == '-', '0' <= first && first <= '9':
		return cell{text: string(value), isJSONNumber: true}, nil
	case field == Metadata, !o.columns[field].isCore && (first == 't' || first == 'f'):
		return cell{text: string(value)}, nil
	}
	return cell{}, fmt.Errorf("%.40s is not a string or a number", value)
}

func (o *objects) place(field Field) string {
	name := o.columns[field].name
	if o.columns[field].isChosen {
		name = o.columns[field].headings[0]
	}
	return fmt.Sprintf("%s, field %s", o.position(), name)
}

func (o *objects) latest() shape { return shape{layout: o.layout} }
