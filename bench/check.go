package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// row is one entry. A field that the answer lacks is -1.
type row struct{ player, rank, score int }

var (
	tiebreakPlayerKey = []byte(`"playerId":"p`)
	podiumPlayerKey   = []byte(`"publicID":"p`)
	rankKey           = []byte(`"rank":`)
	scoreKey          = []byte(`"score":`)
	nameKey           = []byte(`"name":`)
	ownWordKey        = []byte(" N")
)

// number returns the digits that follow key in text, or -1.
func number(text, key []byte) int {
	_, digits, _ := bytes.Cut(text, key)
	n := -1
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			break
		}
		n = max(n, 0)*10 + int(digit-'0')
	}
	return n
}

// appendRows scans for rows, which both servers start with the player's id. Decoding the JSON would cost more than serving it.
func appendRows(rows []row, body []byte) []row {
	key := tiebreakPlayerKey
	if bytes.HasPrefix(body, []byte(`{"success":true`)) {
		key = podiumPlayerKey
	}
	for {
		_, rest, found := bytes.Cut(body, key)
		if !found {
			return rows
		}
		var fields []byte
		if fields, body, found = bytes.Cut(rest, []byte("}")); found {
			rows = append(rows, row{number(fields, nil), number(fields, rankKey), number(fields, scoreKey)})
		}
	}
}

// checker checks the answers to one request.
type checker struct {
	rows   []row  // of the last answer
	passed []byte // the last right answer to a request that is the same for all, which needs no second scan
}

func (c *checker) check(body []byte, r request, inputs []row) error {
	if len(c.passed) > 0 && bytes.Equal(body, c.passed) {
		return nil
	}
	c.rows, c.passed = appendRows(c.rows[:0], body), c.passed[:0]
	var err error
	switch {
	case bytes.Contains(body, []byte(`"errors"`)):
		err = errors.New("errors")
	case r.rows == 0:
	case len(c.rows) != r.rows:
		err = fmt.Errorf("%d rows instead of %d", len(c.rows), r.rows)
	case r.hasNames && !hasNames(body, c.rows):
		err = errors.New("a row without its player's name")
	case r.writes:
		err = checkWritten(c.rows, inputs)
	case r.top > 0:
		err = errors.Join(checkPage(c.rows[:r.top], nil), checkPage(c.rows[r.top:], inputs))
	default:
		err = checkPage(c.rows, inputs)
	}
	if err != nil {
		return fmt.Errorf("wrong answer, %w: %.300s", err, body)
	}
	if len(inputs) == 0 || r.top > 0 && r.top == r.rows {
		c.passed = append(c.passed, body...)
	}
	return nil
}

// hasNames looks for the word of each player's own that nameOf ends with.
func hasNames(body []byte, rows []row) bool {
	for _, r := range rows {
		if _, body, _ = bytes.Cut(body, nameKey); number(body, ownWordKey) != r.player {
			return false
		}
	}
	return true
}

// checkWritten wants the inputs back in order, each as often as the others.
func checkWritten(rows, inputs []row) error {
	for i, got := range rows {
		if sent := inputs[i*len(inputs)/len(rows)]; got.player != sent.player || got.score != sent.score || got.rank < 1 {
			return fmt.Errorf("row %d is not %s with score %d and a rank", i+1, playerID(sent.player), sent.score)
		}
	}
	return nil
}

// checkPage wants consecutive rows that hold the input's player, or without one start at the top.
func checkPage(rows, inputs []row) error {
	if len(rows) == 0 {
		return nil
	}
	if first := rows[0].rank; first < 1 || len(inputs) == 0 && first != 1 {
		return fmt.Errorf("first rank %d", first)
	}
	if len(inputs) > 0 && !slices.ContainsFunc(rows, func(r row) bool { return r.player == inputs[0].player }) {
		return fmt.Errorf("no row for %s", playerID(inputs[0].player))
	}
	for i, below := range rows[1:] {
		if above := rows[i]; below.rank != above.rank+1 || below.score > above.score || below.score < 0 || below.player == above.player {
			return fmt.Errorf("row %d does not follow row %d", i+2, i+1)
		}
	}
	return nil
}

// checkIntegers reads Redis's replies to a bare list. A missing member or an error is not an integer.
func checkIntegers(r *bufio.Reader, replies int) error {
	for range replies {
		line, err := r.ReadSlice('\n')
		if err != nil {
			return err
		}
		if line[0] != ':' {
			return fmt.Errorf("wrong answer, not an integer: %q", line)
		}
	}
	return nil
}
