package document

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"

	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
)

func admitPets(query string) (*Operation, error) {
	doc, err := prepare(graphtest.Pets, query)
	if err != nil {
		return nil, err
	}
	bound, err := doc.bind(graphtest.Pets, "", map[string]any{"flag": true})
	if err != nil {
		return nil, err
	}
	return bound.operation, nil
}

func TestWhichFieldsMayShareAKey(t *testing.T) {
	for selection, difference := range map[string]string{
		`... on Cat { a: basket { id } } ... on Dog { a: toy { id } }`:                    "type",
		`... on Cat { a: toy { b: id } } ... on Dog { a: bone { b: label } }`:             "type",
		`... on Cat { a: toy { b: cost } } ... on Dog { a: bone { b: label } }`:           "",
		`... on Cat { kin(first: 1) { id } } ... on Dog { kin(first: 2) { id } }`:         "",
		`... on Cat { kin(first: 1) { id } } ... on Pet { kin(first: 2) { id } }`:         "name or arguments",
		`... on Cat { a: toy { id } } ... on Dog { a: bone { id } } a: friend { id }`:     "name or arguments",
		`... on Cat { id } ... on Dog { toy { a: cost } } ... on Named { toy { a: id } }`: "name or arguments",
	} {
		if _, err := admitPets(`{ pets { ` + selection + ` } }`); difference == "" {
			assert.NoError(t, err, selection)
		} else {
			assert.ErrorContains(t, err, "differ in "+difference, selection)
		}
	}
}

func TestConflictsAreThoseThatGqlparserFinds(t *testing.T) {
	random := &graphtest.Selector{Rand: rand.New(rand.NewPCG(1, 1)), Schema: graphtest.Pets, Depth: 2, Collide: true}
	const rounds = 2000
	refused := 0
	for round := range rounds {
		query := random.Operation("query", graphtest.PetQueries[round%len(graphtest.PetQueries)])
		_, faults := gqlparser.LoadQueryWithRules(graphtest.Pets, query, nil)
		if _, err := prepare(graphtest.Pets, query); faults == nil {
			require.NoError(t, err, query)
		} else {
			require.ErrorContains(t, err, "conflict", "%s: %v", query, faults)
			refused++
		}
	}
	assert.InDelta(t, rounds/2, refused, rounds*0.4, "both outcomes are common")
}

func keysOf(fields []*Field) (keys []string) {
	for _, field := range fields {
		keys = append(keys, field.Parent.Name+"."+field.Alias)
		for _, key := range keysOf(field.Children) {
			keys = append(keys, field.Parent.Name+"."+field.Alias+"/"+key)
		}
	}
	return keys
}

func TestFieldsAreListedForEachTypeThatTheyApplyTo(t *testing.T) {
	operation, err := admitPets(`{ node { ... on Pet { friend { id } } ... on Toy { label } ... on Cat { friend { lives } } } }`)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"Cat.friend", "Cat.friend/Cat.id", "Cat.friend/Cat.lives",
		"Dog.friend", "Dog.friend/Cat.id", "Dog.friend/Dog.id",
		"Toy.label",
	}, keysOf(operation.Fields[0].Children))
}

func TestAValueCostsWhatItsCostliestTypeDoes(t *testing.T) {
	// Each asks for 10,000 entries with n, and so is refused with one more.
	for selection, n := range map[string]int{
		`kin(first: 100) { kin(first: %d) { id } }`:                                                     99,
		`kin(first: 100) { ... on Cat { kin(first: 5) { id } } ... on Dog { kin(first: %d) { id } } }`:  99,
		`kin(first: 100) { ... on Cat { kin(first: %d) { id } } ... on Dog { kin(first: 99) { id } } }`: 99,
		`kin(first: 100) { kin(first: 49) { id } ... on Dog { toys(last: %d) { id } } }`:                50,
		`kin(first: 100) { friend { kin(first: 49) { id } } other: friend { kin(first: %d) { id } } }`:  50,
		`kin(first: 1000) { kin { id } more: kin(first: %d) { id } }`:                                   6,
		`kin(first: 9) { ... on Dog { toys { id } } } more: kin(first: %d) { id }`:                      991,
	} {
		_, err := admitPets(`{ pets { ` + fmt.Sprintf(selection, n) + ` } }`)
		assert.NoError(t, err, selection)
		_, err = admitPets(`{ pets { ` + fmt.Sprintf(selection, n+1) + ` } }`)
		assert.ErrorContains(t, err, "entries, and the limit is 10,000", selection)
	}
}

func TestNestedInterfacesAreBounded(t *testing.T) {
	_, err := admitPets(`{ pets {` + nested("kin(first: 1) {", "id", "}", 18) + `} }`)
	require.ErrorContains(t, err, "once interfaces and unions are expanded")
	assert.EqualValues(t, "LIMIT_EXCEEDED", refusal(err).Extensions["code"])
}

func petsRequest(t *testing.T, query string) *graphql.OperationContext {
	server := graphtest.ServerOf(graphtest.Pets)
	Install(server)
	request, errs := graphtest.Executor(server).CreateOperationContext(graphql.StartOperationTrace(t.Context()), &graphql.RawParams{Query: query})
	require.Empty(t, errs)
	return request
}

// Access is checked on these, so none that runs may be missing.
func TestRootFieldsIncludeThoseSelectedOnAnInterface(t *testing.T) {
	fields := RootFields(petsRequest(t, `{ ... on Home { pets { id } } }`))
	require.Len(t, fields, 1)
	assert.Equal(t, "pets", fields[0].Name)
}

func TestGqlgenRunsAKeyOnceWhateverTypesSelectIt(t *testing.T) {
	request := petsRequest(t, `{ things { __typename ... on Cat { __typename } ... on Named { toy { id } } ... on Pet { toy { label } } } }`)
	fields := graphql.CollectFields(request, RootFields(request)[0].Selections, Conditions(graphtest.Pets, graphtest.Pets.Types["Cat"]))
	require.Len(t, fields, 2)
	assert.Len(t, fields[1].Selections, 2)
}
