package graph_test

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

var fullMetadata = vars{"a": strings.Repeat("x", 4088)}

func aliases(n int, field string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, "a%d: %s ", i, field)
	}
	return all.String()
}

// startWithRows returns a server whose board has 1,000 entries with that metadata.
func startWithRows(t *testing.T, metadata vars, flags ...string) (_ *servertest.Server, admin api) {
	s := servertest.Start(t, servertest.Secured(flags...)...)
	admin = newAPI(t, s.As(servertest.AdminKey))
	admin.Must(`mutation($m: JSON) { createLeaderboard(input: {name: "b", playersCanSubmit: true, metadata: $m}) { name } }`, vars{"m": metadata})
	inputs := make([]vars, 1000)
	for i := range inputs {
		inputs[i] = vars{"leaderboard": "b", "playerId": strconv.Itoa(i), "score": i, "metadata": metadata}
	}
	admin.Must(`mutation($in: [SubmitScoreInput!]!) { submitScores(inputs: $in) { error { code } } }`, vars{"in": inputs})
	return s, admin
}

func ofRows(fields string) string {
	return ofBoard(`entries(first: 1000) { nodes { ` + fields + ` } }`)
}

// Not parallel, as it counts the allocations of the whole process, which would include an embedded store's.
func TestAResponsePastTheLimitIsRefusedBeforeItTakesMemory(t *testing.T) {
	s, admin := startWithRows(t, fullMetadata, "--redis-url", redistest.Start(t).URL())
	long := strings.Repeat("a", 50_000)
	for name, c := range map[string]struct {
		query        string
		passes128MiB bool
	}{
		"a long alias":          {ofRows(long + ": rank"), false},
		"one on __typename":     {ofRows(long + ": __typename"), false},
		"aliases of metadata":   {ofRows(aliases(45, "metadata")), true},
		"values outside a page": {`{` + aliases(60, `leaderboard(name: "b") { ...F }`) + `} fragment F on Leaderboard {` + aliases(8, "settings { ...G }") + `} fragment G on LeaderboardSettings {` + long + `: metadata }`, false},
		"introspection":         {`{ __schema { types {` + aliases(8, `fields { ...F }`) + `} } } fragment F on __Field {` + long + `: name }`, false},
	} {
		for _, transport := range servertest.Transports {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			refusal := s.Do(transport, c.query, nil)
			runtime.ReadMemStats(&after)
			assertError(t, ranking.LimitExceeded, "passes the limit of 16 MiB", refusal, name, transport)
			assert.Empty(t, refusal.Data)
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(24<<20), "%s: the rows that were read, and little more", name)
		}
		assertError(t, ranking.LimitExceeded, "16 MiB", s.As(servertest.Token(t, "kim", time.Hour)).Post(c.query, nil), name)
		if c.passes128MiB {
			assertError(t, ranking.LimitExceeded, "128 MiB", admin.Post(c.query, nil), name)
		}
	}
}

func TestAQueryIsJudgedByItsRealSize(t *testing.T) {
	t.Parallel()
	s, admin := startWithRows(t, vars{})
	assert.Equal(t, 45_000, strings.Count(s.Must(ofRows(aliases(45, "metadata")), nil), "{}"), "which would be 184 MB with full metadata")

	// The rows take 16,770,000 bytes or so, and the root's alias makes up the rest.
	padded := func(alias int) string {
		return `{` + strings.Repeat("r", alias) + `: leaderboard(name: "b") { entries(first: 1000) { nodes {` + strings.Repeat("a", 16_760) + `: rank } } } }`
	}
	spare := 16<<20 - len(s.Post(padded(1), nil).Body)
	require.Positive(t, spare)
	assert.Len(t, s.Post(padded(1+spare), nil).Body, 16<<20)
	assertError(t, ranking.LimitExceeded, "16 MiB", s.Post(padded(2+spare), nil))
	assert.Len(t, admin.Post(padded(2+spare), nil).Body, 16<<20+1)
}

func TestALargeAnswerIsWhole(t *testing.T) {
	t.Parallel()
	s, _ := startWithRows(t, fullMetadata)
	for _, transport := range servertest.Transports {
		var data struct {
			Leaderboard struct{ Entries struct{ Nodes []vars } }
		}
		s.Do(transport, ofRows(`playerId metadata player { playerId }`), nil).Decode(&data)
		require.Len(t, data.Leaderboard.Entries.Nodes, 1000)
		for i, row := range data.Leaderboard.Entries.Nodes {
			id := strconv.Itoa(999 - i)
			require.Equal(t, vars{"playerId": id, "metadata": fullMetadata, "player": vars{"playerId": id}}, row, transport)
		}
	}
}

func TestAMutationWhoseAnswerCouldPassTheLimitWritesNothing(t *testing.T) {
	t.Parallel()
	s, admin := startWithRows(t, nil)
	before := admin.everything()
	refusal := s.As(servertest.Token(t, "kim", time.Hour)).Post(`mutation { submitScore(input: {leaderboard: "b", playerId: "kim", score: 1}) {
		leaderboard { entries(first: 1000) { nodes {`+aliases(5, "metadata")+`} } } } }`, nil)
	assertError(t, ranking.LimitExceeded, "could pass the limit of 16 MiB", refusal)
	assert.Equal(t, before, admin.everything())
}

func TestASubscriptionWhoseMessagesCouldPassTheLimitDoesNotStart(t *testing.T) {
	t.Parallel()
	s, _ := startWithRows(t, fullMetadata)
	table := func(n int) string {
		return `subscription { entriesChanged(leaderboard: "b", first: 100) { nodes {` + aliases(n, "metadata") + `} } }`
	}
	for _, transport := range servertest.Streaming {
		assertError(t, ranking.LimitExceeded, "could pass the limit of 16 MiB", s.Do(transport, table(45), nil), transport)
		assert.Equal(t, 300, strings.Count(s.Do(transport, table(3), nil).JSON(), `{"a":"xxx`), transport)
	}
}

func TestValuesOutsidePagesAreLimitedWithoutAKey(t *testing.T) {
	t.Parallel()
	s, admin := startWithRows(t, nil)
	listing := func(n int) string { return `{ leaderboards(first: 1000) { nodes {` + aliases(n, "id") + `} } }` }
	s.Must(listing(98), nil)
	assertError(t, ranking.LimitExceeded, "101001 values outside pages of entries, and the limit without a key is 100,000", s.Post(listing(100), nil))
	admin.Must(listing(100), nil)
	s.Must(ofRows(aliases(200, "rank")), nil)
}

func TestErrorsAreCutButNoMutationsOwn(t *testing.T) {
	t.Parallel()
	_, admin := startWithRows(t, nil)
	inputs := make([]vars, 1000)
	for i := range inputs {
		inputs[i] = vars{"leaderboard": "b", "playerId": "kim", "score": 1}
	}
	response := admin.Post(`mutation($in: [SubmitScoreInput!]!) {
		`+strings.Repeat("a", 50_000)+`: submitScores(inputs: $in) { submission { leaderboard { entry(playerId: "") { rank } } } }
		last: banPlayer(leaderboard: "none", playerId: "kim") { changed }
	}`, vars{"in": inputs})
	assert.Less(t, len(response.Body), 500_000)
	require.Len(t, response.Errors, 7)
	assert.Equal(t, []any{"last"}, response.Errors[5].Path)
	assert.Contains(t, response.Errors[6].Message, "995 more errors are left out; the first: playerId: ")
	assert.Equal(t, ranking.InvalidInput, response.Errors[6].Extensions.Code)
}
