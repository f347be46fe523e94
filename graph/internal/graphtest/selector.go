package graphtest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Selector writes random selections, with aliases, arguments, repeats, fragments and directives.
// It reads the schema, so it reaches a new field, argument or interface by itself.
type Selector struct {
	*rand.Rand
	Schema *ast.Schema
	// Depth is how far objects nest.
	Depth int
	// Arguments has values by the argument's name. One with no values is never given.
	Arguments map[string][]string
	// Collide lets different fields share a key, which makes some operations invalid.
	Collide bool

	fragments []string
}

// Operation fills each <Type> of the template with a selection. It declares the variable $flag.
func (s *Selector) Operation(kind, template string) string {
	s.fragments = nil
	for strings.Contains(template, "<") {
		before, rest, _ := strings.Cut(template, "<")
		name, after, _ := strings.Cut(rest, ">")
		template = before + "{ __typename @skip(if: $flag) " + s.selections(s.Schema.Types[name], s.Depth) + " }" + after
	}
	return kind + "($flag: Boolean!) { " + template + " } " + strings.Join(s.fragments, " ")
}

func (s *Selector) selections(parent *ast.Definition, depth int) string {
	parts := make([]string, 1+s.IntN(4))
	for i := range parts {
		if len(parent.Fields) > 0 && s.IntN(4) > 0 && (!parent.IsAbstractType() || s.IntN(2) == 0) {
			parts[i] = s.field(parent, depth)
			continue
		}
		on := pick(s, s.overlapping(parent))
		body := s.field(on, depth) + " __typename"
		if s.IntN(2) == 0 {
			parts[i] = fmt.Sprintf("... on %s%s { %s }", on.Name, s.directive(), body)
		} else {
			parts[i] = fmt.Sprintf("...F%d%s ...F%[1]d", len(s.fragments), s.directive())
			s.fragments = append(s.fragments, fmt.Sprintf("fragment F%d on %s { %s }", len(s.fragments), on.Name, body))
		}
	}
	return strings.Join(parts, " ")
}

// overlapping returns the types that a fragment in parent may be on.
func (s *Selector) overlapping(parent *ast.Definition) (types []*ast.Definition) {
	for _, object := range s.Schema.GetPossibleTypes(parent) {
		if object.Kind == ast.Object {
			types = slices.Concat(types, []*ast.Definition{object}, s.Schema.GetImplements(object))
		}
	}
	return types
}

func (s *Selector) field(parent *ast.Definition, depth int) string {
	fields := slices.DeleteFunc(slices.Clone(parent.Fields), func(field *ast.FieldDefinition) bool {
		return strings.HasPrefix(field.Name, "__") || depth == 0 && s.Schema.Types[field.Type.Name()].IsCompositeType()
	})
	if len(fields) == 0 {
		return "__typename"
	}
	field := pick(s, fields)
	text := field.Name + s.arguments(field)
	switch {
	case s.Collide && s.IntN(3) == 0:
		text = pick(s, []string{"a: ", "b: "}) + text
	case text != field.Name || s.IntN(4) == 0:
		text = fmt.Sprintf("x%x: %s", crc32.ChecksumIEEE([]byte(text)), text)
	}
	text += s.directive()
	if below := s.Schema.Types[field.Type.Name()]; below.IsCompositeType() {
		text += " { " + s.selections(below, depth-1) + " }"
	}
	return text
}

// anyValue has a value of each scalar, for the arguments that a test names none for.
var anyValue = map[string][]string{"Int": {"1", "2"}, "Score": {"0", "1"}, "ID": {`"a"`}, "String": {`"a"`}, "Boolean": {"true", "false"}}

func (s *Selector) arguments(field *ast.FieldDefinition) string {
	var given []string
	for _, argument := range field.Arguments {
		values, isNamed := s.Arguments[argument.Name]
		if !isNamed {
			values = anyValue[argument.Type.Name()]
		}
		if isRequired := argument.Type.NonNull && argument.DefaultValue == nil; len(values) > 0 && (isRequired || s.IntN(3) == 0) {
			given = append(given, argument.Name+": "+pick(s, values))
		}
	}
	if given == nil {
		return ""
	}
	return "(" + strings.Join(given, ", ") + ")"
}

func (s *Selector) directive() string {
	return pick(s, []string{"", "", "", "", " @skip(if: $flag)", " @include(if: $flag)", " @skip(if: true)"})
}

func pick[T any](s *Selector, choices []T) T { return choices[s.IntN(len(choices))] }
