// Package scalar reads and writes the schema's scalars.
//
// It replaces gqlgen's Int, String and ID too, as those take any value that can be converted:
// true is the ID "true", and 1.5 the ID "1.500000". Numbers arrive as [json.Number], never as
// floats, or as int and int64 from the schema's defaults and Int literals.
package scalar

import (
	"encoding/json"
	"fmt"

	"github.com/tiebreak/tiebreak/ranking"
)

// maxText bounds what is parsed as a number or a time, since one variable can feed many fields.
const maxText = 1024

// Check returns an error unless v is a value of the scalar with that name.
func Check(name string, v any) (err error) {
	switch name {
	case "String":
		_, err = UnmarshalString(v)
	case "ID":
		_, err = UnmarshalID(v)
	case "Int":
		_, err = UnmarshalInt(v)
	case "Score":
		_, err = UnmarshalScore(v)
	case "Version":
		_, err = UnmarshalVersion(v)
	case "Time":
		_, err = UnmarshalTime(v)
	case "JSON":
		_, err = UnmarshalJSON(v)
	case "Boolean":
		if _, ok := v.(bool); !ok {
			err = Mismatch("true or false", v)
		}
	default:
		err = checkFloat(v)
	}
	return err
}

// checkFloat leaves gqlgen's Float, which reads the value, nothing to refuse.
func checkFloat(v any) error {
	number, ok := v.(json.Number)
	if !ok {
		return Mismatch("a number", v)
	}
	if len(number) <= maxText {
		if _, err := number.Float64(); err == nil {
			return nil
		}
	}
	return Mismatch("a number that fits a Float", v)
}

// Mismatch returns the error for finding v in place of what was wanted.
func Mismatch(wanted string, v any) error {
	var found string
	switch v := v.(type) {
	case nil:
		found = "null"
	case string:
		found = fmt.Sprintf("%.40q", v)
	case []any:
		found = "a list"
	case map[string]any:
		found = "an object"
	default:
		found = fmt.Sprintf("%.40s", fmt.Sprint(v))
	}
	return ranking.Errorf(ranking.InvalidInput, "must be %s, not %s", wanted, found)
}

// Node is any value that has an id. It asks for no method, as the store's types know nothing of the schema.
type Node any
