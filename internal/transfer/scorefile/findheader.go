package scorefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

const (
	maxLinesAboveHeader = 100
	rowsToGuessBy       = 30
)

// findHeader returns the first line that has an id and a score. If there is no text at all, it returns [io.EOF].
func findHeader(input *lines, columns columns) (header, error) {
	var candidates []candidate
	var unclosed []byte // a heading can hold line breaks
	for input.number < maxLinesAboveHeader {
		text, err := input.nextWithText()
		if errors.Is(err, io.EOF) && len(candidates) > 0 {
			break
		} else if err != nil {
			return header{}, err
		}
		guess := guessHeader(text, input.number, columns)
		if unclosed = append(append(unclosed, text...), '\n'); bytes.Count(unclosed, []byte(`"`))%2 == 0 {
			if joined := guessHeader(unclosed, input.number, columns); joined.isComplete() {
				guess = joined
			}
			unclosed = nil
		}
		// A heading's text goes before a column's number, unless both choices are numbers, which any row may hold as text.
		if guess.named() == 2 && (len(candidates) == 0 || !isDigits(columns[PlayerID].headings[0]+columns[Score].headings[0])) {
			return guess, nil
		}
		candidates = append(candidates, candidate{guess, bytes.Clone(text)})
	}
	return settleAmong(candidates)
}

type candidate struct {
	header
	text []byte
}

// settleAmong takes the first line that has the columns by number, or else explains why the likeliest is no header.
func settleAmong(candidates []candidate) (header, error) {
	closest := 0
	for i, c := range candidates {
		isTitle := i+1 < len(candidates) && c.isTitleOf(candidates[i+1])
		if c.isComplete() && !isTitle {
			return c.header, nil
		}
		if startsObject.Match(c.text) {
			return header{}, fmt.Errorf("line %d is not JSON, though line %d is: remove it", candidates[0].line, c.line)
		}
		if slices.Compare(c.likelihood(), candidates[closest].likelihood()) > 0 {
			closest = i
		}
	}
	var below [][]string
	for _, c := range candidates[closest+1 : min(closest+1+rowsToGuessBy, len(candidates))] {
		below = append(below, split(c.text, candidates[closest].delimiter))
	}
	return header{}, candidates[closest].explain(below)
}

// isTitleOf spots a title that has enough cells only because it holds a comma.
func (c candidate) isTitleOf(next candidate) bool {
	if c.named() > 0 || !next.isComplete() || numberLike.MatchString(next.headings[next.cellsOf[Score][0]]) {
		return false
	}
	return len(next.headings) > len(c.headings) || len(split(next.text, c.delimiter)) == 1
}
