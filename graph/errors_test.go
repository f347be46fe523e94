package graph_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func creating(input string) string {
	return `mutation { createLeaderboard(input: {` + input + `}) { name } }`
}

func updating(input string) string {
	return `mutation { updateLeaderboard(name: "b", input: {title: "new", ` + input + `}) { name } }`
}

func watching(field, arguments string) string {
	return `subscription { ` + field + `(leaderboard: "b", ` + arguments + `) { version } }`
}

func quoted(bytes int) string { return `"` + strings.Repeat("x", bytes) + `"` }

// badInput holds, for each code, operations with a text that their message must have.
var badInput = map[ranking.Code][]struct{ operation, mention string }{
	ranking.InvalidInput: {
		{`{ leaderboard(`, "Expected Name"},
		{`{ leaderboard(name: "b", at: "2020-01-01T00:00:00Z", periodsAgo: 0) { name } }`, "periodsAgo"},
		{`{ leaderboard(name: "b", periodsAgo: -1) { name } }`, "periodsAgo"},
		{`{ leaderboard(name: "b", at: "yesterday") { name } }`, "at:"},
		{`{ leaderboards(after: "b") { nodes { name } } }`, "after"},
		{`{ player(playerId: "") { name } }`, "playerId"},
		{ofBoard(`entries(offset: -1) { totalCount }`), "offset"},
		{ofBoard(`around(playerId: "kim", size: 0) { totalCount }`), "size"},
		{ofBoard(`among(playerIds: ["a\u0000"]) { totalCount }`), "playerIds"},
		{ofBoard(`rankOf(score: 1, tiebreakers: [1])`), "tiebreakers"},

		{submit(`playerId: "y\ud83d", score: 2`, `changed`), "ud83d"},
		{submit(`playerId: "", score: 2`, `changed`), "playerId"},
		{submit(`playerId: `+quoted(129)+`, score: 2`, `changed`), "playerId"},
		{submit(`playerId: "kim", score: "NaN"`, `changed`), "score"},
		{submit(`playerId: "kim", score: 2.5`, `changed`), "score"},
		{submit(`playerId: "kim", score: 2, tiebreakers: [1]`, `changed`), "tiebreakers"},
		{submit(`playerId: "kim", score: 2, metadata: "{}"`, `changed`), "metadata"},
		{submit(`playerId: "kim", score: 2, achievedAt: "1999-01-01T00:00:00Z"`, `changed`), "achievedAt"},
		{submit(`playerId: "kim", score: 2, achievedAt: "2999-01-01T00:00:00Z"`, `changed`), "achievedAt"},
		{submit(`playerId: "kim", score: 2, idempotencyKey: ""`, `changed`), "idempotencyKey"},
		{submit(`playerId: "kim", score: 2`, `leaderboard { entries(first: -1) { totalCount } }`), "first"},
		{`mutation { submitScores(inputs: [{leaderboard: "b", playerId: "kim", score: 2}, {leaderboard: "b", playerId: "kim", score: "x"}]) {
			error { code } } }`, "inputs[1].score"},

		{submit(`playerId: "kim", score: 5e-324`, `changed`), "score"},
		{updating(`format: null`), "format"},
		{updating(`rounding: null`), "rounding"},
		{`mutation { updatePlayers(inputs: [{playerId: "kim", name: "Kim"}, {playerId: ""}]) { id } }`, "inputs[1]: playerId"},
		{`mutation { updatePlayers(inputs: [{playerId: "kim", name: "Kim"}, {playerId: "zoe", metadata: 1}]) { id } }`, "inputs[1].metadata"},

		{creating(`name: "a b"`), "name"},
		{creating(`name: "c", decimals: 10`), "decimals"},
		{creating(`name: "c", encoding: COMPOSITE, order: ASC`), "order"},
		{creating(`name: "c", schedule: {unit: DAY, length: 0}`), "schedule.length"},
		{creating(`name: "c", schedule: {unit: DAY, timeZone: ""}`), "schedule.timeZone"},
		{creating(`name: "c", schedule: {unit: DAY, timeZone: "Mars/Olympus"}`), "schedule.timeZone"},
		{updating(`visibility: null`), "visibility"},
		{updating(`playersCanSubmit: null`), "playersCanSubmit"},
		{updating(`minScore: 101`), "minScore"},

		{watching("rankChanged", `top: 0`), "top"},
		{watching("rankChanged", `after: -1`), "after"},
		{watching("playerRankChanged", `playerId: "kim", throttleMs: -1`), "throttleMs"},
		{watching("entriesChanged", `first: 0`), "first"},
		{watching("entriesChanged", `around: "kim", playerIds: []`), "around"},
		{`subscription { rankChanged(leaderboard: "b") @skip(if: true) { kind } }`, "one field"},
		{`subscription { a: rankChanged(leaderboard: "b") { kind } b: rankChanged(leaderboard: "b") { kind } }`, "one "},
	},
	ranking.ScoreOutOfRange: {{submit(`playerId: "kim", score: 101`, `changed`), "score"}},
	ranking.AlreadyExists:   {{creating(`name: "b"`), "name"}},
	ranking.NotFound:        {{`mutation { resetLeaderboard(name: "gone") { name } }`, "gone"}},
	ranking.LimitExceeded: {
		{submit(`playerId: "kim", score: 2, idempotencyKey: `+quoted(129), `changed`), "128"},
		{submit(`playerId: "kim", score: 2, metadata: {a: `+quoted(4090)+`}`, `changed`), "4 KiB"},
		{submit(`playerId: "kim", score: 2`, `leaderboard { entries(first: 1001) { totalCount } }`), "1,000"},
		{submit(`playerId: "kim", score: 2`, strings.Repeat("changed ", 2000)), "2,000"},
		{submit(`playerId: "kim", score: 2`, `changed`) + strings.Repeat(" ", 64<<10), "64 KiB"},
		{`mutation { updatePlayer(playerId: "kim", name: ` + quoted(129) + `) { name } }`, "128"},
		{`mutation { updatePlayers(inputs: [{playerId: "kim", name: "Kim"}, {playerId: "zoe", name: ` + quoted(129) + `}]) { id } }`, "inputs[1]: name"},
	},
}

func TestBadInputNamesItsFieldAndWritesNothing(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`maxScore: 100`)
		a.submit("kim=1")
		before := a.everything()
		for code, cases := range badInput {
			for _, c := range cases {
				for _, transport := range transportsOf(c.operation) {
					assertError(t, code, c.mention, a.Do(transport, c.operation, nil), "%s %.200s", transport, c.operation)
				}
			}
		}
		assert.Equal(t, before, a.everything())
	})
}

func TestAnErrorAfterAWriteSaysThatItWasApplied(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	a.create(``)
	assertError(t, ranking.InvalidInput, "mutation itself was applied",
		a.Post(submit(`playerId: "kim", score: 1`, `leaderboard { entries(after: "x") { totalCount } }`), nil))
	a.expectOfBoard(`totalCount`, `{"totalCount": 1}`)
	refused := a.Post(creating(`name: "c", schedule: {unit: DAY, length: 0}`), nil)
	assert.Equal(t, "schedule.length: must be at least 1", refused.Errors[0].Message)
}

func TestDeferredFieldsComeInTheOneAnswer(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	a.create(``)
	a.expect(ofBoard(`... @defer { name } ...Count @defer(label: "c")`)+` fragment Count on Leaderboard { count }`,
		`{"leaderboard": {"name": "b", "count": 0}}`)
}

func TestPersistedQueries(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	const query = `{ __typename }`
	send := func(text string) servertest.Response {
		persisted := vars{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(query)))}
		body, err := json.Marshal(vars{"query": text, "extensions": vars{"persistedQuery": persisted}})
		require.NoError(t, err)
		return s.Fetch(s.NewRequest(http.MethodPost, "/graphql", strings.NewReader(string(body))))
	}
	assertError(t, "PERSISTED_QUERY_NOT_FOUND", "PersistedQueryNotFound", send(""))
	assertError(t, ranking.InvalidInput, "hash", send(`{ a: __typename }`))
	assertData(t, `{"__typename": "Query"}`, send(query))
	assertData(t, `{"__typename": "Query"}`, send(""))
}
