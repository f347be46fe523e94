package apply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// change is one value that differs, at a path such as "tiers[0].rank". In a list that
// grows or shrinks, from and to are only the items that go and those that come.
type change struct {
	path     string
	from, to any
	isSplice bool
}

// differences compares normalized settings, in the schema's order.
func differences(from, to ranking.Settings) (changes []change) {
	before, after := valuesOf(from), valuesOf(to)
	for _, field := range createInput().Fields {
		changes = append(changes, compare(field.Name, before[field.Name], after[field.Name])...)
	}
	return changes
}

// valuesOf returns settings as JSON values, in which equal scores and times have one spelling and keys have no order.
func valuesOf(settings ranking.Settings) (values map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(encode(settings)))
	decoder.UseNumber()
	_ = decoder.Decode(&values) // it was just encoded
	for _, field := range createInput().Fields {
		if values[field.Name] == nil { // the stored form leaves some defaults out
			values[field.Name] = defaultOf(field)
		}
	}
	return values
}

// encode takes only values that were read from JSON, or checked for it.
func encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // escapes would count against the size of metadata
	_ = encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes())
}

func compare(path string, from, to any) []change {
	if reflect.DeepEqual(from, to) {
		return nil
	}
	var inner []change
	switch from := from.(type) {
	case map[string]any:
		if to, ok := to.(map[string]any); ok {
			inner = compareObjects(path, from, to)
		}
	case []any:
		if to, ok := to.([]any); ok {
			inner = compareLists(path, from, to)
		}
	}
	if len(inner) == 0 { // also where a key of metadata is null on one side and absent on the other
		return []change{{path: path, from: from, to: to}}
	}
	return inner
}

var plainKey = regexp.MustCompile(`^\w+$`)

func compareObjects(path string, from, to map[string]any) (changes []change) {
	both := maps.Clone(from)
	maps.Copy(both, to)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		label := key
		if !plainKey.MatchString(key) {
			label = show(key)
		}
		changes = append(changes, compare(pathTo(path, label), from[key], to[key])...)
	}
	return changes
}

// compareLists leaves out what both start and end with, so that one more country is one short line.
func compareLists(path string, from, to []any) (changes []change) {
	if len(from) == len(to) {
		for i := range from {
			changes = append(changes, compare(fmt.Sprintf("%s[%d]", path, i), from[i], to[i])...)
		}
		return changes
	}
	for min(len(from), len(to)) > 0 && reflect.DeepEqual(from[0], to[0]) {
		from, to = from[1:], to[1:]
	}
	for min(len(from), len(to)) > 0 && reflect.DeepEqual(from[len(from)-1], to[len(to)-1]) {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return []change{{path: path, from: from, to: to, isSplice: true}}
}
