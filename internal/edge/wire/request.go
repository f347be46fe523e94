// Package wire reads and writes the JSON that every transport carries.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/tiebreak/tiebreak/internal/surrogate"
)

// ErrList is the error of [Decode] for a list.
var ErrList = errors.New("must be a JSON object, not a JSON array")

// Decode reads one JSON object into target, keeping numbers exact. The error completes a sentence
// about the input, such as "the body ...", and does not repeat it.
func Decode(data []byte, target any) error {
	// encoding/json would replace such bytes, and so merge two players' ids.
	if !utf8.Valid(data) {
		return errors.New("is not valid UTF-8")
	}
	data = bytes.Trim(bytes.TrimPrefix(data, []byte("\uFEFF")), " \t\r\n")
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		return describe(err)
	}
	if decoder.InputOffset() != int64(len(data)) {
		return errors.New("has more after its first JSON value")
	}
	return surrogate.Check(data)
}

func describe(err error) error {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("is empty")
	case !isMismatch:
		return fmt.Errorf("is not valid JSON: %w", err)
	case mismatch.Field == "" && mismatch.Value == "array":
		return ErrList
	case mismatch.Field == "":
		return fmt.Errorf("must be a JSON object, not a JSON %s", mismatch.Value)
	default:
		return fmt.Errorf("has a JSON %s for %q", mismatch.Value, mismatch.Field)
	}
}

// CountValues returns at least the number of values in JSON, and of objects among them, without decoding it.
func CountValues(data []byte) (values, objects int64) {
	inString := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '{':
			values, objects = values+1, objects+1
		case c == '[' || c == ',':
			values++
		}
	}
	return values + 1, objects
}
