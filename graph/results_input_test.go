package graph_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// startWithRuns returns a server with "b" and "other", which keep runs, the follower "f", "plain" and "shared".
func startWithRuns(t *testing.T) api {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	a.create(`keepRuns: true` + century + podium)
	a.createNamed("other", `keepRuns: true`+century)
	a.createNamed("f", `source: "b"`)
	a.createNamed("plain", ``)
	a.createNamed("shared", `encoding: COMPOSITE`)
	return a
}

func TestSettingsOfResultsAreKeptChangedAndCleared(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		const settings = `settings { keepRuns maxRuns playersCanPropose tiers { name rank percent score division reward } finalAfter events { kinds top } }`
		const input = ladder + `, keepRuns: true, maxRuns: 3, playersCanPropose: true, finalAfter: 0, decimals: 1, events: {kinds: [PERIOD_FINAL]},
			tiers: [{name: "a", rank: 1, division: "gold", reward: {n: 9007199254740993}}, {name: "b", percent: 2.5}, {name: "c", score: "1.5"}]`
		const created = `{"settings": {"keepRuns": true, "maxRuns": 3, "playersCanPropose": true, "tiers": [
			{"name": "a", "rank": 1, "percent": null, "score": null, "division": "gold", "reward": {"n": 9007199254740993}},
			{"name": "b", "rank": null, "percent": 2.5, "score": null, "division": null, "reward": null},
			{"name": "c", "rank": null, "percent": null, "score": 1.5, "division": null, "reward": null}
		], "finalAfter": 0, "events": {"kinds": ["PERIOD_FINAL"], "top": 10}}}`
		a.create(input)
		a.create(input)
		a.Must(updating(``), nil)
		a.expectOfBoard(settings, created)

		a.Must(updating(`events: {kinds: PLAYERS_PASSED, top: 100}`), nil)
		a.expectOfBoard(`settings { events { kinds top } }`, `{"settings": {"events": {"kinds": ["PLAYERS_PASSED"], "top": 100}}}`)
		a.Must(updating(`maxRuns: null, playersCanPropose: false, tiers: null, finalAfter: null, events: null`), nil)
		a.expectOfBoard(settings, `{"settings": {"keepRuns": true, "maxRuns": null, "playersCanPropose": false, "tiers": [], "finalAfter": null, "events": null}}`)
	})
}

func TestBadSettingsOfResultsAreRefusedByName(t *testing.T) {
	a := startWithRuns(t)
	anywhere := map[string]string{
		`maxRuns: 1`:                                     "maxRuns: needs keepRuns",
		`playersCanPropose: true`:                        "playersCanPropose: needs keepRuns",
		`keepRuns: true, maxRuns: 0`:                     "maxRuns: must be at least 1",
		`finalAfter: -1`:                                 "finalAfter: must be from 0",
		`events: {kinds: [], top: 0}`:                    "events.top: must be from 1 to 100",
		`events: {kinds: [], top: 101}`:                  "events.top: must be from 1 to 100",
		`events: {kinds: [EVENTS_DROPPED]}`:              "input.events.kinds[0]: must be one of",
		`tiers: [{name: "t"}]`:                           `tiers: "t" needs exactly one`,
		`tiers: [{name: "t", rank: 1, score: 1}]`:        `tiers: "t" needs exactly one`,
		`tiers: [{name: "", rank: 1}]`:                   "tiers.name: ",
		`tiers: [{name: "t", rank: 0}]`:                  "tiers.rank: ",
		`tiers: [{name: "t", percent: 0}]`:               "tiers.percent: ",
		`tiers: [{name: "t", percent: 100.5}]`:           "tiers.percent: ",
		`tiers: [{name: "t", percent: "10"}]`:            "input.tiers[0].percent: must be a number",
		`tiers: [{name: "t", percent: 1e999}]`:           "input.tiers[0].percent: must be a number that fits",
		`tiers: [{name: "t", score: 0.5}]`:               "tiers.score: ",
		`tiers: [{name: "t", rank: 1, division: "d"}]`:   "tiers.division: ",
		`tiers: [{name: "t", rank: 1, reward: "coins"}]`: "input.tiers[0].reward: must be a JSON object",
	}
	anywhere[`tiers: [`+strings.Repeat(`{name: "t", rank: 1}`, 21)+`]`] = "tiers: a board has at most 20"
	a.expectRefusals(creating(`name: "new", HERE`), anywhere)
	a.expectRefusals(`mutation { updateLeaderboard(name: "plain", input: {HERE}) { name } }`, anywhere)

	composite := map[string]string{
		`keepRuns: true`: "keepRuns: ", podium: "tiers: ", `finalAfter: 0`: "finalAfter: ", `events: {kinds: [LEADER_CHANGED]}`: "events: ",
	}
	a.expectRefusals(creating(`name: "new", encoding: COMPOSITE, HERE`), composite)
	a.expectRefusals(`mutation { updateLeaderboard(name: "shared", input: {HERE}) { name } }`, composite)

	follower := map[string]string{`keepRuns: true`: "keepRuns: ", `maxRuns: 1`: "maxRuns: ", `playersCanPropose: true`: "playersCanPropose: "}
	a.expectRefusals(creating(`name: "new", source: "b", HERE`), follower)
	a.expectRefusals(`mutation { updateLeaderboard(name: "f", input: {HERE}) { name } }`, follower)

	a.expectRefusals(`mutation { updateLeaderboard(name: HERE}) { name } }`, map[string]string{
		`"b", input: {keepRuns: false`:         "keepRuns: cannot be turned off",
		`"b", input: {keepRuns: null`:          "keepRuns: must not be null",
		`"b", input: {playersCanPropose: null`: "playersCanPropose: must not be null",
		`"b", input: {keep: -1`:                "schedule.keep: ",
		`"plain", input: {keep: 1`:             "keep: the leaderboard has no schedule",
		`"plain", input: {keep: null`:          "keep: the leaderboard has no schedule",
	})
}

func TestAPercentIsTakenAsClientsSendIt(t *testing.T) {
	a := startWithRuns(t)
	update := func(declarations, tiers string) string {
		return `mutation` + declarations + ` { updateLeaderboard(name: "b", input: {tiers: ` + tiers + `}) { settings { tiers { percent } } } }`
	}
	for sent, want := range map[string]string{"10": "10", "10.0": "10", "1e2": "100", "0.1": "0.1", "33.333333333333336": "33.333333333333336"} {
		for operation, variables := range map[string]vars{
			update(``, `[{name: "t", percent: `+sent+`}]`):               nil,
			update(`($p: Float = `+sent+`)`, `{name: "t", percent: $p}`): nil,
			update(`($p: Float!)`, `[{name: "t", percent: $p}]`):         {"p": json.Number(sent)},
			update(`($t: [TierInput!])`, `$t`):                           {"t": []vars{{"__typename": "Tier", "name": "t", "rank": nil, "percent": json.Number(sent)}}},
		} {
			for _, transport := range transportsOf(operation) {
				assertData(t, `{"updateLeaderboard": {"settings": {"tiers": [{"percent": `+want+`}]}}}`, a.Do(transport, operation, variables))
			}
		}
	}
	for _, bad := range []any{"10", true, json.Number("1e999")} {
		assertError(t, ranking.InvalidInput, "$p: must be a number", a.Post(update(`($p: Float)`, `{name: "t", percent: $p}`), vars{"p": bad}), bad)
	}
}

func TestBadUsesOfRunsAreRefusedByName(t *testing.T) {
	a := startWithRuns(t)
	run := a.run("kim", 1)
	foreign := a.text(`mutation { proposeScore(input: {leaderboard: "other", playerId: "kim", score: 1}) { id } }`, "proposeScore.id")
	a.expectRefusals(`{ leaderboard(name: HERE) { nodes { id } } } }`, map[string]string{
		`"plain") { runs(first: 1`:                                          `runs: the leaderboard "plain" keeps no runs`,
		`"f") { runs(first: 1`:                                              `runs: the leaderboard "f" keeps no runs`,
		`"b") { runs(first: -1`:                                             "first: ",
		`"b") { runs(playerId: ""`:                                          "playerId: ",
		`"b") { runs(after: ""`:                                             "after: ",
		`"b") { runs(after: "` + foreign + `"`:                              "after: ",
		`"b", periodsAgo: 1) { runs(after: "` + run + `"`:                   "after: ",
		`"b") { runs(after: "` + a.page(`entries`).PageInfo.EndCursor + `"`: "after: ",
	})
	a.expectRefusals(ofBoard(`HERE`), map[string]string{
		`entries(after: "` + run + `") { totalCount }`:      "after: ",
		`runsLeft(playerId: "")`:                            "playerId: ",
		`rewards(playerId: "") { claimedAt }`:               "playerId: ",
		`rewards(playerId: "kim", first: -1) { claimedAt }`: "first: ",
	})
	a.expectRefusals(`mutation { proposeScore(input: {playerId: "kim", score: 1, leaderboard: HERE}) { id } }`, map[string]string{
		`"plain"`:                 `leaderboard: `,
		`"shared"`:                `leaderboard: `,
		`"f"`:                     `leaderboard: "f" is a follower`,
		`"b", idempotencyKey: ""`: "idempotencyKey: is empty",
		`"b", tiebreakers: [1]`:   "tiebreakers: ",
	})
	a.expectRefusals(`mutation { judgeRun(runId: "`+run+`", leaderboard: HERE) { id } }`, map[string]string{
		`"b", status: PENDING`:  "status: must be COUNTED or VOID",
		`"f", status: VOID`:     "leaderboard: ",
		`"plain", status: VOID`: "leaderboard: ",
	})
	for _, id := range []string{foreign, "", "junk", a.text(ofBoard(`id`), "leaderboard.id")} {
		assertError(t, ranking.NotFound, "runId: ", a.Post(`mutation { judgeRun(leaderboard: "b", runId: "`+id+`", status: VOID) { id } }`, nil), id)
	}
	assert.Equal(t, "1 COUNTED", a.runs(`first: 9`))
}

func TestBadFinalizingAndClaimingAreRefusedByName(t *testing.T) {
	a := startWithRuns(t)
	a.expectRefusals(`mutation { finalizePeriod(leaderboard: HERE) { name } }`, map[string]string{
		`"b"`:                                   "periodAt: is needed",
		`"b", periodAt: "2020-01-01T00:00:00Z"`: "periodAt: that period has not ended",
		`"b", periodAt: "2999-01-01T00:00:00Z"`: "periodAt: ",
		`"plain"`:                               "leaderboard: has no schedule",
		`"shared"`:                              "leaderboard: encoding COMPOSITE",
	})
	a.expectRefusals(`mutation { claimReward(leaderboard: HERE) { granted } }`, map[string]string{
		`"b", playerId: "kim", idempotencyKey: "k"`:      "periodAt: is needed",
		`"plain", playerId: "kim", idempotencyKey: ""`:   "idempotencyKey: is empty",
		`"plain", playerId: "", idempotencyKey: "k"`:     "playerId: ",
		`"shared", playerId: "kim", idempotencyKey: "k"`: "leaderboard: encoding COMPOSITE",
	})
	a.setAt(lastCentury, "ant=3 bee=2 third=1")
	a.finalize(lastCentury)
	for player, at := range map[string]string{"third": lastCentury, "absent": lastCentury, "ant": `"2020-01-01T00:00:00Z"`, "bee": `"9999-01-01T00:00:00Z"`} {
		assertError(t, ranking.NotFound, "playerId: has no reward", a.Post(claim(player, `idempotencyKey: "k", periodAt: `+at, `granted`), nil), player)
	}
}

func TestLimitsOnRunsAndRewards(t *testing.T) {
	a := startWithRuns(t)
	const score = `{leaderboard: "b", playerId: "kim", score: 1}`
	waiting := a.proposal("kim", 1)
	a.Must(`mutation { `+aliases(99, `proposeScore(input: `+score+`) { id }`)+` }`, nil)
	a.Must(ofBoard(aliases(10, `runs(first: 1000) { nodes { id } }`)), nil)
	a.Must(ofBoard(aliases(50, `rewards(playerId: "kim", first: 1) { claimedAt }`)), nil)
	for operation, mention := range map[string]string{
		propose(`playerId: "kim", score: 1`, `id`):                                                               "playerId: has 100 proposals",
		ofBoard(`runs(first: 1001) { nodes { id } }`):                                                            "1,000",
		ofBoard(`rewards(playerId: "kim", first: 1001) { claimedAt }`):                                           "1,000",
		ofBoard(aliases(11, `runs(first: 1000) { nodes { id } }`)):                                               "11000 runs and rewards",
		ofBoard(aliases(51, `rewards(playerId: "kim", first: 1) { claimedAt }`)):                                 "10200 runs and rewards",
		`{ leaderboards(first: 51) { nodes { rewards(playerId: "kim") { claimedAt } } } }`:                       "10200 runs and rewards",
		`{ leaderboards(first: 1000) { nodes { ` + aliases(11, `finalAt`) + ` } } }`:                             "11000 ranks, counts and tables",
		updating(`tiers: {name: "t", rank: 1, reward: {a: ` + quoted(4096) + `}}`):                               "tiers.reward: ",
		claim("kim", `periodAt: `+lastCentury+`, idempotencyKey: `+quoted(129), `granted`):                       "idempotencyKey: ",
		`mutation { judgeRun(leaderboard: "b", runId: "r", status: VOID, reason: ` + quoted(5000) + `) { id } }`: "reason: ",
	} {
		assertError(t, ranking.LimitExceeded, mention, a.Post(operation, nil), mention)
	}
	a.judge(waiting, "VOID")
	assert.NotEmpty(t, a.proposal("kim", 1), "a judgement makes room")
}
