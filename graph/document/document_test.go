package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/schema"
	"github.com/tiebreak/tiebreak/ranking"
)

var testSchema = gqlparser.MustLoadSchema(&ast.Source{Input: schema.SDL()})

func admit(query, name, variables string) (*Operation, map[string]any, error) {
	var given map[string]any
	decoder := json.NewDecoder(strings.NewReader(variables))
	decoder.UseNumber()
	_ = decoder.Decode(&given)
	doc, err := prepare(testSchema, query)
	if err != nil {
		return nil, nil, err
	}
	bound, err := doc.bind(testSchema, name, given)
	if err != nil {
		return nil, nil, err
	}
	return bound.operation, bound.variables, nil
}

func assertRefused(t *testing.T, query, variables string, code ranking.Code, message string) {
	t.Helper()
	_, _, err := admit(query, "", variables)
	if assert.Error(t, err, "%.200s", query) {
		assert.EqualValues(t, code, refusal(err).Extensions["code"], "%.200s: %v", query, err)
		assert.Contains(t, refusal(err).Message, message, "%.200s", query)
	}
}

func assertAdmitted(t *testing.T, query, variables string) {
	t.Helper()
	_, _, err := admit(query, "", variables)
	assert.NoError(t, err, "%.200s", query)
}

// numbered repeats text n times, with each # replaced by the count so far.
func numbered(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("#+1", fmt.Sprint(i+1), "#", fmt.Sprint(i)).Replace(text) + " ")
	}
	return all.String()
}

const (
	submitWith = `mutation($in: SubmitScoreInput!) { submitScore(input: $in) { changed } }`
	createWith = `mutation($in: CreateLeaderboardInput!) { createLeaderboard(input: $in) { name } }`
)

var badInput = []struct{ query, variables, message string }{
	{``, ``, "has no operation"},
	{`{ leaderboard(`, ``, "Expected Name"},
	{"{ leaderboard(name: \"\xff\") { name } }", ``, "not valid UTF-8"},
	{`{ leaderbord(name: "a") { name } }`, ``, `Did you mean "leaderboard"`},
	{`{ leaderboard { name } }`, ``, `argument "name"`},
	{`query A { __typename } query B { __typename }`, ``, "operationName: is needed"},
	{`{ ...F }`, ``, `"F" is not defined`},
	{`{ ...F } fragment F on Query { ...G } fragment G on Query { ...F }`, ``, `"F" contains itself`},
	{`{ __typename } fragment F on Query { __typename }`, ``, `"F" is never used`},
	{`{ ...F } fragment F on Query { __typename } fragment F on Query { __typename }`, ``, "defined twice"},
	{`{ a: leaderboard(name: "a") { name } a: leaderboard(name: "b") { name } }`, ``, `"a" conflict`},
	{`{ leaderboards { nodes { a: id } } ... { leaderboards { nodes { a: name } } } }`, ``, `"a" conflict`},
	{`{ leaderboard(name: 5) { name } }`, ``, "name: must be a string, not 5"},
	{`{ leaderboard(name: null) { name } }`, ``, "name: must not be null"},
	{`{ leaderboard(name: bare) { name } }`, ``, "name: must be a string, not bare"},
	{`{ leaderboard(name: "a", at: 1e999) { name } }`, ``, "at: must be an RFC 3339 time"},
	{`{ leaderboards(first: 2147483648) { nodes { name } } }`, ``, "first: must be a whole number of 32 bits"},
	{`{ leaderboards(first: 99999999999999999999) { nodes { name } } }`, ``, "first: must be a whole number"},
	{`{ leaderboards(first: -1) { nodes { name } } }`, ``, "first: is -1, and must not be negative"},
	{`{ player(playerId: 1.5) { name } }`, ``, "playerId: must be a string or an integer"},
	{`{ __typename @skip(if: 1) }`, ``, "if: must be true or false"},
	{`query($n: Int = 1e999) { leaderboards(first: $n) { nodes { name } } }`, ``, "$n: must be a whole number"},
	{`query($b: Boolean = true) { __typename @skip(if: $b) }`, `{"b": null}`, "$b: must not be null"},
	{`mutation { createLeaderboard(input: {name: "a", order: "ASC"}) { name } }`, ``, "input.order: must be one of DESC, ASC"},
	{`mutation { submitScore(input: {leaderboard: "a", playerId: "b"}) { changed } }`, ``, "input.score: is required"},
	{`mutation { updatePlayer(playerId: "a", metadata: [1]) { name } }`, ``, "metadata: must be a JSON object"},
	{submitWith, ``, "$in: is required"},
	{submitWith, `{"in": 5}`, "$in: must be an object"},
	{submitWith, `{"in": {"leaderboard": "a", "playerId": "b", "scor": 1}}`, "$in.scor: is not a field"},
	{submitWith, `{"in": {"leaderboard": "a", "playerId": true, "score": 1}}`, "$in.playerId: must be a string or"},
	{submitWith, `{"in": {"leaderboard": "a", "playerId": "b", "score": 1, "tiebreakers": [1, "x"]}}`, `$in.tiebreakers[1]: "x" is not a number`},
	{createWith, `{"in": {"name": "a", "order": "asc"}}`, "$in.order: must be one of DESC, ASC"},
	{createWith, `{"in": {"name": "a", "order": null}}`, "$in.order: must not be null"},
	{createWith, `{"in": {"name": "a", "decimals": "2"}}`, "$in.decimals: must be a whole number"},
}

func TestBadInputNamesItsField(t *testing.T) {
	for _, c := range badInput {
		assertRefused(t, c.query, c.variables, ranking.InvalidInput, c.message)
	}
}

func TestWhatClientsSendIsAdmitted(t *testing.T) {
	assertAdmitted(t, introspection.Query, ``)
	assertAdmitted(t, submitWith, `{"extra": 1, "in": {"__typename": "X", "leaderboard": "a", "playerId": 7, "score": "1", "tiebreakers": 2, "metadata": null}}`)
	assertAdmitted(t, `{ leaderboard(name: "a", periodsAgo: 1) { id } leaderboard(periodsAgo: 1, name: """a""") { name } }`, ``)
}

func argumentsOf(t *testing.T, query, name, variables string) string {
	t.Helper()
	operation, bound, err := admit(query, name, variables)
	require.NoError(t, err)
	text, err := json.Marshal(operation.Fields[0].ArgumentMap(bound))
	require.NoError(t, err)
	return string(text)
}

func TestLiteralsKeepTheirSourceText(t *testing.T) {
	const object = `{big: 99999999999999999999, list: [0.10, 1e999, [], "1"]}`
	const want = `{"metadata":{"big":99999999999999999999,"list":[0.10,1e999,[],"1"]},"playerId":76561198000000000000001}`
	for _, query := range []string{
		`mutation { updatePlayer(playerId: 76561198000000000000001, metadata: ` + object + `) { name } }`,
		`mutation($p: ID = 76561198000000000000001, $m: JSON = ` + object + `) { updatePlayer(playerId: $p, metadata: $m) { name } }`,
	} {
		// A request cannot replace a literal by giving a variable of the same name.
		got := argumentsOf(t, query, "", `{"0.10": 5}`)
		assert.Equal(t, want, got) //nolint:testifylint // JSONEq would round the numbers
	}
}

func TestStringsAreReadAsTheSpecificationSays(t *testing.T) {
	for written, want := range map[string]string{
		"\"a\" # cut at \\uD83D\n":              "a",
		"# é 😀 \"\\uD83D\n\"\\uD83D\\uDE00\"":   "😀",
		`"""\uD83D"""`:                          `\uD83D`,
		`"\\uD83D"`:                             `\uD83D`,
		"\"\"\"one\n    two\n      three\"\"\"": "one\ntwo\n  three",
		"\"\"\"  one\r\n    two\r\n  \"\"\"":    "  one\ntwo",
	} {
		operation, bound, err := admit(`{ player(playerId: `+written+`) { id } }`, "", ``)
		require.NoError(t, err, written)
		assert.Equal(t, want, operation.Fields[0].ArgumentMap(bound)["playerId"], written)
	}
	for _, written := range []string{`"\uD83D"`, `"😀é\uDE00"`, "# 😀😀😀\n\"a\\uD83D\"", `["""😀""", "\uD83D", "\uDE00"]`} {
		assertRefused(t, `{ player(playerId: `+written+`) { id } }`, ``, ranking.InvalidInput, "half of a character")
	}
}

func TestOperationsSharingAFragmentKeepTheirOwnDefaults(t *testing.T) {
	const query = `
		mutation A($title: String) { ...F }
		mutation B($title: String = "b") { ...F }
		fragment F on Mutation { updateLeaderboard(name: "x", input: {title: $title}) { name } }`
	assert.JSONEq(t, `{"name": "x", "input": {}}`, argumentsOf(t, query, "A", ``))
	assert.JSONEq(t, `{"name": "x", "input": {"title": "b"}}`, argumentsOf(t, query, "B", ``))
}

func TestSelectsLooksThroughFragmentsAndAliases(t *testing.T) {
	operation, _, err := admit(`
		subscription { entriesChanged(leaderboard: "a") { nodes { rank } ... { nodes { ...Row } } } }
		fragment Row on Entry { who: player { name } }`, "", ``)
	require.NoError(t, err)
	assert.True(t, operation.Selects("player"))
	assert.False(t, operation.Selects("who", "totalCount"))
}

// Nothing panics, every refusal has a code, and what is admitted is valid by gqlparser's own rules,
// apart from the two that this package replaces, and has arguments that evaluate.
func FuzzAdmit(f *testing.F) {
	for _, c := range badInput {
		f.Add(c.query, c.variables)
	}
	f.Add(introspection.Query, ``)
	f.Add(`mutation($v: Float = 1.5) { updatePlayer(playerId: 1, metadata: {a: [$v, 1e999, []]}) { ...P } } fragment P on Player { id }`, `{}`)
	f.Add(`query($ids: [ID!]!) { leaderboards(first: 3) { nodes { among(playerIds: $ids) { nodes { rank } } } } }`, `{"ids": ["a"]}`)
	var evaluate func(fields []*Field, variables map[string]any)
	evaluate = func(fields []*Field, variables map[string]any) {
		for _, field := range fields {
			field.ArgumentMap(variables)
			evaluate(field.Children, variables)
		}
	}
	f.Fuzz(func(t *testing.T, query, variables string) {
		operation, bound, err := admit(query, "", variables)
		if err != nil {
			require.Contains(t, []any{"INVALID_INPUT", "LIMIT_EXCEEDED", "SCORE_OUT_OF_RANGE"}, refusal(err).Extensions["code"])
			return
		}
		evaluate(operation.Fields, bound)
		_, faults := gqlparser.LoadQueryWithRules(testSchema, query, nil)
		for _, fault := range faults {
			require.Contains(t, []string{"ValuesOfCorrectType", "OverlappingFieldsCanBeMerged"}, fault.Rule, fault.Message)
		}
	})
}
