package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// assumption says how a field may be used with a table that is only assumed.
type assumption struct {
	// confirms is set if the field reads entries, in which the store checks the table.
	confirms bool
	// isTable is set if the field is another table, which is assumed too where its fields allow, and otherwise read.
	isTable   bool
	arguments []string
}

// assumable lists the fields of a Leaderboard that need nothing which an assumed table lacks.
// Any other field or argument makes the query ask the store first, so leaving one out costs only time.
var assumable = map[string]assumption{
	"__typename": {},
	"id":         {},
	"name":       {},
	"settings":   {},
	"period":     {},
	"table":      {},
	"entries":    {confirms: true, arguments: []string{"first", "after", "last", "before", "offset"}},
	"entry":      {confirms: true, arguments: []string{"playerId"}},
	"around":     {confirms: true, arguments: []string{"playerId", "size"}},
	"among":      {confirms: true, arguments: []string{"playerIds"}},
	"rankOf":     {confirms: true, arguments: []string{"score", "tiebreakers"}},
	"count":      {confirms: true, arguments: []string{"min", "max"}},
	"league":     {confirms: true, arguments: []string{"playerId"}},
	"segment":    {isTable: true, arguments: []string{"name", "value", "of"}},
	"teams":      {isTable: true, arguments: []string{"segment"}},
}

// assumeTable returns the board for the field being resolved, or nil if the store must be asked.
func (r *resolver) assumeTable(ctx context.Context, name string, allow store.Guard) *store.Table {
	a := attemptOf(ctx)
	if a == nil || !a.mayAssume || !isAssumable(graphql.GetOperationContext(ctx), graphql.GetFieldContext(ctx)) {
		return nil
	}
	table := r.Store.Assume(name)
	if table == nil || allow.Check(table.Settings) != nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.assumed = append(a.assumed, table)
	return table
}

// isAssumable reports whether a field asks for a board's current table, for something that confirms it, and for nothing that it lacks.
func isAssumable(request *graphql.OperationContext, resolving *graphql.FieldContext) bool {
	root := resolving.Field.Field
	// The last is a Query inside an answer.
	if resolving.Object != "Query" || root.Name != "leaderboard" || !hasOnly(root, request.Variables, "name") || resolving.Parent.Parent != nil {
		return false
	}
	allows, confirms := allowsAssuming(document.FieldOf(request, resolving), request.Variables)
	return allows && confirms
}

// allowsAssuming reports whether all that is selected on a table is assumable, and whether some of that confirms it.
func allowsAssuming(table *document.Field, variables map[string]any) (allows, confirms bool) {
	if table == nil {
		return false, false
	}
	for _, field := range table.Children {
		known, isKnown := assumable[field.Name]
		if !isKnown || !hasOnly(field.Field, variables, known.arguments...) {
			return false, false
		}
		if known.isTable {
			isAssumed, isConfirmed := allowsAssuming(field, variables)
			known.confirms = !isAssumed || isConfirmed
		}
		confirms = confirms || known.confirms
	}
	return true, confirms
}

// hasOnly reports whether all of a field's arguments but the named ones are null, and have no default.
func hasOnly(field *ast.Field, variables map[string]any, names ...string) bool {
	for _, argument := range field.Definition.Arguments {
		if slices.Contains(names, argument.Name) {
			continue
		}
		if argument.DefaultValue != nil {
			return false
		}
		if given := field.Arguments.ForName(argument.Name); given != nil {
			if value, err := given.Value.Value(variables); value != nil || err != nil {
				return false
			}
		}
	}
	return true
}
