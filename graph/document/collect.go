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
