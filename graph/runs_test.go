package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/ranking"
)

func propose(input, selection string) string {
	return `mutation { proposeScore(input: {leaderboard: "b", ` + input + `}) { ` + selection + ` } }`
}

// run submits a score and returns its run's id.
func (a api) run(player string, score int) string {
	a.t.Helper()
	return a.text(submit(fmt.Sprintf(`playerId: %q, score: %d`, player, score), `run { id }`), "submitScore.run.id")
}

// proposal is run for a score that waits.
func (a api) proposal(player string, score int) string {
	a.t.Helper()
	return a.text(propose(fmt.Sprintf(`playerId: %q, score: %d`, player, score), `id`), "proposeScore.id")
}

// judge takes a status, and after it any other arguments.
func (a api) judge(run, status string) {
	a.t.Helper()
	a.Must(`mutation { judgeRun(leaderboard: "b", runId: "`+run+`", status: `+status+`) { id } }`, nil)
}

// runs gives the board's runs with those arguments as "30 VOID cheat, 10 COUNTED".
func (a api) runs(arguments string) string {
	a.t.Helper()
	var data struct {
		Leaderboard struct {
			Runs struct {
				Nodes []struct{ ScoreText, Status, Reason string }
			}
		}
	}
	a.Post(ofBoard(`runs(`+arguments+`) { nodes { scoreText status reason } }`), nil).Decode(&data)
	var rows []string
	for _, run := range data.Leaderboard.Runs.Nodes {
		rows = append(rows, strings.TrimSpace(run.ScoreText+" "+run.Status+" "+run.Reason))
	}
	return strings.Join(rows, ", ")
}

func TestVoidingARunBringsBackTheEarlierBestWithItsTime(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		a.createNamed("latest", `source: "b", aggregation: LATEST`)
		a.createNamed("scheduled", `source: "b"`+century)
		a.submit("ant=70 bee=70")
		tables := ofBoard(`...Rows followers { ...Rows }`) + `fragment Rows on Leaderboard { entries { nodes { playerId score achievedAt } } }`
		before := a.Must(tables, nil)
		assert.Regexp(t, `^([^\]]*"ant","score":70[^\]]*"bee","score":70[^\]]*\]){3}`, before)
		cheated := a.run("ant", 999)
		assert.Equal(t, 3, strings.Count(a.Must(tables, nil), `"score":999`))
		a.judge(cheated, "VOID")
		assert.Equal(t, before, a.Must(tables, nil))
	})
}

func TestJudgingARunTwiceChangesASumOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true, aggregation: SUM`)
		a.run("ant", 5)
		seven := a.run("ant", 7)
		a.run("ant", 9)
		for _, step := range []struct{ status, sum string }{{"VOID", "14"}, {"VOID", "14"}, {"COUNTED", "21"}} {
			a.judge(seven, step.status)
			a.expectOfBoard(`entry(playerId: "ant") { score }`, `{"entry": {"score": `+step.sum+`}}`)
		}
	})
}

func TestACountedProposalKeepsItsPlaceInATie(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		proposal := a.proposal("ant", 80)
		a.submit("bee=80")
		assert.Equal(t, "1:bee", a.page(`entries`).String())
		a.judge(proposal, "COUNTED")
		assert.Equal(t, "1:ant 2:bee", a.page(`entries`).String())
	})
}

func TestSetScoreIsAFreshStart(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		a.run("ant", 10)
		thirty := a.run("ant", 30)
		a.expect(`mutation { setScore(input: {leaderboard: "b", playerId: "ant", score: 20}) { run { id } } }`, `{"setScore": {"run": null}}`)
		a.judge(thirty, "VOID")
		a.expectOfBoard(`entry(playerId: "ant") { score }`, `{"entry": {"score": 20}}`)
	})
}

func TestARunIsTheScoreAsItWasSent(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`aggregation: SUM, decimals: 2, tiebreakers: [{name: "t"}]`)
		a.expect(submit(`playerId: "kim", score: 1, tiebreakers: [1]`, `run { id }`), `{"submitScore": {"run": null}}`)
		a.Must(updating(`keepRuns: true`), nil)
		a.Must(`mutation { updatePlayer(playerId: "kim", name: "Kim") { id } }`, nil)
		const (
			score  = `playerId: "kim", score: 2.5, tiebreakers: [-3], achievedAt: "2020-01-01T00:00:00Z", metadata: {car: "red"}, idempotencyKey: "k"`
			fields = `{ playerId player { name } score scoreText tiebreakers achievedAt metadata status reason }`
			sent   = `{"playerId": "kim", "player": {"name": "Kim"}, "score": 2.5, "scoreText": "2.50", "tiebreakers": [-3],
				"achievedAt": "2020-01-01T00:00:00Z", "metadata": {"car": "red"}, `
		)
		a.expect(submit(score, `entry { score } run `+fields), `{"submitScore": {"entry": {"score": 3.5}, "run": `+sent+`"status": "COUNTED", "reason": null}}}`)

		const voided = sent + `"status": "VOID", "reason": "cut a corner"}`
		id := a.text(submit(score, `run { id }`), "submitScore.run.id")
		a.expect(`mutation { judgeRun(leaderboard: "b", runId: "`+id+`", status: VOID, reason: "cut a corner") `+fields+` }`, `{"judgeRun": `+voided+`}`)
		a.expect(submit(score, `replayed run `+fields), `{"submitScore": {"replayed": true, "run": `+voided+`}}`)
		a.expectOfBoard(`entry(playerId: "kim") { score } runs { nodes `+fields+` }`, `{"entry": {"score": 1}, "runs": {"nodes": [`+voided+`]}}`)
	})
}

func TestRunsArePagedFromTheLastToArrive(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		a.submit(players(21, descending))
		first := a.text(ofBoard(`runs { pageInfo { endCursor hasNextPage } }`), "leaderboard.runs.pageInfo.endCursor")
		a.submit("late=1")
		a.expectOfBoard(`runs(after: "`+first+`") { edges { node { playerId } } pageInfo { hasNextPage hasPreviousPage } }`,
			`{"runs": {"edges": [{"node": {"playerId": "p1"}}], "pageInfo": {"hasNextPage": false, "hasPreviousPage": true}}}`)
		a.expectOfBoard(`runs(playerId: "p2") { edges { cursor } }`, `{"runs": {"edges": [{"cursor": "`+first+`"}]}}`)
		a.expectOfBoard(`runs(first: 0) { nodes { id } pageInfo { hasNextPage endCursor } }`,
			`{"runs": {"nodes": [], "pageInfo": {"hasNextPage": true, "endCursor": null}}}`)
		assert.Equal(t, "1 COUNTED, 4979 COUNTED", a.runs(`first: 2, playerId: null, status: null, after: null`))
		assert.Equal(t, 20, strings.Count(a.runs(`first: null`), "COUNTED"))
	})
}

func TestEveryRunUsesAnAttemptButAReplay(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		expectLeft := func(want string) {
			t.Helper()
			a.expectOfBoard(`runsLeft(playerId: "kim")`, `{"runsLeft": `+want+`}`)
		}
		expectLeft("null")
		a.Must(updating(`maxRuns: 3`), nil)
		expectLeft("3")
		a.judge(a.run("kim", 1), "VOID")
		a.proposal("kim", 2)
		for range 2 {
			a.Must(submit(`playerId: "kim", score: 3, idempotencyKey: "k"`, `changed`), nil)
			expectLeft("0")
		}
		for _, write := range []string{submit(`playerId: "kim", score: 4`, `changed`), propose(`playerId: "kim", score: 4`, `id`)} {
			assertError(t, ranking.NoRunsLeft, "playerId: has made the 3 runs", a.Post(write, nil))
		}
		a.expect(`mutation { submitScores(inputs: [{leaderboard: "b", playerId: "kim", score: 4}]) { error { code } } }`,
			`{"submitScores": [{"error": {"code": "NO_RUNS_LEFT"}}]}`)
		a.Must(updating(`maxRuns: 2`), nil)
		expectLeft("0")
		a.Must(`mutation { resetLeaderboard(name: "b") { name } }`, nil)
		expectLeft("2")
	})
}

func TestAKeyIsForOneSubmissionOrOneProposal(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		const proposed, submitted = `playerId: "kim", score: 1, idempotencyKey: "p"`, `playerId: "kim", score: 2, idempotencyKey: "s"`
		assert.Equal(t, a.Must(propose(proposed, `id`), nil), a.Must(propose(proposed, `id`), nil))
		a.Must(submit(submitted, `changed`), nil)
		for _, write := range []string{submit(proposed, `changed`), propose(submitted, `id`)} {
			assertError(t, ranking.IdempotencyConflict, "once to submit and once to propose", a.Post(write, nil))
		}
		assert.Equal(t, "2 COUNTED, 1 PENDING", a.runs(`playerId: "kim"`))
	})
}
