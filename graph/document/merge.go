package document

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// Field is one key of an object in the response: every selection of it merged, with fragments expanded.
// Selections that @skip or @include may leave out are included.
type Field struct {
	*ast.Field
	// Parent is an object type. What is selected of an interface or a union is listed for each type that it applies to.
	Parent   *ast.Definition
	Children []*Field
}

// Selects reports whether a field with one of these names is selected anywhere in the operation.
func (o *Operation) Selects(names ...string) bool {
	return selects(o.Fields, func(field *Field) bool { return slices.Contains(names, field.Name) })
}

// SelectsOn is [Operation.Selects] for the field of one type.
func (o *Operation) SelectsOn(object, name string) bool {
	return selects(o.Fields, func(field *Field) bool { return field.Name == name && field.Parent.Name == object })
}

func selects(fields []*Field, matches func(*Field) bool) bool {
	return slices.ContainsFunc(fields, func(field *Field) bool { return matches(field) || selects(field.Children, matches) })
}

// merge returns what the sets select of a value of the named type, with the fields of each object type together.
func (w *walk) merge(typeName string, sets []ast.SelectionSet) (fields []*Field, err error) {
	for _, object := range w.schema.PossibleTypes[typeName] {
		if object.Kind != ast.Object {
			continue
		}
		groups, err := w.groupByKey(sets, object)
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			field := &Field{Field: group[0], Parent: object}
			// An object may narrow the type that its interface gives a field. Only __typename has no definition.
			if definition := object.Fields.ForName(field.Name); definition != nil {
				if field.Children, err = w.merge(definition.Type.Name(), selectionsOf(group)); err != nil {
					return nil, err
				}
			}
			fields = append(fields, field)
		}
	}
	return fields, nil
}
