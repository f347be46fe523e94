package scorefile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tiebreak/tiebreak/ranking"
)

// What export writes for people, and import has no use for.
const rankName, displayName = "rank", "display"

// column says how a file heads one [Field].
type column struct {
	// name is for --column, and is the heading that export writes.
	name string
	// headings are those to look for, the most specific first.
	headings []string
	// isChosen is set if the user has asked for the column, so that the file must have it.
	isChosen bool
	// isDeclined is set if the user has said that the file has no such column.
	isDeclined bool
	// isCore marks the parts of a score. Two of those never share a column by default.
	isCore bool
}

func (c column) isCondition() bool { return c.name == "" }

// columns has one for each [Field], and then one for each [condition].
type columns []column

func columnsOf(board *ranking.Settings) columns {
	core := func(name string) column { return column{name: name, headings: []string{name}, isCore: true} }
	all := columns{core("playerId"), core("score"), core("achievedAt"), core("metadata"), {}, {}}
	for _, tiebreaker := range board.Tiebreakers {
		name := tiebreaker.Name
		if fold(name) == rankName || all[:Name].has(name) {
			name = "tiebreaker." + name
		}
		for slices.ContainsFunc(all, func(c column) bool { return c.name == name }) {
			name = "tiebreaker." + name
		}
		all = append(all, core(name))
	}
	all[Name].name = all.unused("player.", "name")
	for _, segment := range board.Segments {
		long, short := all.unused("segment.", "segment."+segment.Name), all.unused("segment.", segment.Name)
		all = append(all, column{name: short, headings: []string{long, short}})
	}
	all[finishingPlace] = column{name: all.unused("file.", "place")}
	return all
}

func (c columns) has(name string) bool {
	return slices.ContainsFunc(c, func(other column) bool { return other.name != "" && fold(other.name) == fold(name) })
}

// unused puts prefix before a name that has another meaning already.
func (c columns) unused(prefix, name string) string {
	for c.has(name) || fold(name) == rankName || fold(name) == displayName {
		name = prefix + name
	}
	return name
}

// chosen applies --column, --names and --where.
func (c columns) chosen(options Options, conditions []condition) (columns, error) {
	chosen := slices.Clone(c)
	choose := func(field Field, heading string) {
		chosen[field].headings, chosen[field].isChosen = []string{heading}, true
	}
	if options.Names {
		choose(Name, c[Name].name)
	}
	for name, heading := range options.Column {
		field, known := c.find(name, func(c column) []string { return append([]string{c.name}, c.headings...) })
		if !known {
			return nil, fmt.Errorf("--column: %.40q is not one of %s", name, strings.Join(c.names(), ", "))
		}
		if field == finishingPlace && heading == "" {
			chosen[field].isDeclined = true
		} else {
			choose(field, heading)
		}
	}
	for _, condition := range conditions {
		chosen = append(chosen, column{headings: []string{condition.heading}, isChosen: true})
	}
	return chosen, nil
}

func (c columns) names() (names []string) {
	for _, column := range c {
		names = append(names, column.name)
	}
	return names
}

// find returns the first field that has text among its spellings, as written or else folded.
func (c columns) find(text string, spellings func(column) []string) (Field, bool) {
	for _, matches := range matchersOf(text) {
		if at := slices.IndexFunc(c, func(c column) bool { return slices.ContainsFunc(spellings(c), matches) }); at >= 0 {
			return Field(at), true
		}
	}
	return 0, false
}

// matchersOf returns the test for text as it is written, then the one for its other spellings.
func matchersOf(text string) [2]func(string) bool {
	folded := fold(text)
	return [...]func(string) bool{
		func(other string) bool { return other == text },
		func(other string) bool { return folded != "" && fold(other) == folded },
	}
}

// fold makes "Player ID", "player_id" and "playerId" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
