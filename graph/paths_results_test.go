package graph

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func tiersNamed(name string) []ranking.Tier {
	return []ranking.Tier{
		{Name: name, Rank: new(1), Reward: []byte(`{"tag":"<é>","n":9007199254740993}`)},
		{Name: `"é&`, Percent: new(66.7)},
		{Name: "some", Score: new(ranking.Whole(1))},
	}
}

// newResultPaths adds "season", with runs of every status, tiers, and a final period in which kim has claimed a reward.
func newResultPaths(t *testing.T) *paths {
	t.Parallel()
	p, ctx, past := newPaths(t), t.Context(), time.Date(2009, 1, 1, 0, 0, 0, 0, time.UTC)
	must := func(_ any, err error) { require.NoError(t, err) }
	must(p.boards.Create(ctx, ranking.Settings{
		Name: "season", Aggregation: ranking.Sum, KeepRuns: true, MaxRuns: new(9999), PlayersCanSubmit: true, Tiers: tiersNamed("past"),
		Schedule: &ranking.Schedule{Unit: ranking.Month, Length: 1200, Anchor: past.AddDate(1, 0, 0)},
		Events:   &ranking.EventRules{Kinds: []ranking.EventKind{ranking.LeaderChanged}},
	}))
	must(p.boards.Create(ctx, ranking.Settings{Name: "follower", Source: new("season"), Tiers: tiersNamed("follower's")}))
	for i, player := range []string{"tied", `"quoted\`, "Zoë 😀", "kim"} {
		score := store.Submission{Board: "season", PlayerID: player, Score: ranking.Whole(int64(i)), Metadata: []byte(`{"tag":"<é>"}`)}
		must(p.boards.SetScore(ctx, store.Correction{Board: "season", PlayerID: player, Score: score.Score, PeriodAt: &past, AchievedAt: &past}))
		must(p.boards.Submit(ctx, score))
		for _, status := range []ranking.RunStatus{ranking.Pending, ranking.Counted, ranking.Void} {
			run, err := p.boards.Propose(ctx, score)
			require.NoError(t, err)
			if status != ranking.Pending {
				must(p.boards.Judge(ctx, store.Judgement{Board: "season", RunID: run.ID, Status: status, Reason: &player}))
			}
		}
	}
	must(p.boards.Finalize(ctx, "season", &past))
	must(p.boards.Claim(ctx, store.ClaimRequest{Board: "season", PlayerID: "kim", PeriodAt: &past, IdempotencyKey: "k"}))
	p.renameTier("present")
	maps.Copy(p.random.Arguments, map[string][]string{"playerId": {`"kim"`, `"kim"`, `"tied"`}, "status": {"COUNTED", "PENDING", "VOID"}})
	p.random.Depth = 2
	return p
}

// renameTier changes the tiers behind the back of the servers under test.
func (p *paths) renameTier(name string) {
	_, err := p.elsewhere.Update(p.t.Context(), "season", func(settings *ranking.Settings) { settings.Tiers = tiersNamed(name) })
	require.NoError(p.t, err)
}

func TestFastPathsChangeNoAnswerAboutRunsTiersAndRewards(t *testing.T) {
	p := newResultPaths(t)
	const score = `{leaderboard: "season", playerId: "kim", score: 1, idempotencyKey: "once"}`
	queries := []string{
		`leaderboard(name: "season") { entries { nodes { tier <Tier> } } entry(playerId: "kim") <Entry> }`,
		`leaderboard(name: "season", periodsAgo: 1) { finalAt entries { nodes { tier { name reward } } edges { node <Entry> } } }`,
		`leaderboard(name: "season") { runs(playerId: "kim") <RunConnection> other: runs(playerId: "tied") { nodes <Run> } }`,
		`leaderboard(name: "season") { rewards(playerId: "kim") { entry <Entry> } again: rewards(playerId: "kim") <Reward> }`,
		`leaderboard(name: "season") { count settings { tiers <Tier> events <EventRules> } }`,
	}
	var answers strings.Builder
	for round := range 4 * len(queries) {
		query := p.draw("query", queries[round%len(queries)])
		mutation := p.draw("mutation", `submitScore(input: `+score+`) { run <Run> entry { tier <Tier> } }
			submitScores(inputs: [`+score+`]) { submission { run { id status } followers { run { id } entry { tier { name } } } } }`)
		p.plain.start(t.Context(), asAdmin, mutation, true)() // so that both sides replay
		for _, caller := range callers {
			p.renameTier(fmt.Sprint("present ", round, caller))
			answers.WriteString(p.compare(caller, query, round%2 == 0) + p.compare(caller, mutation, round%2 == 0))
		}
	}
	for _, sign := range []string{`"past"`, `"present `, `"follower's"`, `"COUNTED"`, `"rewards":[{`} {
		assert.Contains(t, answers.String(), sign)
	}
	assert.Positive(t, p.fast.assumed.Load())

	p.fast.fields.Store(0)
	p.compare(asKim, `mutation { submitScore(input: `+score+`) { run { id status } entry { tier { name reward } } } }`, true)
	assert.EqualValues(t, 1, p.fast.fields.Load(), "the shortcut was taken")
}

func TestTheShortcutWritesTheSameTiersInEvents(t *testing.T) {
	p := newResultPaths(t)
	fields := []string{
		`rankChanged(leaderboard: "season") { entry { tier HERE } }`,
		`playerRankChanged(leaderboard: "season", playerId: "kim", throttleMs: 0) { entry { tier HERE } }`,
		`entriesChanged(leaderboard: "season", throttleMs: 0) { nodes { tier HERE } }`,
	}
	for round := range 4 * len(fields) {
		tier := []string{`{ name reward @include(if: $flag) }`, `<Tier>`}[round%2]
		p.compareEvents(p.draw("subscription", strings.Replace(fields[round%len(fields)], "HERE", tier, 1)), true, func() {
			_, err := p.boards.Submit(t.Context(), store.Submission{Board: "season", PlayerID: "kim", Score: ranking.Whole(1)})
			require.NoError(t, err)
		})
	}
	assert.Less(t, p.fast.fields.Load(), p.plain.fields.Load(), "the shortcut was taken")
}
