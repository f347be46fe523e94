package scorefile

import (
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
	plainWord  = regexp.MustCompile(`^[\pL\d_.+=/-]+$`)
	numberLike = regexp.MustCompile(`^[+−–-]?[\d½][\d½.,:' ]*$`)
)

// lacks refuses a file for a field that it does not have, and for the score too if that is also missing.
// below has the cells of the first row, if there is one.
func (l *layout) lacks(field Field, complaint string, below []string) error {
	advice := "choose one with " + l.suggestion(field, below)
	if field == PlayerID && !l.has(Score) {
		advice += " " + l.suggestion(Score, below)
	}
	switch {
	case l.columns[field].name == "":
		advice = "correct --where"
	case l.hasOrder && !l.has(PlayerID) && !l.has(Score) && l.looksLikeARow():
		id, score := l.guess(PlayerID, l.headings), l.guess(Score, l.headings)
		advice = fmt.Sprintf("add a header, or pass --no-header --column playerId=%d --column score=%d", max(id, 0)+1, score+1)
	}
	return fmt.Errorf("%s %.40q, only %s: %s", complaint, l.columns[field].headings[0], quoteAll(l.headings), advice)
}

// looksLikeARow reports whether the headings have a number, and no word that headers often have.
func (l *layout) looksLikeARow() bool {
	return slices.ContainsFunc(l.headings, numberLike.MatchString) && !l.hasUsualHeading()
}

func (l *layout) hasUsualHeading() bool {
	return l.has(finishingPlace) || l.usual(PlayerID) >= 0 || l.usual(Score) >= 0
}

func (l *layout) usual(field Field) int {
	for _, usual := range usualHeadings[field] {
		if at := slices.IndexFunc(l.headings, func(heading string) bool { return fold(heading) == usual }); at >= 0 {
			return at
		}
	}
	return -1
}

// guess picks a cell of a row: for the score the first clock time or else the last number, and for an id the first text.
func (l *layout) guess(field Field, row []string) int {
	found := -1
	for at, text := range row[:min(len(row), len(l.headings))] {
		switch isNumber := numberLike.MatchString(text); {
		case slices.Contains(l.cellsOf[finishingPlace], at), l.reads(at):
		case field == PlayerID && !isNumber && text != "", field == Score && isNumber && strings.Contains(text, ":"):
			return at
		case field == Score && isNumber:
			found = at
		}
	}
	return found
}

// suggestion returns a flag that is safe to paste into a shell.
func (l *layout) suggestion(field Field, below []string) string {
	at := l.usual(field)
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
	return "--column " + shellWord(l.columns[field].name+"="+heading)
}

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if !strconv.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
	return "'" + strings.ReplaceAll(visible, "'", `'\''`) + "'"
}
