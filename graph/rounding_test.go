package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestScoresAreRoundedAndShownAsTheBoardSays(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`aggregation: LATEST, decimals: 2`)
		rows := a.watch(`entriesChanged(leaderboard: "b", first: 1, playerIds: ["kim"], throttleMs: 0) { nodes { display } }`)
		rows(`{"nodes": []}`)
		a.submit("kim=3598")
		rows(`{"nodes": [{"display": "3598.00"}]}`)
		a.expect(`mutation { updateLeaderboard(name: "b", input: {format: DURATION}) { settings { format rounding } entry(playerId: "kim") { score display } } }`,
			`{"updateLeaderboard": {"settings": {"format": "DURATION", "rounding": "NONE"}, "entry": {"score": 3598, "display": "59:58.00"}}}`)
		rows(`{"nodes": [{"display": "59:58.00"}]}`)

		for rounding, cases := range map[string]map[string]string{
			"NEAREST": {"0.30000000000000004": "0.3 0.30", "2.675": "2.68 2.68", "-0.005": "-0.01 -0.01"},
			"UP":      {"9.581": "9.59 9.59", "9.580": "9.58 9.58", "5e-324": "0.01 0.01"},
			"DOWN":    {"-0.6666666666666666666666666667": "-0.66 -0.66"},
		} {
			a.Must(updating(`rounding: `+rounding), nil)
			a.expectOfBoard(`settings { format rounding }`, `{"settings": {"format": "DURATION", "rounding": "`+rounding+`"}}`)
			for name, spell := range spellings {
				for sent, want := range cases {
					answer := a.Post(spell(name, sent))
					assert.Equal(t, want, textAt(answer, "submitScore.entry.score")+" "+textAt(answer, "submitScore.entry.scoreText"), name)
				}
			}
		}

		a.Must(updating(`format: NUMBER, rounding: NONE`), nil)
		rows(`{"nodes": [{"display": "3598.00"}]}`)
		a.expect(`mutation { submitScores(inputs: [
			{leaderboard: "b", playerId: "zoe", score: 0.6666666666666666666666666667}, {leaderboard: "b", playerId: "zoe", score: 1}
		]) { error { code } } }`, `{"submitScores": [{"error": {"code": "INVALID_INPUT"}}, {"error": null}]}`)
	})
}

func TestAReadGoesByTheRoundingAndFormatThatAnotherServerSet(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL()
	a, other := newAPI(t, servertest.Start(t, "--redis-url", url).Client), newAPI(t, servertest.Start(t, "--redis-url", url).Client)
	a.create(`tiebreakers: [{name: "seconds", order: ASC, decimals: 1}]`)
	a.Must(submit(`playerId: "ant", score: 5, tiebreakers: [80.5]`, `changed`), nil)
	a.Must(submit(`playerId: "bee", score: 5, tiebreakers: [80.4]`, `changed`), nil)
	const rankOf = `rankOf(score: 4.5, tiebreakers: [80.41])`
	assertError(t, ranking.InvalidInput, "score", a.Post(ofBoard(rankOf), nil))
	for rounding, rank := range map[string]int{"NEAREST": 2, "UP": 3, "DOWN": 3} {
		other.Must(updating(`rounding: `+rounding), nil)
		a.expectOfBoard(rankOf, fmt.Sprintf(`{"rankOf": %d}`, rank))
	}
	other.Must(updating(`format: DURATION`), nil)
	a.expectOfBoard(`entries { nodes { playerId display tiebreakers } } settings { tiebreakers { decimals } }`, `{"entries": {"nodes": [
		{"playerId": "bee", "display": "0:05", "tiebreakers": [80.4]}, {"playerId": "ant", "display": "0:05", "tiebreakers": [80.5]}
	]}, "settings": {"tiebreakers": [{"decimals": 1}]}}`)
}

func TestACompositeBoardAnswersAlikeWithAFormatAndARounding(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t, "--redis-url", redistest.Start(t).URL()).Client)
	var answers [2][]string
	for i, settings := range []string{``, `, format: DURATION, rounding: UP`} {
		a.create(`encoding: COMPOSITE, redisKey: "shared", closesAt: "2999-01-01T00:00:00Z"` + settings)
		a.submit("kim=5")
		for _, operation := range []string{
			ofBoard(`finalAt followers { name } table { value } runsLeft(playerId: "kim") entry(playerId: "kim") { rank tier { name } }`),
			ofBoard(`league(playerId: "kim") { number } rewards(playerId: "kim") { claimedAt }`),
			ofBoard(`runs { nodes { id } }`), ofBoard(`segment(name: "clan", of: "kim") { id }`), ofBoard(`teams(segment: "clan") { id }`),
			settingSegments("kim", ``), updating(`keepRuns: true`), creating(`name: "c", source: "b"`),
			`mutation { setDivision(leaderboard: "b", playerId: "kim", division: "gold") { name } }`,
			`mutation { claimReward(leaderboard: "b", playerId: "kim", idempotencyKey: "k") { granted } }`,
			`mutation { judgeRun(leaderboard: "b", runId: "1", status: VOID) { id } }`,
			`subscription { entriesChanged(leaderboard: "b", table: {leagueOf: "kim"}) { totalCount } }`,
			`subscription { playerRankChanged(leaderboard: "b", playerId: "kim") { entry { rank } } }`,
			`mutation { deleteLeaderboard(name: "b") }`,
		} {
			answer := a.Do(servertest.WS, operation, nil)
			assert.NotEqual(t, ranking.Internal, answer.Code(), operation)
			answers[i] = append(answers[i], fmt.Sprint(string(answer.Data), answer.Errors))
		}
	}
	assert.Equal(t, answers[0], answers[1])
}

func TestAlreadyExistsNamesTheSettingsThatDiffer(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	const rest = `metadata: {a: 1, b: 2}, tiebreakers: [{name: "laps"}]`
	a.create(`title: "Cup", rounding: UP, ` + rest)
	a.create(`title: "Cup", rounding: UP, format: NUMBER, metadata: {b: 2, a: 1}, tiebreakers: [{name: "laps", decimals: 0}]`)
	for settings, want := range map[string]string{
		`title: "Cup", ` + rest:                                                                    "rounding",
		`rounding: UP, format: DURATION, ` + rest:                                                  "format, title",
		`title: "Cup", rounding: DOWN, order: ASC, ` + rest:                                        "order, rounding",
		`title: "Cup", rounding: UP, metadata: {a: 1}, tiebreakers: [{name: "laps", decimals: 1}]`: "metadata, tiebreakers",
	} {
		refusal := a.Post(creating(`name: "b", `+settings), nil)
		assertError(t, ranking.AlreadyExists, "", refusal)
		assert.Equal(t, `name: a leaderboard named "b" exists with other settings: `+want, refusal.Errors[0].Message)
	}
}
