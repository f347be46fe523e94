package scorefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
)

const rowsInJSON = "an array of row objects, or have one such object on each line"

var (
	startsObject = regexp.MustCompile(`^\s*\{\s*("|\}|(?m:$))`)
	startsRows   = regexp.MustCompile(`^\s*\[\s*(\{|\]\s*$)`)
	holdsRows    = regexp.MustCompile(`"(\w{1,40})"\s*:\s*\[\s*\{`)
)

// findObjects returns the rows of a JSON file, or nil for a file of another kind. head is a copy of the start of text.
func findObjects(head []byte, text io.Reader) (objectSource, error) {
	switch {
	case startsRows.Match(head):
		return newArray(text), nil
	case isOtherDocument(head, len(head) < maxRowBytes):
		return nil, otherDocument(head)
	case startsObject.Match(head):
		return jsonLines{newLines(text)}, nil
	}
	return nil, nil
}

// isOtherDocument reports whether head starts with an object of several lines, or is all one value of another kind.
func isOtherDocument(head []byte, isWholeFile bool) bool {
	decoder := json.NewDecoder(bytes.NewReader(head))
	var first json.RawMessage
	switch err := decoder.Decode(&first); {
	case err != nil:
		return errors.Is(err, io.ErrUnexpectedEOF) && !isWholeFile
	case first[0] == '{':
		return bytes.ContainsAny(first, "\r\n")
	}
	return isWholeFile && len(bytes.TrimSpace(head[decoder.InputOffset():])) == 0
}

func otherDocument(head []byte) error {
	advice := "jq can take its rows out"
	if len(head) == maxRowBytes {
		advice = "a row is at most 1 MiB"
	}
	if found := holdsRows.FindSubmatch(head); found != nil {
		advice = fmt.Sprintf("if its rows are those in %q, take them out with jq", found[1])
	}
	return fmt.Errorf("the file is a JSON document, but it must be %s: %s", rowsInJSON, advice)
}

type jsonLines struct{ input *lines }

func (j jsonLines) next() ([]byte, error) { return j.input.nextWithText() }
func (j jsonLines) position() Position    { return line(j.input.number) }

// array reads the elements of a JSON array one at a time.
type array struct {
	decoder *json.Decoder
	// room bounds what the decoder may take in for one element.
	room   *io.LimitedReader
	number int
}

func newArray(text io.Reader) *array {
	a := &array{room: &io.LimitedReader{R: text, N: maxRowBytes}}
	a.decoder = json.NewDecoder(a.room)
	_, _ = a.decoder.Token() // the bracket, which has been seen
	return a
}

func (a *array) next() ([]byte, error) {
	a.room.N = maxRowBytes + 1
	a.number++
	if !a.decoder.More() {
		return nil, a.finish()
	}
	var element json.RawMessage
	switch err := a.decoder.Decode(&element); {
	case err != nil && a.room.N == 0, len(element) > maxRowBytes:
		return nil, fmt.Errorf("%s is longer than the limit of 1 MiB", a.position())
	case err != nil:
		return nil, a.broken(err)
	}
	return element, nil
}

func (a *array) finish() error {
	if _, err := a.decoder.Token(); err != nil {
		return a.broken(err)
	}
	if _, err := a.decoder.Token(); !errors.Is(err, io.EOF) || a.room.N == 0 {
		return errors.New("the file goes on after its JSON array: join all rows into one array")
	}
	return io.EOF
}

func (a *array) broken(cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s: the JSON array is not closed: the file may be cut short", a.position())
	}
	return fmt.Errorf("%s of the JSON array: %w", a.position(), cause)
}

func (a *array) position() Position { return Position{"row", a.number} }
