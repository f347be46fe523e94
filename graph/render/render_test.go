package render_test

import (
	"math/rand/v2"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
	"github.com/tiebreak/tiebreak/graph/render"
	"github.com/tiebreak/tiebreak/internal/auth"
)

func stored[T any](fieldType render.Type[T], name string) render.Type[*object] {
	return render.Field(fieldType, func(o *object) T {
		value, _ := o.fields[name].(T)
		return value
	})
}

// petWriters lists some fields as their author might have before they gained an argument, a resolver or a directive.
func petWriters() *render.Schema {
	toyFields := render.Fields[object]{"buyer": render.Resolved(render.String, resolvers["buyer"])}
	for _, name := range []string{"id", "label", "price", "cost", "noise"} {
		toyFields[name] = stored(render.String, name)
	}
	toy := render.Object("Toy", toyFields)
	toyFields["parts"] = stored(render.List(toy), "parts")
	cat := render.Object("Cat", render.Fields[object]{
		"id": stored(render.String, "id"), "lives": stored(render.Int, "lives"), "toy": stored(toy, "toy"), "basket": stored(toy, "basket"),
	})
	dog := render.Object("Dog", render.Fields[object]{"id": stored(render.String, "id"), "friend": stored(cat, "friend")})
	return &render.Schema{
		Schema:      graphtest.Pets,
		Roots:       map[string]render.Root{"Toy": render.RootOf(toy), "Cat": render.RootOf(cat), "Node": render.RootOf(dog)},
		HasResolver: func(_, field string) bool { return resolvers[field] != nil },
	}
}

func household() *object {
	toy := func(id string) *object {
		return &object{"Toy", map[string]any{"id": id, "label": "a " + id, "price": "3 ", "cost": "secret", "noise": "squeak"}}
	}
	ball, bone := toy("ball"), toy("bone")
	ball.fields["parts"] = []*object{toy("bell")}
	tom := &object{"Cat", map[string]any{"id": "tom", "name": "Tom", "lives": 9, "toy": ball, "basket": toy("box")}}
	stray := &object{"Cat", map[string]any{"id": "stray", "lives": 2, "friend": tom}} // lacks its basket, which is an error
	rex := &object{"Dog", map[string]any{"id": "rex", "name": "Rex", "toy": ball, "bone": bone, "toys": []*object{bone}, "friend": tom}}
	pets := []*object{tom, stray, rex}
	tom.fields["friend"] = stray
	for _, pet := range pets {
		pet.fields["kin"] = pets
	}
	return &object{"Query", map[string]any{"pets": pets, "node": tom, "things": []*object{rex, ball, tom}}}
}

// comparer returns a function that runs a query with and without writers under every role, and says how many values they wrote.
func comparer(t *testing.T) func(query string) (written int, isValid bool) {
	server := graphtest.ServerOf(graphtest.Pets)
	document.Install(server)
	executor, writers, root := graphtest.Executor(server), petWriters(), household()
	return func(query string) (written int, isValid bool) {
		params := &graphql.RawParams{Query: query, Variables: map[string]any{"flag": len(query)%2 == 0}}
		request, errs := executor.CreateOperationContext(graphql.StartOperationTrace(t.Context()), params)
		if errs != nil {
			return 0, false
		}
		plain, fast := execution{request: request}, execution{request: request, plan: writers.Compile(request, graphtest.Pets.Query)}
		for _, role := range auth.Roles() {
			ctx, set := auth.WithCaller(t.Context(), auth.Caller{Role: role}), request.Operation.SelectionSet
			require.Equal(t, plain.object(ctx, root, set), fast.object(ctx, root, set), "%s: %s", role, query)
		}
		return fast.written, true
	}
}

func TestWritersAgreeWithPlainExecution(t *testing.T) {
	compare := comparer(t)
	random := &graphtest.Selector{Rand: rand.New(rand.NewPCG(1, 1)), Schema: graphtest.Pets, Depth: 3, Collide: true}
	shortened := 0
	for round := range 3000 {
		if written, _ := compare(random.Operation("query", graphtest.PetQueries[round%len(graphtest.PetQueries)])); written > 0 {
			shortened++
		}
	}
	assert.Greater(t, shortened, 300)
}

func TestWhatIsWrittenAndWhatIsLeft(t *testing.T) {
	compare := comparer(t)
	for selection, isWritten := range map[string]bool{
		`toy { ... on Node { id } ... on Thing { __typename } }`:              true,
		`... on Cat { a: toy { label } } ... on Dog { a: bone { x: label } }`: true,
		`... on Named { toy { id } } ... on Pet { toy { label } }`:            true,
		`friend { ... on Cat { lives } }`:                                     true,
		`friend { ... on Cat { basket { id } } }`:                             true,
		`toy { buyer parts { parts { id } } }`:                                true,
		`toy { cost }`:                                                        false,
		`toy { price }`:                                                       false,
		`toy { noise }`:                                                       false,
		`toy { label @loud }`:                                                 false,
	} {
		written, isValid := compare(`{ pets { ` + selection + ` } }`)
		require.True(t, isValid, selection)
		assert.Equal(t, isWritten, written > 0, selection)
	}
}
