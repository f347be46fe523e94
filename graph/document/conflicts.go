package document

import (
	"reflect"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

// checkConflicts refuses selections that ask for different things under one key. It is the
// specification's rule on merging fields, but compares each with the first of its group, and not every pair.
func checkConflicts(schema *ast.Schema, syntax *ast.QueryDocument) error {
	calls, shapes := walk{schema: schema}, walk{schema: schema}
	for _, operation := range syntax.Operations {
		root := []ast.SelectionSet{operation.SelectionSet}
		if err := calls.checkCalls(root); err != nil {
			return err
		}
		if err := shapes.checkShapes(root); err != nil {
			return err
		}
	}
	return nil
}

// checkCalls requires one name and one set of arguments of the fields that may meet on one object.
func (w *walk) checkCalls(sets []ast.SelectionSet) error {
	groups, err := w.groupByKey(sets, nil)
	if err != nil {
		return err
	}
	for _, group := range groups {
		for _, meeting := range byParent(group) {
			first := meeting[0]
			for _, other := range meeting[1:] {
				if other.Name != first.Name || !reflect.DeepEqual(arguments(other), arguments(first)) {
					return conflict(other, "name or arguments")
				}
			}
			if err := w.checkCalls(selectionsOf(meeting)); err != nil {
				return err
			}
		}
	}
	return nil
}

// byParent splits fields by the object type that they are selected on. Those of an interface or a union join every part.
func byParent(fields []*ast.Field) (parts [][]*ast.Field) {
	var objects []*ast.Definition
	for _, field := range fields {
		if parent := field.ObjectDefinition; !parent.IsAbstractType() && !slices.Contains(objects, parent) {
			objects = append(objects, parent)
		}
	}
	if len(objects) < 2 {
		return [][]*ast.Field{fields}
	}
	for _, object := range objects {
		parts = append(parts, slices.DeleteFunc(slices.Clone(fields), func(field *ast.Field) bool {
			return field.ObjectDefinition != object && !field.ObjectDefinition.IsAbstractType()
		}))
	}
	return parts
}

// checkShapes requires one shape of each key's value, whatever the type of the object that has it.
func (w *walk) checkShapes(sets []ast.SelectionSet) error {
	groups, err := w.groupByKey(sets, nil)
	if err != nil {
		return err
	}
	for _, group := range groups {
		for _, other := range group[1:] {
			if !w.sameShape(group[0].Definition.Type, other.Definition.Type) {
				return conflict(other, "type")
			}
		}
		if err := w.checkShapes(selectionsOf(group)); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) sameShape(a, b *ast.Type) bool {
	switch {
	case a.NonNull != b.NonNull || (a.Elem == nil) != (b.Elem == nil):
		return false
	case a.Elem != nil:
		return w.sameShape(a.Elem, b.Elem)
	default:
		return a.NamedType == b.NamedType || w.schema.Types[a.NamedType].IsCompositeType() && w.schema.Types[b.NamedType].IsCompositeType()
	}
}

func arguments(field *ast.Field) map[string]any {
	values := make(map[string]any, len(field.Arguments))
	for _, argument := range field.Arguments {
		values[argument.Name] = literal(argument.Value)
	}
	return values
}

func conflict(field *ast.Field, difference string) error {
	return errorAt(field.Position, ranking.Errorf(ranking.InvalidInput,
		"Fields %.40q conflict, as they differ in %s. Give them different aliases.", field.Alias, difference))
}
