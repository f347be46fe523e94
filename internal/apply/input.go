package apply

import (
	"fmt"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/core"
	"go.yaml.in/yaml/v3"
)

// inputOf returns a node as a GraphQL variable of that type.
func inputOf(node *yaml.Node, t *ast.Type, path string) (any, error) {
	definition := types()[t.Name()]
	switch {
	case isNull(node) && !t.NonNull:
		return nil, nil
	case t.Elem != nil && isNull(node): // its items are commented out
		return []any{}, nil
	case isNull(node):
		return nil, problemAt(node, path, "has no value; give one or leave it out, and quote null if it is text")
	case t.Elem != nil && node.Kind != yaml.SequenceNode:
		return nil, problemAt(node, path, "must be a list such as [a, b], not %s", describe(node))
	case t.Elem != nil:
		return listOf(node, t.Elem, path)
	case definition.Kind == ast.InputObject:
		return objectOf(node, definition, path)
	case definition.Name == "JSON":
		return jsonObjectOf(node, path)
	case node.Kind != yaml.ScalarNode:
		return nil, problemAt(node, path, "must be one value, not %s; if it is text, quote it", describe(node))
	}
	value, err := scalarOf(node, definition)
	if err != nil {
		return nil, problemAt(node, path, "%v", err)
	}
	return value, nil
}

func listOf(node *yaml.Node, itemType *ast.Type, path string) (_ []any, err error) {
	items := make([]any, len(node.Content))
	for i, item := range node.Content {
		if items[i], err = inputOf(item, itemType, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// objectOf gives each field that is left out its default, or null.
func objectOf(node *yaml.Node, definition *ast.Definition, path string) (map[string]any, error) {
	entries, err := entriesOf(node, path)
	if err != nil {
		return nil, err
	}
	object := map[string]any{}
	for _, field := range definition.Fields {
		object[field.Name] = defaultOf(field)
	}
	for _, e := range entries {
		field := definition.Fields.ForName(e.key.Value)
		if field == nil {
			return nil, problemAt(e.key, path, "%.40q is not a setting; %s", e.key.Value, suggest(e.key.Value, definition))
		}
		if object[field.Name], err = fieldOf(e.value, field, pathTo(path, field.Name)); err != nil {
			return nil, err
		}
	}
	for _, field := range definition.Fields {
		if field.Type.NonNull && object[field.Name] == nil {
			return nil, problemAt(node, pathTo(path, field.Name), "is missing; add it")
		}
	}
	return object, nil
}

// fieldOf refuses a zero in place of another default, as the API does. The ranking package would take it for that default.
func fieldOf(node *yaml.Node, field *ast.FieldDefinition, path string) (any, error) {
	value, err := inputOf(node, field.Type, path)
	if fallback := field.DefaultValue; err == nil && fallback != nil && (value == 0 || value == "") && fmt.Sprint(value) != fallback.Raw {
		return nil, problemAt(node, path, "cannot be %s; leave it out for %s", show(value), fallback)
	}
	return value, err
}

func suggest(typed string, definition *ast.Definition) string {
	var names []string
	for _, field := range definition.Fields {
		names = append(names, field.Name)
	}
	// No setting is near a long text, and measuring the distance to one is slow.
	if near := core.SuggestionList(fmt.Sprintf("%.40s", typed), names); len(near) > 0 {
		return fmt.Sprintf("did you mean %s?", near[0])
	}
	return "use one of " + strings.Join(names, ", ")
}

func pathTo(parent, key string) string { return strings.TrimPrefix(parent+"."+key, ".") }
