package graph

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/graph/render"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestTheShortcutWritesTheSameAnswersAsGqlgen(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	const score = `{leaderboard: "shared", playerId: "kim", score: 1, idempotencyKey: "once"}`
	withErrors, rounds := 0, 56
	if redistest.RaceDetector { // which slows the embedded store's Lua many times
		rounds = 28
	}
	for round := range rounds {
		p.fault.Store(round%4 == 3)
		board := []string{"exact", "shared"}[p.random.IntN(2)]
		mutation := p.draw("mutation", `submitScore(input: `+score+`) <Submission>
			submitScores(inputs: [`+score+`, {leaderboard: "no\"ne", playerId: "kim", score: 1}]) <SubmissionResult>`)
		p.plain.start(t.Context(), asAdmin, mutation, true)() // so that both sides replay
		query := p.draw("query", `leaderboard(name: "`+board+`") {
			entries <EntryConnection> same: entries <EntryConnection> around(playerId: "kim", size: 3) <EntryConnection>
			among(playerIds: []) <EntryConnection> entry(playerId: "kim") <Entry> none: entry(playerId: "none") <Entry>
			bad: entry(playerId: "") <Entry>
		} leaderboards { nodes { entries(first: 1) <EntryConnection> } }`)
		if p.fault.Load() { // one failing field, as gqlgen may or may not start the siblings of one that nulls their parent
			query = p.draw("query", `leaderboard(name: "`+board+`") { entries <EntryConnection> entry(playerId: "kim") <Entry> }
				sure: leaderboard(name: "`+board+`") { entry(playerId: "kim") { rank player { name } } }`)
		}
		for _, flag := range []bool{true, false} {
			for _, caller := range callers {
				if strings.Contains(p.compare(caller, query, flag), "UNAVAILABLE") {
					withErrors++
				}
				p.compare(caller, mutation, flag)
			}
		}
	}
	assert.Positive(t, withErrors)
	assert.Less(t, p.fast.fields.Load(), p.plain.fields.Load()/2, "the shortcut was taken")
}

func TestTheShortcutWritesTheSameEventsAsGqlgen(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	for round := range 84 {
		p.fault.Store(round%12 == 3) // only for rankChanged, as standings and tables wait for their profiles
		subscription := p.draw("subscription", []string{
			`rankChanged(leaderboard: "exact") <RankChange>`,
			`mine: playerRankChanged(leaderboard: "exact", playerId: "kim", throttleMs: 0) <PlayerStanding>`,
			`entriesChanged(leaderboard: "exact", throttleMs: 0) <EntryConnection>`,
		}[round%3])
		p.compareEvents(subscription, round%2 == 0, func() { p.submit("kim", 1) })
	}
	assert.Less(t, p.fast.fields.Load(), p.plain.fields.Load()/2, "the shortcut was taken")
}

// Else a field that gained a resolver or an argument would slow down every query that has it, unnoticed.
func TestCommonFieldsTakeTheShortcut(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	for _, caller := range callers {
		p.fast.fields.Store(0)
		p.compare(caller, `{ leaderboard(name: "exact") { entries {
			nodes { playerId rank score scoreText display tiebreakers achievedAt topPercent metadata player { id playerId name metadata } }
			edges { cursor node { rank } } pageInfo { hasNextPage endCursor } totalCount version period { start end }
		} } }`, true)
		assert.EqualValues(t, 2, p.fast.fields.Load(), caller)
	}
}

func TestTheShortcutKnowsWhichFieldsHaveResolvers(t *testing.T) {
	assert.True(t, hasResolver("LeaderboardSettings", "redisKey"))
	assert.True(t, hasResolver("RankChange", "playerId"))
	assert.False(t, hasResolver("Entry", "playerId"))
}

func TestAPageIsWrittenOnceUnlessAResolverAsksWhoIsCalling(t *testing.T) {
	for _, asks := range []bool{false, true} {
		s, page, calls := newShortcut(), &store.Page{}, 0
		s.schema.Roots = map[string]render.Root{"EntryConnection": render.RootOf(render.Object("EntryConnection", render.Fields[store.Page]{
			"totalCount": render.Resolved(render.Int, func(ctx context.Context, _ *store.Page) (int, error) {
				if calls++; asks {
					return int(auth.CallerFrom(ctx).Role), nil
				}
				return 0, nil
			}),
		}))}
		request, field := admitted(t, s.schema.Schema, `subscription { entriesChanged(leaderboard: "b") { totalCount } }`)
		plan := s.planAt(graphql.WithFieldContext(graphql.WithOperationContext(t.Context(), request), field))
		for _, role := range auth.Roles() {
			json := s.write(auth.WithCaller(t.Context(), auth.Caller{Role: role}), plan, page)
			if asks {
				assert.JSONEq(t, fmt.Sprintf(`{"totalCount": %d}`, role), string(json))
			} else {
				assert.Equal(t, 1, calls)
			}
		}
	}
}

func TestCommonQueriesAreSharedBetweenPlayers(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	for query, want := range map[string]bool{
		`{ leaderboard(name: "exact") { settings { title } followers { name } entries(first: 100) { nodes { rank player { name } } } } }`: true,
		`{ leaderboards { nodes { name totalCount } } player(playerId: "kim") { name } }`:                                                 true,
		`{ viewer { player { name } } }`: false,
	} {
		_, isShared := p.fast.watch(asKim, query, true)
		assert.Equal(t, want, isShared, query)
	}
}
