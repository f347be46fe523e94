package render

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Root is a [Type] whose Go type is only known when a value comes.
type Root func(Selection) Writer[any]

// RootOf makes t a Root.
func RootOf[T any](t Type[T]) Root {
	return Root(wrap(t, func(write Writer[T], out *Output, value any) {
		if typed, ok := value.(T); ok {
			write(out, typed)
		} else {
			out.Failed = true
		}
	}))
}

// Plan is one field of an operation: its writer if it has one, or else the plans of the fields below it.
type Plan struct {
	write Writer[any]
	below map[place]*Plan
}

// place is a key of an object. Under an interface or a union, each type of object selects its own for one key.
type place struct{ object, alias string }

// Compile plans an operation on a root type.
func (s *Schema) Compile(request *graphql.OperationContext, root *ast.Definition) *Plan {
	return compile(Selection{schema: s, request: request, set: request.Operation.SelectionSet, typ: ast.NamedType(root.Name, nil)})
}

func compile(s Selection) *Plan {
	if root := s.schema.Roots[strings.TrimSuffix(s.typ.String(), "!")]; root != nil {
		if write := root(s); write != nil {
			return &Plan{write: write}
		}
	}
	plan := &Plan{below: make(map[place]*Plan)}
	for _, object := range s.schema.PossibleTypes[s.typ.Name()] {
		if object.Kind != ast.Object {
			continue
		}
		for _, field := range s.fieldsOf(object) {
			if len(field.Selections) > 0 && !strings.HasPrefix(field.Name, "__") {
				plan.below[place{object.Name, field.Alias}] = compile(s.below(field, object.Fields.ForName(field.Name)))
			}
		}
	}
	return plan
}

// At returns the plan of the field that is being resolved, or nil.
func (p *Plan) At(field *graphql.FieldContext) *Plan {
	if field == nil {
		return p
	}
	// An operation's root and a list's element have contexts without a field.
	if p = p.At(field.Parent); p == nil || field.Field.Field == nil {
		return p
	}
	return p.below[place{field.Object, field.Field.Alias}]
}
