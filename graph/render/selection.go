package render

import (
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
)

// Schema is what a plan is compiled against.
type Schema struct {
	*ast.Schema
	// Roots are the types that have writers, by the GraphQL type of a field without a last "!".
	Roots map[string]Root
	// HasResolver reports whether gqlgen calls a resolver for an object's field.
	HasResolver func(object, field string) bool
}

// Selection is what one request selects of a value.
type Selection struct {
	schema  *Schema
	request *graphql.OperationContext
	set     ast.SelectionSet
	typ     *ast.Type
	// hasResolver is set if the value must come from a resolver.
	hasResolver bool
}

// fieldsOf leaves the order, the merging, and what directives leave out to gqlgen's own collection.
func (s Selection) fieldsOf(object *ast.Definition) []graphql.CollectedField {
	return graphql.CollectFields(s.request, s.set, document.Conditions(s.schema.Schema, object))
}

func (s Selection) below(field graphql.CollectedField, definition *ast.FieldDefinition) Selection {
	return Selection{schema: s.schema, request: s.request, set: field.Selections, typ: definition.Type}
}

// isPlain reports whether a field's value follows from its parent alone. Writers know of no argument, and run no directive.
func isPlain(field graphql.CollectedField, definition *ast.FieldDefinition) bool {
	return len(definition.Arguments) == 0 && !hasEffect(definition.Directives) && !hasEffect(field.Directives)
}

func hasEffect(directives ast.DirectiveList) bool {
	return slices.ContainsFunc(directives, func(directive *ast.Directive) bool {
		return directive.Name != "skip" && directive.Name != "include" && directive.Name != "deprecated"
	})
}
