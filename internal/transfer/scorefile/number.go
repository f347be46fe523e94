package scorefile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

// What each convention allows: a fraction, and either an exponent or digits in groups of three (or two, in India).
var (
	withDecimalPoint = regexp.MustCompile(`^[+-]?(\d*(\.\d*)?([eE][+-]?\d+)?|([1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?)$`)
	withDecimalComma = regexp.MustCompile(`^[+-]?(\d*(,\d+)?([eE][+-]?\d+)?|[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)(,\d+)?)$`)
	// How a spreadsheet saves a number that is too long for its cell.
	scientific   = regexp.MustCompile(`^-?\d(?:[.,](\d+))?E\+(\d\d)$`)
	withFraction = regexp.MustCompile(`^([+-]?)(\d*) ?([¼½¾])$`)
	fractions    = map[string]string{"¼": ".25", "½": ".5", "¾": ".75"}

	typography = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	plainBy    = map[string]*strings.Replacer{
		point: strings.NewReplacer(",", "", " ", "", "'", ""),
		comma: strings.NewReplacer(".", "", " ", "", "'", "", ",", "."),
	}
)

// The decimal marks, as --decimal-mark names them.
const (
	point = "point"
	comma = "comma"
)

// numberReader reads numbers with either decimal mark.
type numberReader struct {
	mark      string // empty unless the user has chosen
	delimiter rune
	// shown holds the decimal marks of the numbers that had one meaning.
	shown map[string]bool
	// doubts holds the first number that was read by each guess.
	doubts []doubt
}

func newNumberReader(mark string) *numberReader {
	return &numberReader{mark: mark, shown: map[string]bool{}}
}

// precision is what a column of the board takes.
type precision struct {
	decimals int
	// isRounded is set if it also takes more decimals.
	isRounded bool
}

// guess is how the likes of 1,234 and 1.234, which both conventions allow, are read until the file ends.
// It falls if another number shows the other mark. If it needs proof, one must also show this mark.
type guess struct {
	mark       string
	needsProof bool
}

type doubt struct {
	guess
	problem *Problem
}

func (n *numberReader) read(text string, column precision, place func() string) (ranking.Score, error) {
	if parts := withFraction.FindStringSubmatch(text); parts != nil {
		return ranking.ParseScore(parts[1] + parts[2] + fractions[parts[3]])
	}
	fitsPoint := n.mark != comma && withDecimalPoint.MatchString(text)
	fitsComma := n.mark != point && withDecimalComma.MatchString(text)
	switch {
	case isRounded(text):
		return ranking.Score{}, fmt.Errorf("%s is a long number that a spreadsheet has rounded: format that column to show every digit", text)
	case fitsPoint && fitsComma && strings.ContainsAny(text, ".,"):
		return n.readByGuess(text, column, place)
	case fitsPoint:
		n.shown[point] = n.shown[point] || !fitsComma
		return ranking.ParseUnrounded(plainBy[point].Replace(text))
	case fitsComma:
		n.shown[comma] = true
		return ranking.ParseUnrounded(plainBy[comma].Replace(text))
	case n.mark != "":
		return ranking.Score{}, fmt.Errorf("%.40q is not a number with a decimal %s", text, n.mark)
	}
	return ranking.Score{}, fmt.Errorf("%.40q is not a number", text)
}

func isRounded(text string) bool {
	parts := scientific.FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	exponent, _ := strconv.Atoi(parts[2])
	return len(parts[1]) < exponent
}

func (n *numberReader) readByGuess(text string, column precision, place func() string) (ranking.Score, error) {
	g := n.guessFor(text, column)
	score, _ := ranking.ParseScore(plainBy[g.mark].Replace(text))
	if _, err := score.Units(column.decimals); err != nil && !column.isRounded {
		return score, ambiguous(text)
	}
	if !slices.ContainsFunc(n.doubts, func(d doubt) bool { return d.guess == g }) {
		n.doubts = append(n.doubts, doubt{g, &Problem{place(), ambiguous(text)}})
	}
	return score, nil
}

// guessFor takes the mark for a decimal one if the column has decimals or rounds, and otherwise for a group's.
// Only the readings of English files need no proof, and semicolons say that a file is not one.
func (n *numberReader) guessFor(text string, column precision) guess {
	switch hasComma, decimals := strings.Contains(text, ","), column.decimals; {
	case column.isRounded && !hasComma:
		return guess{point, n.delimiter == ';' || decimals == 0}
	case hasComma == (decimals > 0):
		return guess{comma, true}
	default:
		return guess{point, n.delimiter == ';' || decimals == 1 || decimals == 2}
	}
}

// unsettled takes out the next guess that the whole file has not borne out.
func (n *numberReader) unsettled() *Problem {
	for len(n.doubts) > 0 {
		d := n.doubts[0]
		n.doubts = n.doubts[1:]
		if n.shown[point] && d.mark != point || n.shown[comma] && d.mark != comma || d.needsProof && !n.shown[d.mark] {
			return d.problem
		}
	}
	return nil
}

func ambiguous(text string) error {
	return ambiguousBetween(text, plainBy[point].Replace(text), plainBy[comma].Replace(text))
}

func ambiguousBetween(text, byPoint, byComma string) error {
	return fmt.Errorf("%s is ambiguous: pass --decimal-mark point to read it as %s, or --decimal-mark comma for %s", text, byPoint, byComma)
}
