package graph_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// Settings to append to others.
const (
	podium = `, tiers: [{name: "gold", rank: 1, reward: {coins: 100}}, {name: "silver", rank: 2}]`
	closed = `, closesAt: "2020-01-01T00:00:00Z"`
)

// claim takes the arguments after the player, such as the key.
func claim(player, arguments, selection string) string {
	return `mutation { claimReward(leaderboard: "b", playerId: "` + player + `", ` + arguments + `) { ` + selection + ` } }`
}

// setAt writes scores, as for submit, into the period of a quoted instant.
func (a api) setAt(instant, scores string) {
	a.t.Helper()
	for pair := range strings.FieldsSeq(scores) {
		player, score, _ := strings.Cut(pair, "=")
		a.Must(fmt.Sprintf(`mutation { setScore(input: {leaderboard: "b", playerId: %q, score: %s, periodAt: %s, achievedAt: %[3]s}) { changed } }`,
			player, score, instant), nil)
	}
}

func (a api) finalize(instant string) (finalAt string) {
	a.t.Helper()
	return a.text(`mutation { finalizePeriod(leaderboard: "b", periodAt: `+instant+`) { finalAt } }`, "finalizePeriod.finalAt")
}

func TestAFinalPeriodOutlastsABanAndAnErasure(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(century + podium)
		a.setAt(lastCentury, "ant=9 bee=8")
		const key = `idempotencyKey: "k", periodAt: ` + lastCentury
		assertError(t, ranking.NotFound, "not final yet", a.Post(claim("ant", key, `granted`), nil))
		finalAt := a.finalize(lastCentury)
		assert.Equal(t, finalAt, a.finalize(lastCentury))
		var data struct{ Leaderboard struct{ Entries page } }
		read := func() string {
			a.Post(`{ leaderboard(name: "b", periodsAgo: 1) { entries { nodes { rank playerId } } } }`, nil).Decode(&data)
			return data.Leaderboard.Entries.String()
		}

		a.Must(`mutation { banPlayer(leaderboard: "b", playerId: "ant") { changed } }`, nil)
		assert.Equal(t, "1:ant 2:bee", read())
		assertError(t, ranking.PlayerBanned, "playerId: ", a.Post(claim("ant", key, `granted`), nil))

		a.Must(`mutation { erasePlayer(playerId: "ant") { entriesRemoved } }`, nil)
		require.Regexp(t, `^1:\S{16,} 2:bee$`, read())
		for _, winner := range []string{"ant", data.Leaderboard.Entries.Nodes[0].PlayerID} {
			assertError(t, ranking.NotFound, "playerId: has no reward", a.Post(claim(winner, key, `granted`), nil))
			a.expectOfBoard(`rewards(playerId: "`+winner+`") { claimedAt }`, `{"rewards": []}`)
		}
		a.expect(claim("bee", key, `granted reward { entry { rank } tier { name } }`),
			`{"claimReward": {"granted": true, "reward": {"entry": {"rank": 2}, "tier": {"name": "silver"}}}}`)
	})
}

func TestOneOfManyClaimsAtOnceIsGranted(t *testing.T) {
	t.Parallel()
	one, anonymous := twoServers(t)
	other := newAPI(t, anonymous.As(servertest.ServerKey))
	one.create(podium)
	one.submit("winner=999")
	one.Must(updating(closed+`, finalAfter: 0`), nil)
	claimWith := func(i int) servertest.Response {
		return []api{one, other}[i%2].Post(claim("winner", fmt.Sprintf(`idempotencyKey: "k%d"`, i), `granted reward { claimedAt }`), nil)
	}
	answers := make([]servertest.Response, 20)
	var claims sync.WaitGroup
	for i := range answers {
		claims.Go(func() { answers[i] = claimWith(i) })
	}
	claims.Wait()

	granted := 0
	for i, answer := range answers {
		granted += strings.Count(answer.JSON(), `"granted":true`)
		assert.Equal(t, answer.JSON(), claimWith(i).JSON(), "a repeat gets the same answer")
		assert.Equal(t, textAt(answers[0], "claimReward.reward.claimedAt"), textAt(answer, "claimReward.reward.claimedAt"))
	}
	assert.Equal(t, 1, granted)
}

func TestAPercentTierNeedsEnoughEntries(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`tiers: [{name: "top", percent: 10}]`)
		a.submit(players(9, descending))
		const leaders = `entries(first: 2) { nodes { tier { name } } }`
		a.expectOfBoard(leaders, `{"entries": {"nodes": [{"tier": null}, {"tier": null}]}}`)
		a.submit("tenth=0")
		a.expectOfBoard(leaders, `{"entries": {"nodes": [{"tier": {"name": "top"}}, {"tier": null}]}}`)
	})
}

func TestATierGoesByTheTableThatWasRead(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(ladder + countryAndClan + `, tiers: [{name: "best", rank: 1, division: "silver"}, {name: "first", rank: 1}, {name: "good", score: 7}]`)
		a.submit("ant=9 bee=6")
		a.submitIn("country", "NZ", "kim=7")
		const kim = `entry(playerId: "kim") { tier { name } }`
		a.expectOfBoard(kim+` segment(name: "country", of: "kim") { `+kim+` } league(playerId: "kim") { table { `+kim+` } }
			bee: entry(playerId: "bee") { tier { name } }`,
			`{"entry": {"tier": {"name": "good"}}, "segment": {"entry": {"tier": {"name": "first"}}},
			"league": {"table": {"entry": {"tier": {"name": "best"}}}}, "bee": {"tier": null}}`)
	})
}

func TestRewardsKeepTheirTiersAndGoWithTheirPeriods(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		schedule, today := dayFromNoonAgo()
		daysAgo := func(n int) string { return `"` + today.AddDate(0, 0, -n).Format(time.RFC3339) + `"` }
		a.create(schedule + podium)
		a.submit("kim=1")
		a.setAt(daysAgo(2), "kim=1")
		a.setAt(daysAgo(1), "kim=1")
		a.finalize(daysAgo(2))
		a.Must(updating(`tiers: [{name: "new", rank: 1}]`), nil)
		expect := func(arguments string, want ...string) {
			t.Helper()
			a.expectOfBoard(`rewards(playerId: "kim"`+arguments+`) { period { start } tier { name reward } }`, `{"rewards": [`+strings.Join(want, ",")+`]}`)
		}
		earlier := `{"period": {"start": ` + daysAgo(2) + `}, "tier": {"name": "gold", "reward": {"coins": 100}}}`
		later := `{"period": {"start": ` + daysAgo(1) + `}, "tier": {"name": "new", "reward": null}}`
		expect(``, earlier)
		a.Must(updating(`finalAfter: 0`), nil)
		a.Must(updating(`finalAfter: null, tiers: null`), nil)
		expect(``, later, earlier)
		expect(`, first: 1`, later)
		expect(`, first: 0`)
		expect(`, first: null, before: `+daysAgo(1), earlier)
		a.expect(`{ leaderboard(name: "b", periodsAgo: 2) { entries { nodes { tier { name } } } } }`, `{"leaderboard": {"entries": {"nodes": [{"tier": {"name": "gold"}}]}}}`)

		for _, keep := range []string{"1", "null"} {
			a.expect(`mutation { updateLeaderboard(name: "b", input: {keep: `+keep+`}) { settings { schedule { keep } } } }`,
				`{"updateLeaderboard": {"settings": {"schedule": {"keep": `+keep+`}}}}`)
			expect(``, later)
			assertError(t, ranking.NotFound, "playerId: ", a.Post(claim("kim", `idempotencyKey: "k", periodAt: `+daysAgo(2), `granted`), nil))
		}
	})
}

func TestAFinalBoardRefusesCorrectionsAndIgnoresJudgements(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true`)
		run := a.run("kim", 5)
		a.Must(updating(closed), nil)
		a.expectOfBoard(`finalAt`, `{"finalAt": null}`)
		a.finalize("null")
		for _, write := range []string{
			`setScore(input: {leaderboard: "b", playerId: "kim", score: 1}) { changed }`,
			`removeEntry(leaderboard: "b", playerId: "kim") { changed }`,
			`resetLeaderboard(name: "b") { name }`,
			`updateLeaderboard(name: "b", input: {closesAt: null}) { name }`,
		} {
			assertError(t, ranking.Closed, "is final", a.Post(`mutation { `+write+` }`, nil), write)
		}
		a.judge(run, "VOID")
		assert.Equal(t, "5 VOID", a.runs(`playerId: "kim"`))
		a.expectOfBoard(`entry(playerId: "kim") { score }`, `{"entry": {"score": 5}}`)
	})
}

func TestErasureLeavesAFinalRowItsScoreAndTimeAndTellsFeeds(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`finalAfter: 0`)
		a.Must(submit(`playerId: "kim", score: 5, achievedAt: "2019-01-01T00:00:00Z", metadata: {car: "red"}`, `changed`), nil)
		a.Must(updating(closed), nil)
		moves := a.watch(`rankChanged(leaderboard: "b") { kind }`)
		moves(`{"kind": "SYNC"}`)
		a.Must(`mutation { erasePlayer(playerId: "kim") { entriesRemoved } }`, nil)
		moves(`{"kind": "SYNC"}`)
		a.expectOfBoard(`entry(playerId: "kim") { rank } entries { nodes { score achievedAt metadata } }`,
			`{"entry": null, "entries": {"nodes": [{"score": 5, "achievedAt": "2019-01-01T00:00:00Z", "metadata": null}]}}`)
	})
}
