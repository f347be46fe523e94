package apply

import (
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/schema"
)

var types = sync.OnceValue(func() map[string]*ast.Definition {
	return gqlparser.MustLoadSchema(&ast.Source{Input: schema.SDL()}).Types
})

func createInput() *ast.Definition { return types()["CreateLeaderboardInput"] }

// defaultOf returns nil for a field that has none.
func defaultOf(field *ast.FieldDefinition) any {
	if field.Type.Elem != nil && field.DefaultValue != nil && len(field.DefaultValue.Children) == 0 {
		return []any{} // gqlparser's empty list is nil, which would be sent as null
	}
	value, _ := field.DefaultValue.Value(nil)
	return value
}

// updateField returns the field of UpdateLeaderboardInput that changes the value at a path, or "" if that is fixed.
func updateField(path string) string {
	if path == "schedule.keep" {
		return "keep"
	}
	if field := types()["UpdateLeaderboardInput"].Fields.ForName(settingOf(path)); field != nil {
		return field.Name
	}
	return ""
}

// settingOf returns the setting that a path such as "tiers[0].rank", or a message about it, starts with.
func settingOf(path string) string {
	return path[:strings.IndexAny(path+".", ".[:")]
}

// selection asks for the fields of an input, which the matching output type has under the same names.
func selection(fields ast.FieldList) string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
		if inner := types()[field.Type.Name()]; inner.Kind == ast.InputObject {
			names = append(names, selection(inner.Fields))
		}
	}
	return "{ " + strings.Join(names, " ") + " }"
}
