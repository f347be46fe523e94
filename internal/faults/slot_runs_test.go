package faults

import (
	"context"
	"hash/crc32"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Runs, seals, claims and the outbox are all named inside the scripts.
func TestNoScriptMeetsHalfOfTheRunsClaimsOrEventsWhileTheirSlotMoves(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	s := startServer(t, "--redis-url", cluster.URL(), "--redis-mode", "cluster")
	for name, leaves := range map[string]func(key string, isDeclared bool) bool{
		"the undeclared keys have left": func(_ string, isDeclared bool) bool { return !isDeclared },
		"half of the keys have left":    func(key string, _ bool) bool { return crc32.ChecksumIEEE([]byte(key))%2 == 0 },
	} {
		t.Log(name)
		s.create(source, prizes)
		s.create(allTime, `source: "`+source+`"`)
		s.add(source, "abe", 20)
		// Any declared key that is missing would do the work of B:nothing, so there are bans and past terms.
		s.mutate(`banPlayer(leaderboard: "family", playerId: "cheat") { changed }
			a: updateLeaderboard(name: "family", input: {finalAfter: 600000000}) { name }
			b: updateLeaderboard(name: "family", input: {finalAfter: null}) { name }` + settingPast(source, "kim", 5))

		hook := &splitter{t: t, cluster: cluster, leaves: leaves}
		boards := storeThrough(t, cluster, hook)
		judgeAndClaim(s, boards)
		require.Equal(t, []ranking.EventKind{
			ranking.LeaderChanged, ranking.LeaderChanged, ranking.RunProposed, ranking.LeaderChanged, ranking.PeriodFinal, ranking.EventsDropped,
		}, deliverAll(t, boards))
		require.NoError(t, boards.Close())
		require.Positive(t, hook.turnedAway)
		s.mutate(`a: deleteLeaderboard(name: "family-all-time") deleteLeaderboard(name: "family")`)
	}
}

func judgeAndClaim(s *server, boards *store.Store) {
	t, ctx := s.t, s.t.Context()
	must := func(_ any, err error) {
		t.Helper()
		require.NoError(t, err)
	}
	must(boards.Submit(ctx, store.Submission{Board: source, PlayerID: "kim", Score: ranking.Whole(10)}))
	proposal, err := boards.Propose(ctx, store.Submission{Board: source, PlayerID: "kim", Score: ranking.Whole(15)})
	require.NoError(t, err)
	must(boards.Judge(ctx, store.Judgement{Board: source, RunID: proposal.ID, Status: ranking.Counted}))
	require.Equal(t, []row{{"kim", 1, 25}, {"abe", 2, 20}}, s.rows(allTime))

	table, err := boards.Table(ctx, source)
	require.NoError(t, err)
	page, err := table.Runs(ctx, store.RunQuery{First: 10})
	require.NoError(t, err)
	require.Len(t, page.Runs, 3)
	left, err := table.RunsLeft(ctx, "kim")
	require.NoError(t, err)
	require.Equal(t, new(8), left)

	past, err := time.Parse(time.RFC3339, lastSeason)
	require.NoError(t, err)
	must(boards.Finalize(ctx, source, &past))
	for _, key := range []string{"first", "second"} {
		answer, err := boards.Claim(ctx, store.ClaimRequest{Board: source, PlayerID: "kim", PeriodAt: &past, IdempotencyKey: key})
		require.NoError(t, err)
		require.Equal(t, key == "first", answer.Granted)
	}
	rewards, err := table.Rewards(ctx, "kim", 10, nil)
	require.NoError(t, err)
	require.Len(t, rewards, 1)
	require.NotNil(t, rewards[0].ClaimedAt)

	s.offer(source, "bea", 1)
	must(boards.Erase(ctx, "bea"))
	require.Empty(t, s.runsOf(source, "bea"))
}

// deliverAll ends at the report of the dropped events, which is the last.
func deliverAll(t *testing.T, boards *store.Store) (kinds []ranking.EventKind) {
	ctx, stop := context.WithTimeout(t.Context(), patience)
	defer stop()
	boards.DeliverEvents(ctx, func(_ context.Context, e *store.Event) error {
		if kinds = append(kinds, e.Kind); e.Kind == ranking.EventsDropped {
			stop()
		}
		return nil
	})
	return kinds
}
