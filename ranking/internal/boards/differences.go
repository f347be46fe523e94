package boards

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

// Differences names the settings in which two normalized boards differ, in order. The order of a JSON object's fields is none.
func Differences(a, b *ranking.Settings) (names []string) {
	first, second := decoded(a), decoded(b)
	all := maps.Clone(first)
	maps.Copy(all, second)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !reflect.DeepEqual(first[name], second[name]) {
			names = append(names, name)
		}
	}
	return names
}

func decoded(settings *ranking.Settings) (fields map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(encode(settings)))
	decoder.UseNumber()
	_ = decoder.Decode(&fields)
	return fields
}
