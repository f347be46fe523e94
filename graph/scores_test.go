package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestOrderOfScoresSentSinglyAndInOneList(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		for _, c := range []struct{ settings, scores, want string }{
			{``, "m=500 z=500 a=500", "1:m 2:z 3:a"},
			{`encoding: COMPOSITE`, "m=500 z=500 a=500", "1:m 2:z 3:a"},
			{``, "a=10000000 b=10000000", "1:a 2:b"},
			{``, "a=70 b=70 a=70", "1:a 2:b"},
			{``, "a=90 b=60 a=40", "1:a 2:b"},
			{`aggregation: SUM`, "a=30 b=30 a=0", "1:a 2:b"},
			{`aggregation: LATEST`, "b=2 a=8 a=0", "1:b 2:a"},
			{`order: ASC, ranks: SHARED`, "a=41 b=41 c=39", "1:c 2:a 2:b"},
			{`ranks: DENSE`, "a=5 b=5 c=4", "1:a 1:b 2:c"},
		} {
			for _, lists := range [][]string{{c.scores}, strings.Fields(c.scores)} {
				a.create(c.settings)
				for _, list := range lists {
					a.submit(list)
				}
				assert.Equal(t, c.want, a.page(`entries`).String(), "%s %q", c.settings, lists)
				a.expect(`mutation { deleteLeaderboard(name: "b") }`, `{"deleteLeaderboard": true}`)
			}
		}
	})
}

func submit(input, selection string) string {
	return `mutation { submitScore(input: {leaderboard: "b", ` + input + `}) { ` + selection + ` } }`
}

func TestSubmissionShowsEveryField(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`encoding: COMPOSITE`)
		a.submit("zoe=90 kim=1 abe=2 lee=3")
		a.expect(submit(`playerId: "kim", score: 83, achievedAt: "2020-01-01T02:00:00+02:00", metadata: {car: "red"}`, `
			changed replayed previousRank leaderboard { name totalCount entries(first: 1) { nodes { playerId } } }
			entry { playerId player { playerId name } rank score scoreText storedScore tiebreakers achievedAt topPercent metadata }`),
			`{"submitScore": {"changed": true, "replayed": false, "previousRank": 4,
				"leaderboard": {"name": "b", "totalCount": 4, "entries": {"nodes": [{"playerId": "zoe"}]}},
				"entry": {"playerId": "kim", "player": {"playerId": "kim", "name": null}, "rank": 2, "score": 83, "scoreText": "83",
					"storedScore": "838422163199", "tiebreakers": [], "achievedAt": "2020-01-01T00:00:00Z", "topPercent": 50, "metadata": {"car": "red"}}}}`)
		version := a.text(submit(`playerId: "new", score: 1`, `version`), "submitScore.version")
		a.expectOfBoard(`version entries { version }`, fmt.Sprintf(`{"version": %s, "entries": {"version": %[1]s}}`, version))
	})
}

func TestEachScoreOfAListFailsByItself(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`maxScore: 100`)
		a.expect(`mutation { submitScores(inputs: [
			{leaderboard: "b", playerId: "a", score: 1, idempotencyKey: ""}
			{leaderboard: "b", playerId: "b", score: 2}
			{leaderboard: "gone", playerId: "c", score: 3}
			{leaderboard: "b", playerId: "d", score: 101}
			{leaderboard: "b", playerId: "e", score: 5, tiebreakers: null, metadata: null, achievedAt: null, periodAt: null, idempotencyKey: null}
		]) { submission { entry { playerId } } error { code } } none: submitScores(inputs: []) { error { code } } }`, `{"submitScores": [
			{"submission": null, "error": {"code": "INVALID_INPUT"}},
			{"submission": {"entry": {"playerId": "b"}}, "error": null},
			{"submission": null, "error": {"code": "NOT_FOUND"}},
			{"submission": null, "error": {"code": "SCORE_OUT_OF_RANGE"}},
			{"submission": {"entry": {"playerId": "e"}}, "error": null}
		], "none": []}`)
	})
}

func TestSetScoreKeepsWhatIsLeftOut(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`tiebreakers: [{name: "laps"}], maxScore: 100`)
		a.Must(submit(`playerId: "kim", score: 100, tiebreakers: [1], metadata: {a: 1}, achievedAt: "2020-01-01T00:00:00.1234567Z"`, `changed`), nil)
		a.expect(submit(`playerId: "kim", score: 50, tiebreakers: [9]`, `changed entry { score tiebreakers }`),
			`{"submitScore": {"changed": false, "entry": {"score": 100, "tiebreakers": [1]}}}`)
		for _, c := range []struct{ input, want string }{
			{`score: 500`, `"score": 500, "tiebreakers": [1], "metadata": {"a": 1}, "achievedAt": "2020-01-01T00:00:00.123456Z"`},
			{`score: 7, tiebreakers: [2], metadata: {b: 2}, achievedAt: "2021-01-01T00:00:00Z"`,
				`"score": 7, "tiebreakers": [2], "metadata": {"b": 2}, "achievedAt": "2021-01-01T00:00:00Z"`},
			{`score: 7, metadata: null`, `"score": 7, "tiebreakers": [2], "metadata": null, "achievedAt": "2021-01-01T00:00:00Z"`},
		} {
			a.expect(`mutation { setScore(input: {leaderboard: "b", playerId: "kim", `+c.input+`}) { entry { score tiebreakers metadata achievedAt } } }`,
				`{"setScore": {"entry": {`+c.want+`}}}`)
		}
	})
}

func TestModeration(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(``)
		a.submit("kim=5 zoe=5 abe=5")
		moderate := func(action, arguments string, changed bool, total int) {
			t.Helper()
			a.expect(`mutation { done: `+action+`(leaderboard: "b", `+arguments+`) { changed leaderboard { totalCount } } }`,
				fmt.Sprintf(`{"done": {"changed": %t, "leaderboard": {"totalCount": %d}}}`, changed, total))
		}
		moderate("banPlayer", `playerId: "kim", reason: "cheat"`, true, 2)
		moderate("banPlayer", `playerId: "zoe"`, true, 1)
		assertError(t, ranking.PlayerBanned, "playerId", a.Post(submit(`playerId: "kim", score: 9`, `changed`), nil))
		a.expectOfBoard(`bans(first: 1) { reason } next: bans(first: null, after: "kim") { reason player { playerId } }`,
			`{"bans": [{"reason": "cheat"}], "next": [{"reason": null, "player": {"playerId": "zoe"}}]}`)

		moderate("unbanPlayer", `playerId: "kim"`, true, 2)
		moderate("unbanPlayer", `playerId: "kim"`, false, 2)
		assert.Equal(t, "1:kim 2:abe", a.page(`entries`).String())

		at := a.text(ofBoard(`entry(playerId: "abe") { achievedAt }`), "leaderboard.entry.achievedAt")
		moderate("removeEntry", `playerId: "abe", ifAchievedAt: "2020-01-01T00:00:00Z"`, false, 2)
		moderate("removeEntry", fmt.Sprintf(`playerId: "abe", ifAchievedAt: %q`, at), true, 1)

		a.expect(`mutation { erasePlayer(playerId: "kim") { entriesRemoved } }`, `{"erasePlayer": {"entriesRemoved": 1}}`)
		a.submit("lee=1")
		a.expect(`mutation { resetLeaderboard(name: "b") { totalCount bans { player { playerId } } } }`,
			`{"resetLeaderboard": {"totalCount": 0, "bans": [{"player": {"playerId": "zoe"}}]}}`)
	})
}

func TestUpdatePlayerTellsNullFromOmitted(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		const update = `mutation($name: String, $metadata: JSON) { updatePlayer(playerId: "kim", name: $name, metadata: $metadata) { name metadata } }`
		const inList = `mutation($name: String, $metadata: JSON) { updatePlayers(inputs: [{playerId: "zoe", name: $name, metadata: $metadata}]) { name metadata } }`
		for _, c := range []struct {
			given vars
			want  string
		}{
			{vars{"name": "Kim", "metadata": vars{"a": 1}}, `{"name": "Kim", "metadata": {"a": 1}}`},
			{vars{}, `{"name": "Kim", "metadata": {"a": 1}}`},
			{vars{"name": nil}, `{"name": null, "metadata": {"a": 1}}`},
			{vars{"name": "K", "metadata": nil}, `{"name": "K", "metadata": null}`},
		} {
			assertData(t, `{"updatePlayer":`+c.want+`}`, a.Do(servertest.WS, update, c.given))
			a.expect(`{ player(playerId: "kim") { name metadata } }`, `{"player":`+c.want+`}`)
			assertData(t, `{"updatePlayers": [`+c.want+`]}`, a.Post(inList, c.given))
			c.given["playerId"] = "abe"
			assertData(t, `{"updatePlayers": [`+c.want+`]}`, a.Post(updatingPlayers, vars{"in": []vars{c.given}}))
		}
	})
}

const updatingPlayers = `mutation($in: [PlayerInput!]!) { updatePlayers(inputs: $in) { name metadata } }`

func TestUpdatePlayersTakesUpToAThousand(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t, "--redis-url", redistest.Start(t).URL()).Client)
	inputs, want := make([]vars, 1001), make([]string, 1001)
	for i := range inputs {
		inputs[i], want[i] = vars{"playerId": i, "name": fmt.Sprint("P", i)}, fmt.Sprintf(`{"name": "P%d", "metadata": null}`, i)
	}
	assertError(t, ranking.LimitExceeded, "1001 items", a.Post(updatingPlayers, vars{"in": inputs}))
	lists := ""
	for i := range 11 {
		lists += fmt.Sprintf(`l%d: updatePlayers(inputs: $in) { id } `, i)
	}
	assertError(t, ranking.LimitExceeded, "profiles", a.Post(`mutation($in: [PlayerInput!]!) { `+lists+` }`, vars{"in": inputs[:1000]}))
	a.expect(`{ player(playerId: 0) { name } }`, `{"player": {"name": null}}`)
	for _, count := range []int{0, 1000} {
		assertData(t, `{"updatePlayers": [`+strings.Join(want[:count], ",")+`]}`, a.Post(updatingPlayers, vars{"in": inputs[:count]}))
	}
}
