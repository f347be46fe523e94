package scorefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// layout is where a table, or a JSON object, has each field.
type layout struct {
	columns  columns
	headings []string
	// hasOrder is false for a JSON object, whose fields have no numbers.
	hasOrder bool
	// cellsOf has for each field the cells that it joins, which is mostly one, or none if the file lacks it.
	cellsOf [][]int
	// clash is the first field that two headings name.
	clash *clash
}

type clash struct {
	field         Field
	first, second int
}

func (c columns) layoutOf(headings []string, hasOrder bool) *layout {
	l := &layout{columns: c, headings: headings, hasOrder: hasOrder, cellsOf: make([][]int, len(c))}
	for at, heading := range headings {
		if field, known := c.find(heading, coreHeadings); known && l.has(field) {
			l.noteClash(field, l.cellsOf[field][0], at)
		} else if known {
			l.cellsOf[field] = []int{at}
		}
	}
	for i, column := range c {
		switch field := Field(i); {
		case l.has(field):
		case column.isChosen:
			l.cellsOf[field] = l.locate(field, column.headings[0])
		case !column.isCore:
			l.cellsOf[field] = l.headed(field, column.headings...)
		}
	}
	if !c[finishingPlace].isChosen && !c[finishingPlace].isDeclined {
		if at := l.firstOf(placeHeadings); at >= 0 {
			l.cellsOf[finishingPlace] = []int{at}
		}
	}
	return l
}

// firstOf returns the free cell whose heading is the earliest among those, or -1. A dot or # at its end does not matter.
func (l *layout) firstOf(usual []string) int {
	found, foundAt := -1, len(usual)
	for cell, heading := range l.headings {
		folded := fold(heading)
		if at := slices.Index(usual, cmp.Or(strings.TrimRight(folded, ".#"), folded)); at >= 0 && at < foundAt && !l.reads(cell) {
			found, foundAt = cell, at
		}
	}
	return found
}

func coreHeadings(c column) []string {
	if !c.isCore {
		return nil
	}
	return c.headings
}

// locate finds what the user has chosen: a heading, else a column's number, else several of those with + between them.
func (l *layout) locate(field Field, choice string) (cells []int) {
	if cells := l.headed(field, choice); cells != nil {
		return cells
	}
	if number, err := strconv.Atoi(choice); err == nil && l.hasOrder && 1 <= number && number <= len(l.headings) {
		return []int{number - 1}
	}
	if parts := strings.Split(choice, "+"); len(parts) > 1 && l.columns.isText(field) {
		for _, part := range parts {
			found := l.locate(field, part)
			if cells = append(cells, found...); found == nil {
				return nil
			}
		}
	}
	return cells
}

// isText is true of an id, a name, a segment's value and the like.
func (c columns) isText(field Field) bool {
	return field == PlayerID || !c[field].isCore && field != finishingPlace
}

// headed prefers any heading as it is written to another spelling.
func (l *layout) headed(field Field, headings ...string) []int {
	for strictness := range 2 {
		for _, heading := range headings {
			matches := matchersOf(heading)[strictness]
			if at := slices.IndexFunc(l.headings, matches); at >= 0 {
				if further := slices.IndexFunc(l.headings[at+1:], matches); further >= 0 {
					l.noteClash(field, at, at+1+further)
				}
				return []int{at}
			}
		}
	}
	return nil
}

func (l *layout) noteClash(field Field, first, second int) {
	if l.clash == nil {
		l.clash = &clash{field, first, second}
	}
}

func (l *layout) has(field Field) bool { return l.cellsOf[field] != nil }

// reads reports whether a cell gives the row a value.
func (l *layout) reads(cell int) bool {
	for field, cells := range l.cellsOf {
		if Field(field) != finishingPlace && !l.columns[field].isCondition() && slices.Contains(cells, cell) {
			return true
		}
	}
	return false
}

// unread returns the headings of the other cells.
func (l *layout) unread() (headings []string) {
	for at, heading := range l.headings {
		if !l.reads(at) && !slices.Contains(l.cellsOf[finishingPlace], at) {
			headings = append(headings, heading)
		}
	}
	return headings
}

// fill gives each field the cells of a row that it joins.
func (l *layout) fill(cells []cell, cellAt func(Field, int) (cell, error)) (Field, error) {
	for field, places := range l.cellsOf {
		for _, at := range places {
			next, err := cellAt(Field(field), at)
			if err != nil {
				return Field(field), err
			}
			if earlier := cells[field].text; earlier != "" {
				next = cell{text: strings.TrimSpace(earlier + " " + next.text)}
			}
			cells[field], cells[field].isGiven = next, true
		}
	}
	return 0, nil
}
