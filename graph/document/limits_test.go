package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

func nested(open, middle, end string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
}

func TestDepthLimit(t *testing.T) {
	_, err := admitPets(`{ pets {` + nested("... on Cat { friend {", "id", "}}", 9) + `} }`)
	require.NoError(t, err)
	assertRefused(t, nested("{a", "", "}", 20), ``, ranking.InvalidInput, "Cannot query field")
	for _, query := range []string{
		nested("{a", "", "}", 21),
		`{ a { a { ...F } } } fragment F on Query` + nested("{a", "", "}", 19),
		nested("{a", "", "}", 20_000),
		`{a(b:` + nested("[", "", "]", 30_000) + `)}`,
		`{` + nested("...{", "__typename", "}", 500) + `}`,
		`{...F0}` + numbered(1500, `fragment F# on Query{...F#+1}`) + `fragment F1500 on Query{__typename}`,
	} {
		assertRefused(t, query, ``, ranking.LimitExceeded, "depth limit of 20")
	}
}

// introspectionQuery is what graphql-js sends, with every option on.
func introspectionQuery(typeDepth int) string {
	return `{ __schema {
		description queryType { name kind } mutationType { name kind } subscriptionType { name kind } types { ...FullType }
		directives { name description isRepeatable locations args(includeDeprecated: true) { ...InputValue } }
	} }
	fragment FullType on __Type {
		kind name description specifiedByURL isOneOf interfaces { ...TypeRef } possibleTypes { ...TypeRef }
		fields(includeDeprecated: true) {
			name description args(includeDeprecated: true) { ...InputValue } type { ...TypeRef } isDeprecated deprecationReason
		}
		inputFields(includeDeprecated: true) { ...InputValue }
		enumValues(includeDeprecated: true) { name description isDeprecated deprecationReason }
	}
	fragment InputValue on __InputValue { name description type { ...TypeRef } defaultValue isDeprecated deprecationReason }
	fragment TypeRef on __Type { kind name ` + nested("ofType { name kind ", "", "}", typeDepth) + `}`
}

func TestIntrospectionIsAdmittedAtEveryTypeDepth(t *testing.T) {
	for _, typeDepth := range []int{0, 9, 15, 100} {
		assertAdmitted(t, introspectionQuery(typeDepth), ``)
	}
	assertRefused(t, introspectionQuery(101), ``, ranking.LimitExceeded, "depth limit of 100")
}

func TestFieldLimit(t *testing.T) {
	assertAdmitted(t, `{`+numbered(2000, `a#: __typename`)+`}`, ``)
	assertAdmitted(t, `{`+numbered(2000, `__typename`)+`}`, ``)
	for _, query := range []string{
		`{` + numbered(2001, `__typename`) + `}`,
		`{ ...F ...F } fragment F on Query {` + numbered(1001, `__typename`) + `}`,
		numbered(2001, `query Q# {__typename}`),
		// 2^100 fields, which no counter holds and no walk would finish.
		`{...F0}` + numbered(100, `fragment F# on Query{...F#+1 ...F#+1}`) + `fragment F100 on Query{__typename}`,
	} {
		assertRefused(t, query, ``, ranking.LimitExceeded, "limit of 2,000 fields")
	}
}

func TestRepeatedArgumentsAreBounded(t *testing.T) {
	query := numbered(1000, `query Q#{...F}`) + `fragment F on Query{__typename` + strings.Repeat("@a", 10_000) + `}`
	assertRefused(t, query, ``, ranking.LimitExceeded, "limit of 100,000 values")
}

func scoreList(n int) string {
	return `{"in": [` + strings.Repeat(`{"leaderboard": "a", "playerId": "b", "score": 1},`, n-1) + `{"leaderboard": "a", "playerId": "b", "score": 1}]}`
}

func TestOperationLimits(t *testing.T) {
	board := func(fields string) string { return `{ leaderboard(name: "a") {` + fields + `} }` }
	batch := func(fields string) string { return `mutation($in: [SubmitScoreInput!]!) {` + fields + `}` }
	const page = `{ nodes { rank } }`
	// Each is admitted with n, and refused with one more.
	for _, c := range []struct {
		n       int
		request func(n int) (query, variables string)
		message string
	}{
		{1000, func(n int) (string, string) { return board(fmt.Sprintf(`entries(last: %d)`+page, n)), `` }, "last: is 1001, and the limit in one field is 1,000"},
		{1000, func(n int) (string, string) {
			return `query($n: Int!)` + board(`around(playerId: "a", size: $n)`+page), fmt.Sprintf(`{"n": %d}`, n)
		}, "size: is 1001"},
		{1000, func(n int) (string, string) {
			return fmt.Sprintf(`query($n: Int = %d)`, n) + board(`bans(first: $n) { at }`), ``
		}, "first: is 1001"},
		{1000, func(n int) (string, string) { return board(`among(playerIds: [` + numbered(n, `#`) + `])` + page), `` }, "playerIds: has 1001 items"},
		{1000, func(n int) (string, string) {
			return batch(`submitScores(inputs: $in) { error { code } }`), scoreList(n)
		}, "$in: has 1001 items"},
		{10, func(n int) (string, string) { return board(numbered(n, `a#: entries(first: 1000)`+page)), `` }, "11000 entries, and the limit is 10,000"},
		{200, func(n int) (string, string) {
			return fmt.Sprintf(`{ leaderboards { nodes { entries(first: %d)`+page+`} } }`, n), ``
		}, "10050 entries"},
		{500, func(n int) (string, string) {
			return fmt.Sprintf(`{ leaderboards(first: %d) { nodes { ...F } edges { node { ...F } } } } fragment F on Leaderboard { entries`+page+`}`, n), ``
		}, "10020 entries"},
		{100, func(n int) (string, string) {
			return batch(`submitScores(inputs: $in) { submission { leaderboard { entries(first: 100)` + page + `} } }`), scoreList(n)
		}, "10100 entries"},
		{10, func(n int) (string, string) {
			return batch(numbered(n, `a#: submitScores(inputs: $in) { error { code } }`)), scoreList(1000)
		}, "11000 scores"},
		{10, func(n int) (string, string) {
			return `{ leaderboards(first: 1000) { nodes {` + numbered(n, `a#: count(min: #)`) + `} } }`, ``
		}, "11000 ranks, counts and tables"},
		{100, func(n int) (string, string) {
			return fmt.Sprintf(`{ leaderboards(first: %d) { nodes { segmentValues(name: "s") { value } } } }`, n), ``
		}, "10100 ranks, counts and tables"},
		{1000, func(n int) (string, string) {
			return board(fmt.Sprintf(`segmentValues(name: "s", first: %d) { value }`, n)), ``
		}, "first: is 1001"},
		{3, func(n int) (string, string) {
			const tables = `s#: segment(name: "s", of: #) { id } t#: teams(segment: "s") { id } l#: league(playerId: #) { number }`
			return `{ leaderboards(first: 1000) { nodes {` + numbered(n, tables) + `} } }`, ``
		}, "11000 ranks, counts and tables"},
		{3, func(n int) (string, string) {
			const rows = `{ entries(first: 1000)` + page + `}`
			return board(numbered(n, `s#: segment(name: "s", of: #)`+rows+` t#: teams(segment: "s")`+rows+` l#: league(playerId: #) { table`+rows+`}`)), ``
		}, "11000 entries"},
		{4, func(n int) (string, string) { return board(nested(`followers {`, `id`, `}`, n)), `` }, "37448 leaderboards"},
		{1, func(n int) (string, string) {
			return board(numbered(n, `a#: followers { entries(first: 1000)`+page+`}`)), ``
		}, "16000 entries"},
		{9, func(n int) (string, string) {
			return `{ leaderboards(first: 1000) { nodes { settings {` + numbered(n, `a#: source`) + `} } } }`, ``
		}, "11000 leaderboards"},
		{125, func(n int) (string, string) {
			return batch(`submitScores(inputs: $in) { submission { followers { leaderboard { entries` + page + `} } } }`), scoreList(n)
		}, "10080 entries"},
		{7, func(n int) (string, string) {
			return `mutation { submitScore(input: {leaderboard: "a", playerId: "b", score: 1}) {` + nested(`followers {`, `changed`, `}`, n) + `} }`, ``
		}, "limit of 256 MiB"},
		{334, func(n int) (string, string) {
			return fmt.Sprintf(`{ leaderboards(first: %d) { nodes { settings { segments { values } } } } }`, n), ``
		}, "limit of 256 MiB"},
		{64, func(n int) (string, string) {
			return board(`entries(first: 1000) { nodes {` + numbered(n, `a#: metadata`) + `} }`), ``
		}, "limit of 256 MiB"},
		{4088, func(n int) (string, string) {
			return `mutation($s: String) { updatePlayer(playerId: "a", metadata: {a: $s}) { id } }`, `{"s": "` + strings.Repeat("x", n) + `"}`
		}, "4 KiB"},
	} {
		query, variables := c.request(c.n)
		assertAdmitted(t, query, variables)
		query, variables = c.request(c.n + 1)
		assertRefused(t, query, variables, ranking.LimitExceeded, c.message)
	}
}

func TestEveryFieldOfTenThousandEntriesIsAdmitted(t *testing.T) {
	assertAdmitted(t, `{ leaderboard(name: "a") {`+numbered(10, `a#: entries(first: 1000) { ...Page }`)+`} }
		fragment Page on EntryConnection {
			__typename nodes { ...Row } edges { __typename cursor node { ...Row } } totalCount version period { start end }
			pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
		}
		fragment Row on Entry {
			__typename playerId rank score scoreText storedScore tiebreakers achievedAt topPercent metadata
			player { __typename id playerId name metadata }
		}`, ``)
}

func TestMetersMatchTheSchema(t *testing.T) {
	for key, meter := range meters {
		typeName, fieldName, _ := strings.Cut(key, ".")
		field := testSchema.Types[typeName].Fields.ForName(fieldName)
		require.NotNil(t, field, key)
		for _, name := range meter.arguments {
			argument := field.Arguments.ForName(name)
			require.NotNil(t, argument, key)
			if argument.DefaultValue != nil {
				assert.Equal(t, argument.DefaultValue.Raw, fmt.Sprint(meter.fallback), key)
			}
		}
	}
}

// A list that nothing counts would let a query, through a cycle of types, ask for any amount.
func TestEveryListOfObjectsIsCounted(t *testing.T) {
	// The second is counted by the field that gives it, as a connection's are.
	short := []string{"LeaderboardSettings.tiebreakers", "SearchResult.nodes"}
	for _, object := range testSchema.Types {
		if object.Kind != ast.Object || object.BuiltIn || strings.HasSuffix(object.Name, "Connection") {
			continue
		}
		for _, field := range object.Fields {
			isMany := field.Type.Elem != nil && testSchema.Types[field.Type.Name()].IsCompositeType() || strings.HasSuffix(field.Type.Name(), "Connection")
			if name := object.Name + "." + field.Name; isMany && !slices.Contains(short, name) {
				_, isMetered := meterOf(object, field)
				assert.True(t, isMetered, "give %s an argument named first, or a line in meters", name)
			}
		}
	}
}

func TestCacheIsBoundedInBytes(t *testing.T) {
	ctx, large := t.Context(), strings.Repeat("x", 3000)
	c := newCache(10_000, func(value string) int { return len(value) })
	for _, key := range []string{"a", "b", "b", "b", "c"} {
		c.Add(ctx, key, large)
	}
	_, _ = c.Get(ctx, "a")
	c.Add(ctx, "d", large)
	assert.Equal(t, []string{"c", "a", "d"}, c.values.Keys(), "the least recently used goes")

	c.Add(ctx, "huge", strings.Repeat("x", 10_000))
	assert.Empty(t, c.values.Keys())
	assert.Equal(t, 10_000, c.free)
}

// BenchmarkCostliestDocuments shows what the worst documents within the limits cost to prepare.
func BenchmarkCostliestDocuments(b *testing.B) {
	for name, query := range map[string]string{
		"typical":     `query($n: String!) { leaderboard(name: $n) { entries(first: 10) { nodes { playerId rank score } } } }`,
		"same field":  `{` + nested("...{", numbered(2000, `__typename`), "}", 20) + `}`,
		"conflicts":   `{` + numbered(1000, `a: player(playerId: #) { id }`) + `}`,
		"variables":   `mutation(` + numbered(3000, `$v#:Int`) + `){updatePlayer(playerId:1,metadata:{a:[` + numbered(3000, `$v#`) + `]}){id}}`,
		"deep values": `mutation{updatePlayer(playerId:1,metadata:{` + numbered(30, `a#:`+nested("[", "", "]", 990)) + `}){id}}`,
		"fragments":   `{` + numbered(1500, `...F#`) + `}` + numbered(1500, `fragment F# on Query{a}`),
		"directives":  `{...F0}` + numbered(19, `fragment F# on Query{...F#+1}`) + `fragment F19 on Query{__typename` + strings.Repeat("@a", 30_000) + `}`,
	} {
		require.LessOrEqual(b, len(query), maxBytes, name)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = prepare(testSchema, query)
			}
		})
	}
}
