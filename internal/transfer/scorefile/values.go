package scorefile

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/tiebreak/tiebreak/ranking"
)

// words holds --word.
type words map[string]ranking.Score

func wordsOf(given map[string]string) (words, error) {
	all := words{}
	for text, number := range given {
		value, err := readAnyValue(strings.TrimSpace(number))
		if err != nil {
			return nil, fmt.Errorf("--word: %.40q is not a number, and so cannot stand for %.40q", number, text)
		}
		all[strings.ToLower(strings.TrimSpace(text))] = value
	}
	return all, nil
}

// readAnyValue reads a clock time, or a number with a decimal point, that belongs to no column.
func readAnyValue(text string) (ranking.Score, error) {
	reader := valueReader{numbers: newNumberReader(point), takesClockTimes: true}
	return reader.read(cell{text: text}, nil)
}

// approximate is for doubts and guesses, which need not be exact.
func approximate(score ranking.Score) float64 {
	value, _ := strconv.ParseFloat(score.String(), 64)
	return value
}

// valueReader reads one column of scores or tiebreakers.
type valueReader struct {
	numbers *numberReader
	words   words
	precision
	// isDuration marks the score of a DURATION board. A tiebreaker has no format, and takes clock times all the same.
	isDuration, takesClockTimes bool

	hasHadTime bool
	signs      timeSigns
}

// isUnscored is true of an empty cell, and of one such as DNF.
func (v *valueReader) isUnscored(text string) bool {
	if strings.ContainsFunc(text, unicode.IsNumber) || !utf8.ValidString(text) {
		return false
	}
	_, isWord := v.words[strings.ToLower(text)]
	return !isWord
}

// looksLikeValue is for a cell that may be a heading.
func (v *valueReader) looksLikeValue(text string) bool {
	_, isClock := splitClock(text)
	_, isWord := v.words[strings.ToLower(text)]
	return text != "" && (isClock || isWord || numberLike.MatchString(text))
}

func unscored(text string) error {
	word := flag("--word", fmt.Sprintf("%.40s=NUMBER", text))
	if text == "" {
		return fmt.Errorf("has no value: pass %s if an empty cell stands for one", word)
	}
	return fmt.Errorf("%.40q is not a number: pass %s if it stands for one", text, word)
}

func (v *valueReader) read(value cell, place func() string) (ranking.Score, error) {
	if len(v.words) > 0 {
		if number, isWord := v.words[strings.ToLower(value.text)]; isWord {
			return number, nil
		}
	}
	if v.isUnscored(value.text) {
		return ranking.Score{}, unscored(value.text)
	}
	if value.isJSONNumber || isDigits(value.text) {
		v.hasHadTime = v.hasHadTime || v.isDuration
		return ranking.ParseUnrounded(value.text)
	}
	text := typography.Replace(width.Fold.String(value.text))
	unsigned := strings.TrimLeft(text, "+-")
	sign := text[:len(text)-len(unsigned)]
	if sign == "+" && v.hasHadTime {
		return ranking.Score{}, fmt.Errorf("%.40q looks like a gap to another row's time: choose a column of whole times with --column", value.text)
	}
	if sign == "+" {
		v.signs.gaps++
	}
	if seconds, isClock, err := v.readClock(sign, strings.TrimSpace(unsigned)); isClock {
		return seconds, err
	}
	v.hasHadTime = v.hasHadTime || v.isDuration && sign == ""
	return v.numbers.read(text, v.precision, place)
}

func (v *valueReader) readClock(sign, text string) (_ ranking.Score, isClock bool, err error) {
	written := sign + text
	if v.isDuration {
		if text, err = undot(text, v.numbers.mark); err != nil {
			return ranking.Score{}, true, err
		}
	}
	clock, isClock := splitClock(text)
	switch {
	case !isClock && v.isDuration && strings.Contains(text, ":"):
		return ranking.Score{}, true, fmt.Errorf("%.40q is not a time like 59:58 or 1:02:10.5", written)
	case !isClock:
		return ranking.Score{}, false, nil
	case !v.takesClockTimes:
		return ranking.Score{}, true, fmt.Errorf("%.40q is not a number: if the scores are times, give the board the format DURATION", written)
	}
	seconds, err := clock.seconds(sign)
	if err != nil {
		return seconds, true, fmt.Errorf("%.40q is not a time: %w", written, err)
	}
	v.hasHadTime = v.hasHadTime || sign == ""
	v.signs.addClock(clock)
	return seconds, true, nil
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
