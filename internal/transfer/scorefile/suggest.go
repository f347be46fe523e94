package scorefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// usualHeadings are what published results call a field, the likeliest first. They are only ever suggested.
var usualHeadings = map[Field][]string{
	PlayerID: strings.Fields(`userid teamid bib bibno racenumber username handle nickname player playername runner athlete
		competitor participant driver rider name fullname teamname team user model id club country nation`),
	Score: strings.Fields(`chiptime nettime points pts total totalpoints totalscore result time times finishtime finish guntime
		mark rating value`),
	Name: strings.Fields(`fullname playername player runner athlete competitor participant driver rider teamname team`),
}

var (
	plainWord  = regexp.MustCompile(`^[\pL\d_.+/-][\pL\d_.+=/-]*$`)
	numberLike = regexp.MustCompile(`^[+−–-]?[\d½][\d½.,:' ]*$`)
)

// lacks refuses a file for a field that it does not have, and for the score too if that is also missing.
// below has the first rows, as far as they are known.
func (l *layout) lacks(field Field, complaint string, below [][]string) error {
	advice := "choose one, as with " + l.suggestion(field, below)
	if field == PlayerID && !l.has(Score) {
		advice += " " + l.suggestion(Score, below)
	}
	switch {
	case l.columns[field].isCondition():
		advice = "correct --where"
	case l.hasOrder && !l.has(PlayerID) && !l.has(Score) && l.looksLikeARow():
		id, score := l.guess(PlayerID, [][]string{l.headings}), l.guess(Score, [][]string{l.headings})
		advice = fmt.Sprintf("add a header, or pass --no-header --column playerId=%d --column score=%d", max(id, 0)+1, score+1)
	}
	return fmt.Errorf("%s %.40q, only %s: %s", complaint, l.columns[field].headings[0], cmp.Or(quoteAll(l.headings), "nothing"), advice)
}

// looksLikeARow reports whether the headings have a number, and no word that headers often have.
func (l *layout) looksLikeARow() bool {
	return slices.ContainsFunc(l.headings, numberLike.MatchString) && !l.hasUsualHeading()
}

func (l *layout) hasUsualHeading() bool {
	return l.has(finishingPlace) || slices.ContainsFunc(l.headings, func(heading string) bool {
		return slices.Contains(usualHeadings[PlayerID], fold(heading)) || slices.Contains(usualHeadings[Score], fold(heading))
	})
}

// guess picks a free column by its cells: for the score one that the rows are sorted by, or else the last of numbers;
// for an id or a name, the first of text.
func (l *layout) guess(field Field, rows [][]string) int {
	lastOfNumbers := -1
	for at := range l.headings {
		if len(rows) == 0 || at >= len(rows[0]) || rows[0][at] == "" || l.reads(at) || slices.Contains(l.cellsOf[finishingPlace], at) {
			continue
		}
		switch isNumber := numberLike.MatchString(rows[0][at]); {
		case (field == PlayerID || field == Name) && !isNumber, field == Score && isNumber && isSortedBy(rows, at):
			return at
		case field == Score && isNumber:
			lastOfNumbers = at
		}
	}
	return lastOfNumbers
}

// isSortedBy is false of a column that only counts the rows, or hardly changes.
func isSortedBy(rows [][]string, column int) bool {
	var values []float64
	for _, row := range rows {
		if column < len(row) {
			if value, err := readAnyValue(row[column]); err == nil {
				values = append(values, approximate(value))
			}
		}
	}
	if values = slices.Compact(values); len(values) < max(len(rows)/3, 3) {
		return false
	}
	if values[0] > values[1] {
		slices.Reverse(values)
	}
	return slices.IsSorted(values) && values[len(values)-1]-values[0] != float64(len(rows)-1)
}

func (l *layout) suggestion(field Field, below [][]string) string {
	at := l.firstOf(usualHeadings[field])
	if at < 0 {
		at = l.guess(field, below)
	}
	heading := "HEADING"
	if at >= 0 {
		heading = l.headings[at]
		isAmbiguous := heading == "" || slices.Contains(l.headings[at+1:], heading) || slices.Index(l.headings, heading) < at
		if l.hasOrder && (isAmbiguous || strings.ContainsAny(heading, ";\n")) {
			heading = strconv.Itoa(at + 1)
		}
	}
	return flag("--column", l.columns[field].name+"="+heading)
}

// flag returns a flag with a value from the file, safe to paste into a shell.
func flag(name, value string) string {
	separator := " "
	if strings.HasPrefix(value, "-") {
		separator = "="
	}
	if plainWord.MatchString(value) {
		return name + separator + value
	}
	visible := strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return ' '
		}
		return r
	}, value)
	return name + separator + "'" + strings.ReplaceAll(visible, "'", `'\''`) + "'"
}
