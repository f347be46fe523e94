package render_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
	"github.com/tiebreak/tiebreak/graph/render"
	"github.com/tiebreak/tiebreak/internal/auth"
)

// object is a value of graphtest.Pets.
type object struct {
	typeName string
	fields   map[string]any
}

var implementors = map[string][]string{
	"Query": {"Query", "Home"},
	"Cat":   {"Cat", "Node", "Named", "Pet", "Thing"},
	"Dog":   {"Dog", "Node", "Named", "Pet", "Thing"},
	"Toy":   {"Toy", "Node", "Thing"},
}

// resolvers are those of a Toy. Both check who is asking.
var resolvers = map[string]func(context.Context, *object) (string, error){
	"cost":  callerOnly,
	"buyer": callerOnly,
}

func callerOnly(ctx context.Context, _ *object) (string, error) {
	if role := auth.CallerFrom(ctx).Role; role != auth.Anonymous {
		return "for " + role.String(), nil
	}
	return "", errors.New("refused")
}

// execution resolves field by field, with the contexts that gqlgen's generated code makes. It offers each value to plan first.
type execution struct {
	request *graphql.OperationContext
	plan    *render.Plan
	written int
}

func (e *execution) object(ctx context.Context, parent *object, set ast.SelectionSet) string {
	var members []string
	for _, field := range graphql.CollectFields(e.request, set, implementors[parent.typeName]) {
		members = append(members, fmt.Sprintf("%q:%s", field.Alias, e.field(ctx, parent, field)))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (e *execution) field(ctx context.Context, parent *object, field graphql.CollectedField) string {
	if field.Name == "__typename" {
		return `"` + parent.typeName + `"`
	}
	ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Object: parent.typeName, Field: field})
	definition, value := graphtest.Pets.Types[parent.typeName].Fields.ForName(field.Name), parent.fields[field.Name]
	switch {
	case resolvers[field.Name] != nil:
		var err error
		if value, err = resolvers[field.Name](ctx, parent); err != nil {
			return "an error"
		}
	case value == nil && definition.Type.NonNull:
		return "an error"
	case field.Name == "price":
		value = fmt.Sprint(value, field.ArgumentMap(e.request.Variables)["currency"])
	case definition.Directives.ForName("loud") != nil || field.Directives.ForName("loud") != nil:
		value = strings.ToUpper(value.(string))
	}
	if json := e.plan.At(graphql.GetFieldContext(ctx)).Write(ctx, value, nil); json != nil {
		e.written++
		return string(json)
	}
	return e.value(ctx, value, field.Selections)
}

func (e *execution) value(ctx context.Context, value any, set ast.SelectionSet) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case *object:
		return e.object(ctx, value, set)
	case []*object:
		elements := make([]string, len(value))
		for i, element := range value {
			elements[i] = e.object(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), element, set)
		}
		return "[" + strings.Join(elements, ",") + "]"
	default:
		return fmt.Sprintf("%#v", value)
	}
}
