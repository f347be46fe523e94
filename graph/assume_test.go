package graph

import (
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
	"github.com/tiebreak/tiebreak/graph/schema"
	"github.com/tiebreak/tiebreak/ranking"
)

// admitted returns a request on any schema, and the context of its first root field.
func admitted(t *testing.T, on *ast.Schema, query string) (*graphql.OperationContext, *graphql.FieldContext) {
	server := graphtest.ServerOf(on)
	document.Install(server)
	params := &graphql.RawParams{Query: query, Variables: map[string]any{"set": 1}}
	request, errs := graphtest.Executor(server).CreateOperationContext(graphql.StartOperationTrace(t.Context()), params)
	require.Empty(t, errs, query)
	root := document.OperationOf(request).Root.Name
	return request, &graphql.FieldContext{Parent: &graphql.FieldContext{Object: root}, Object: root, Field: document.RootFields(request)[0]}
}

func TestOnlyKnownFieldsAndArgumentsAreAssumed(t *testing.T) {
	grown := gqlparser.MustLoadSchema(&ast.Source{Input: strings.NewReplacer(
		"  leaderboard(name: String!", "  leaderboard(novel: Int, name: String!",
		"  entries(", "  entries(novel: Int, ",
		"  rankOf(", "  rankOf(novel: Int = 1, ",
	).Replace(schema.SDL()) + `
		interface Titled { name: String!, version: Version! }
		extend type Leaderboard implements Titled { novel: Int }
		extend type Query { novel(name: String!): Leaderboard }`})
	for query, want := range map[string]bool{
		`{ leaderboard(name: "b") { name entries(first: 1) { totalCount } } }`:             true,
		`{ leaderboard(name: "b") { ... on Titled { name } count } }`:                      true,
		`{ leaderboard(name: "b", at: null) { entries(novel: null) { totalCount } } }`:     true,
		`query($unset: Int) { leaderboard(name: "b", periodsAgo: $unset) { count } }`:      true,
		`query($set: Int) { leaderboard(name: "b", periodsAgo: $set) { count } }`:          false,
		`{ leaderboard(name: "b", novel: 1) { count } }`:                                   false,
		`{ leaderboard(name: "b") { entries(novel: 1) { totalCount } } }`:                  false,
		`{ leaderboard(name: "b") { rankOf(score: 1) } }`:                                  false,
		`{ leaderboard(name: "b") { count novel } }`:                                       false,
		`{ leaderboard(name: "b") { count ... on Titled { version } } }`:                   false,
		`{ leaderboard(name: "b") { count } leaderboard(name: "b") { id: totalCount } }`:   false,
		`{ leaderboard(name: "b") { name } other: leaderboard(name: "b") { name count } }`: false,
		`{ leaderboard(name: "b") { teams(segment: "s") { name } } }`:                      false,
		`{ leaderboard(name: "b") { teams(segment: "s") { totalCount } } }`:                true,
		`{ leaderboard(name: "b") { count followers { name } } }`:                          false,
		`{ novel(name: "b") { count } }`:                                                   false,
	} {
		assert.Equal(t, want, isAssumable(admitted(t, grown, query)), query)
	}
}

func TestAssumingChangesNoAnswer(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	visibilities := []ranking.Visibility{ranking.Public, ranking.Players, ranking.Private}
	for _, caller := range callers {
		p.fast.assumed.Store(0)
		for round := range 100 {
			board := []string{"exact", "shared"}[p.random.IntN(2)]
			if p.random.IntN(2) == 0 {
				_, err := p.elsewhere.Update(t.Context(), board, func(settings *ranking.Settings) {
					settings.Title, settings.Visibility = new(fmt.Sprint(round)), visibilities[p.random.IntN(3)]
				})
				require.NoError(t, err)
			}
			period := []string{"", "", "", ", periodsAgo: 0", `, at: "1950-01-01T00:00:00Z"`}[p.random.IntN(5)]
			p.compare(caller, p.draw("query", `leaderboard(name: "`+board+`"`+period+`) <Leaderboard>`), round%2 == 0)
		}
		assert.Positive(t, p.fast.assumed.Load(), caller)
	}
}

// Else an argument with a default would cost every such query a round trip, unnoticed.
func TestCommonQueriesAreAssumed(t *testing.T) {
	for _, field := range []string{
		`entries { totalCount }`, `entry(playerId: 1) { rank }`, `around(playerId: 1) { totalCount }`,
		`segment(name: "s", of: 1) { id count }`, `teams(segment: "s") { entries { totalCount } }`, `league(playerId: 1) { number }`,
	} {
		assert.True(t, isAssumable(admitted(t, newShortcut().schema.Schema, `{ leaderboard(name: "b") { `+field+` } }`)), field)
	}
}
