package document

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Conditions returns the types whose fragments apply to an object: its own, its interfaces and its unions.
func Conditions(schema *ast.Schema, object *ast.Definition) []string {
	names := []string{object.Name}
	for _, abstract := range schema.GetImplements(object) {
		names = append(names, abstract.Name)
	}
	return names
}

// RootFields returns the root fields that a request runs, after @skip and @include.
func RootFields(request *graphql.OperationContext) []graphql.CollectedField {
	// With the types named as the executor names them, the executor finds this result in the request's cache.
	return graphql.CollectFields(request, request.Operation.SelectionSet, OperationOf(request).rootConditions)
}

// FieldOf returns the operation's field that is being resolved, or nil.
func FieldOf(request *graphql.OperationContext, resolving *graphql.FieldContext) *Field {
	// An operation's root and a list's element have contexts without a field.
	parent := resolving.Parent
	for parent != nil && parent.Field.Field == nil {
		parent = parent.Parent
	}
	siblings := OperationOf(request).Fields
	if parent != nil {
		above := FieldOf(request, parent)
		if above == nil {
			return nil
		}
		siblings = above.Children
	}
	for _, field := range siblings {
		if field.Alias == resolving.Field.Alias && field.Parent.Name == resolving.Object {
			return field
		}
	}
	return nil
}
