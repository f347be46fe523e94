package scalar

import (
	"encoding/json"
	"io"
	"math"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/ranking"
)

// MarshalScore writes a JSON number with exact digits.
func MarshalScore(score ranking.Score) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) { _, _ = io.WriteString(w, score.String()) })
}

// UnmarshalScore reads a number or a numeric string, without rounding.
func UnmarshalScore(v any) (ranking.Score, error) {
	var text string
	switch v := v.(type) {
	case json.Number:
		text = string(v)
	case string:
		text = v
	}
	if text == "" || len(text) > maxText {
		return ranking.Score{}, Mismatch("a 64-bit number or numeric string", v)
	}
	return ranking.ParseUnrounded(text)
}

// MarshalVersion writes a JSON integer.
func MarshalVersion(version int64) graphql.Marshaler { return graphql.MarshalInt64(version) }

// UnmarshalVersion reads an integer that JavaScript can hold exactly.
func UnmarshalVersion(v any) (int64, error) {
	n, ok := whole(v)
	if !ok || n < 0 || n >= 1<<53 {
		return 0, Mismatch("a version, which is a whole number from 0 to below 2^53", v)
	}
	return n, nil
}

// MarshalInt writes a JSON integer.
func MarshalInt(n int) graphql.Marshaler { return graphql.MarshalInt(n) }

// UnmarshalInt reads a 32-bit integer.
func UnmarshalInt(v any) (int, error) {
	n, ok := whole(v)
	if !ok || n < math.MinInt32 || n > math.MaxInt32 {
		return 0, Mismatch("a whole number of 32 bits", v)
	}
	return int(n), nil
}

// whole also takes 10.0 and 1e3, which is how some JSON encoders write whole numbers.
func whole(v any) (int64, bool) {
	switch v := v.(type) {
	case int:
		return int64(v), true
	case int64:
		return v, true
	case json.Number:
		if number, err := UnmarshalScore(v); err == nil {
			n, err := number.Units(0)
			return n, err == nil
		}
	}
	return 0, false
}
