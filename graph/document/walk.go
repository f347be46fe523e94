package document

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

// walk is one pass over a valid document with its fragments expanded. It meets a selection once for
// each type that this may apply to, which nested interfaces multiply, so it counts its steps.
type walk struct {
	schema *ast.Schema
	steps  int
}

// groupByKey groups the fields of the sets by their key in the response, in order. Given an object
// type, it leaves out the fragments that do not apply to it.
func (w *walk) groupByKey(sets []ast.SelectionSet, object *ast.Definition) (groups [][]*ast.Field, err error) {
	places := make(map[string]int)
	for _, set := range sets {
		w.eachField(set, object, func(field *ast.Field) {
			place, isKnown := places[field.Alias]
			if !isKnown {
				place, groups = len(groups), append(groups, nil)
				places[field.Alias] = place
			}
			groups[place] = append(groups[place], field)
		})
	}
	if w.steps > maxNodes {
		return nil, ranking.Errorf(ranking.LimitExceeded, "query: has more than the limit of 100,000 values once interfaces and unions are expanded")
	}
	return groups, nil
}

func (w *walk) eachField(set ast.SelectionSet, object *ast.Definition, visit func(*ast.Field)) {
	for _, selection := range set {
		w.steps++
		switch selection := selection.(type) {
		case *ast.Field:
			w.steps += countArguments(selection.Arguments)
			visit(selection)
		case *ast.InlineFragment:
			if w.applies(selection.TypeCondition, object) {
				w.eachField(selection.SelectionSet, object, visit)
			}
		case *ast.FragmentSpread:
			if w.applies(selection.Definition.TypeCondition, object) {
				w.eachField(selection.Definition.SelectionSet, object, visit)
			}
		}
	}
}

func (w *walk) applies(condition string, object *ast.Definition) bool {
	return condition == "" || object == nil || slices.Contains(w.schema.PossibleTypes[condition], object)
}

func selectionsOf(fields []*ast.Field) []ast.SelectionSet {
	sets := make([]ast.SelectionSet, len(fields))
	for i, field := range fields {
		sets[i] = field.SelectionSet
	}
	return sets
}
