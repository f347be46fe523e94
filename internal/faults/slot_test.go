package faults

import (
	"hash/crc32"
	"log/slog"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// A family's scripts name most of its keys by themselves, so Redis cannot see which of those have left.
// The library makes the calls, since only there can a test come between two scripts. A server checks the tables.
func TestNoScriptMeetsHalfAFamilyWhileItsSlotMoves(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	s, client := startServer(t, "--redis-url", cluster.URL(), "--redis-mode", "cluster"), cluster.Client()
	for name, leaves := range map[string]func(key string, isDeclared bool) bool{
		"the undeclared keys have left": func(_ string, isDeclared bool) bool { return !isDeclared },
		"the declared keys have left":   func(_ string, isDeclared bool) bool { return isDeclared },
		"half of the keys have left":    func(key string, _ bool) bool { return crc32.ChecksumIEEE([]byte(key))%2 == 0 },
	} {
		t.Log(name)
		startFamilyWithEveryKey(s)
		hook := &splitter{t: t, cluster: cluster, leaves: leaves}
		boards := storeThrough(t, cluster, hook)
		writeAndRead(s, boards)
		require.NoError(t, boards.Close())
		require.Positive(t, hook.turnedAway)
		// On a slow machine the server may have taken the erasure over, and would erase the next round's player.
		require.Eventually(t, func() bool { return client.Exists(t.Context(), "tiebreak:{#jobs}:leases:erase").Val() == 0 }, patience, poll)
		s.mutate(`a: deleteLeaderboard(name: "family-season") b: deleteLeaderboard(name: "family-all-time") deleteLeaderboard(name: "family")`)
	}

	s.startFamily()
	cluster.MoveSlot(cluster.Slot(source), nil)
	s.enter(member{"kim", 25, "de", "owls"})
	s.requireFamily(abe, member{"kim", 35, "de", "owls"}, bea, cid)
}

// startFamilyWithEveryKey adds bans, and an ended period that keeps an index through a reset.
// Any declared key that is missing would do the work of B:nothing.
func startFamilyWithEveryKey(s *server) {
	s.startFamily()
	s.enter(member{"cheat", 99, "de", "owls"})
	s.mutate(`setScore(input: {leaderboard: "family-season", playerId: "abe", score: 1,
		periodAt: "2024-05-01T00:00:00Z", achievedAt: "2024-05-01T00:00:00Z"}) { changed }`)
	s.mutateAll(len(family), func(i int) string {
		return `banPlayer(leaderboard: "` + family[i] + `", playerId: "cheat") { changed }`
	})
}

func storeThrough(t *testing.T, cluster *redistest.Cluster, hook redis.Hook) *store.Store {
	options, err := redis.ParseClusterURL(cluster.URL())
	require.NoError(t, err)
	options.ContextTimeoutEnabled, options.MaxRetryBackoff = true, -1
	client := redis.NewClusterClient(options)
	client.AddHook(hook)
	t.Cleanup(func() { client.Close() })
	boards, err := store.New(client, store.Config{Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	return boards
}

func writeAndRead(s *server, boards *store.Store) {
	t, ctx := s.t, s.t.Context()
	must := func(_ any, err error) {
		t.Helper()
		require.NoError(t, err)
	}
	in := func(name, value string) []ranking.SegmentValue {
		return []ranking.SegmentValue{{Name: name, Value: &value}}
	}

	// Twice, since a writer's first call declares a reply that is not there yet.
	for _, country := range []string{"br", "de"} {
		must(boards.Submit(ctx, store.Submission{Board: source, PlayerID: "kim", Score: ranking.Whole(12), Segments: in("country", country)}))
	}
	must(boards.SetSegments(ctx, store.SegmentChange{Board: source, PlayerID: "cid", Segments: in("clan", "owls")}))
	must(boards.SetDivision(ctx, season, "cid", "gold"))
	must(boards.Ban(ctx, source, "abe", nil))
	kim, cid := member{"kim", 34, "de", "bats"}, member{"cid", 20, "de", "owls"}
	s.requireFamily(kim, bea, cid)
	requireReads(t, boards)

	must(boards.Unban(ctx, source, "abe"))
	must(boards.Erase(ctx, "bea"))
	s.requireFamily(abe, kim, cid)
	must(boards.Reset(ctx, season))
	require.Empty(t, s.agreedTables(season))
}

func requireReads(t *testing.T, boards *store.Store) {
	ctx := t.Context()
	whole, err := boards.Table(ctx, season)
	require.NoError(t, err)
	players := func(table *store.Table, err error) (ids []string) {
		require.NoError(t, err)
		page, err := table.Entries(ctx, store.Range{})
		require.NoError(t, err)
		for _, entry := range page.Entries {
			ids = append(ids, entry.PlayerID)
		}
		return ids
	}
	require.Equal(t, []string{"kim", "cid"}, players(whole.In(ctx, ranking.Scope{Segment: "country", Value: "de"})))
	require.Equal(t, []string{"owls", "bats"}, players(whole.In(ctx, ranking.Scope{Segment: "clan"})))

	values, err := whole.SegmentValues(ctx, "country", 10, "")
	require.NoError(t, err)
	require.Equal(t, []store.SegmentCount{{Value: "de", Total: 2}, {Value: "kr", Total: 1}}, values)
	country, err := whole.SegmentOf(ctx, "country", "bea", false)
	require.NoError(t, err)
	require.Equal(t, "kr", country)
	league, err := whole.League(ctx, "kim")
	require.NoError(t, err)
	require.Equal(t, "gold", league.Next.Name)
	require.Equal(t, []string{"kim", "bea", "cid"}, players(league.Table, nil))
}
