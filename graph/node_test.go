package graph_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

func idOf(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

func (a api) node(id, selection string) string {
	a.t.Helper()
	return a.Must(`query($id: ID!) { node(id: $id) { `+selection+` } }`, vars{"id": id})
}

const noNode = `{"node":null}`

func TestNodeFindsEveryKindOfObjectAgain(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true` + countryAndClan + ladder)
		a.submitIn("clan", "a/b:c=d", "kim=5")
		const table = `id __typename ... on Leaderboard { period { start } table { segment value division number } entries { nodes { playerId } } }`
		for _, c := range []struct{ board, path, selection string }{
			{`name: "b"`, `HERE`, table},
			{`name: "b", periodsAgo: 1`, `HERE`, table},
			{`name: "b"`, `x: segment(name: "clan", of: "kim") { HERE }`, table},
			{`name: "b"`, `x: segment(name: "country", value: "empty") { HERE }`, table},
			{`name: "b"`, `x: teams(segment: "clan") { HERE }`, table},
			{`name: "b"`, `x: league(playerId: "kim") { x: table { HERE } }`, table},
			{`name: "b"`, `x: settings { HERE }`, `id __typename ... on LeaderboardSettings { keepRuns }`},
			{`name: "b"`, `x: entry(playerId: "kim") { x: player { HERE } }`, `id __typename ... on Player { playerId }`},
			{`name: "b"`, `x: runs { x: nodes { HERE } }`, `id __typename ... on Run { score status player { playerId } }`},
		} {
			answer := a.Must(`{ leaderboard(`+c.board+`) { `+strings.Replace(c.path, "HERE", c.selection, 1)+` } }`, nil)
			_, rest, _ := strings.Cut(answer, `{"id":"`)
			id, _, _ := strings.Cut(rest, `"`)
			found := strings.TrimSuffix(strings.TrimPrefix(a.node(id, c.selection), `{"node":`), "}")
			assert.Contains(t, found, id, c.path)
			assert.Contains(t, answer, found, c.path)
		}
	})
}

func TestNodeIsNullForWhatIsGoneOrNeverWas(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true` + countryAndClan + ladder)
		a.createNamed("plain", ``)
		run := a.text(submit(`playerId: "kim", score: 1`, `run { id }`), "submitScore.run.id")
		const now, past = "Leaderboard:1262304000000000:b", "Leaderboard:-1893456000000000:b"
		for _, text := range []string{now, past, now + "/#2.1", "Leaderboard::plain"} {
			assert.NotEqual(t, noNode, a.node(idOf(text), "id"), text)
		}
		for _, text := range []string{
			"", "Leaderboard:", "Leaderboard::b", "Leaderboard:0:plain", "Leaderboard::plain/clan", "Leaderboard:1262304000000001:b", "Leaderboard:+1262304000000000:b",
			"Leaderboard:4417977600000000:b", "Leaderboard:9223372036854775807:b", "Leaderboard:-9223372036854775808:b", now + "/", now + "/country", now + "/clan=",
			now + "/none=x", now + "/clan=\n", now + "/#2.2", now + "/#2.01", now + "/#3.1", now + "/#0.1", now + "/#2.-1", "LeaderboardSettings:", "LeaderboardSettings:none",
			"Player:", "Player:\x00", "Run:" + strings.Repeat("5", 26) + ":b", "Run:" + strings.Repeat("5", 26) + ":plain", "Run:1:b", "LeaderboardEdge:b",
		} {
			assert.Equal(t, noNode, a.node(idOf(text), "id"), "%q", text)
		}
		assert.Equal(t, noNode, a.node(idOf(now)+"\n", "id"))
		assert.Equal(t, noNode, a.node(strings.Repeat("é", 9999), "id"))

		a.Must(`mutation { updateLeaderboard(name: "b", input: {keep: 0}) { id } erasePlayer(playerId: "kim") { entriesRemoved } }`, nil)
		assert.Equal(t, noNode, a.node(idOf(past), "id"))
		assert.Equal(t, noNode, a.node(run, "id"))
		a.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
		assert.Equal(t, noNode, a.node(idOf(now), "id"))
	})
}

func TestNodeShowsOthersOnlyTheRunsThatTheListShowsThem(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	run := s.addResults()("COUNTED_ID", "public")
	const zoe, reason = `leaderboard: "public", playerId: "zoe"`, `... on Run { reason }`
	judging := func(status string) string {
		return fmt.Sprintf(`judgeRun(leaderboard: "public", runId: %q, status: %s, reason: "why")`, run, status)
	}
	for _, step := range []struct {
		mutation string
		isPublic bool
	}{
		{judging("VOID"), false}, {judging("COUNTED"), true}, {`banPlayer(` + zoe + `)`, false}, {`unbanPlayer(` + zoe + `)`, true},
		{`setScore(input: {` + zoe + `, score: 3})`, false}, {`submitScore(input: {` + zoe + `, score: 4})`, false},
	} {
		s.admin.Must(`mutation { `+step.mutation+` { __typename } }`, nil)
		for _, other := range []api{s.anonymous, s.kim, s.confined(auth.Admin, "zz")} {
			assert.Equal(t, map[bool]string{true: `{"node":{"reason":null}}`, false: noNode}[step.isPublic], other.node(run, reason), step.mutation)
		}
		assert.JSONEq(t, `{"node": {"reason": "why"}}`, s.confined(auth.Moderator, "pu").node(run, reason))
	}
}

func TestSearchesOfManyBoardsCountTowardsTheLimit(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	var fields strings.Builder
	for i := range 11 {
		fmt.Fprintf(&fields, `x%d: leaderboards(first: 1, playerId: "kim") { nodes { id } } `, i)
	}
	assertError(t, ranking.LimitExceeded, "11000 leaderboards", s.kim.Post("{"+fields.String()+"}", nil))
}
