package demo

import (
	"cmp"
	"context"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func eachStore(t *testing.T, test func(t *testing.T, s *store.Store)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		s, err := store.New(client, store.Config{BatchSize: 10})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, s.Close()) })
		test(t, s)
	})
}

func table(t *testing.T, s *store.Store, board string) *store.Table {
	t.Helper()
	table, err := s.Table(t.Context(), board)
	require.NoError(t, err)
	return table
}

func TestSeedingAgainKeepsWhatVisitorsChanged(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		require.NoError(t, Seed(ctx, s))
		for _, game := range []*game{arcade, timeTrial, puzzle} {
			require.Equal(t, game.players, table(t, s, game.settings.Name).Total)
		}
		_, err := s.UpdatePlayer(ctx, "kim", store.PlayerUpdate{SetName: true, Name: new("Renamed")})
		require.NoError(t, err)
		edited, err := s.Update(ctx, "arcade", func(settings *ranking.Settings) { settings.Title = new("Edited") })
		require.NoError(t, err)
		_, err = s.Ban(ctx, "puzzle", "kim", nil)
		require.NoError(t, err)
		_, err = s.Reset(ctx, "puzzle")
		require.NoError(t, err)

		require.NoError(t, Seed(ctx, s))

		require.Equal(t, edited.Version, table(t, s, "arcade").Version)
		require.Equal(t, puzzle.players-1, table(t, s, "puzzle").Total)
		kim, err := s.Player(ctx, "kim")
		require.NoError(t, err)
		require.Equal(t, "Renamed", *kim.Name)
	})
}

func TestARealBoardOfTheSameNameIsLeftAlone(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		_, err := s.Create(ctx, ranking.Settings{Name: "time-trial", Decimals: 3})
		require.NoError(t, err)

		require.ErrorContains(t, Seed(ctx, s), `"time-trial" exists and is not a sample`)
		require.ErrorContains(t, timeTrial.takeTurn(ctx, s, rand.New(rand.NewPCG(1, 1))), "is not a sample")

		tables, _, err := s.Tables(ctx, "", 10, ranking.Private)
		require.NoError(t, err)
		require.Len(t, tables, 1)
		require.Zero(t, tables[0].Total)
	})
}

func TestTurnsRefillAResetBoardAndNeverScoreForAVisitor(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		require.NoError(t, Seed(ctx, s))
		_, err := s.Reset(ctx, "arcade")
		require.NoError(t, err)
		_, err = s.Submit(ctx, store.Submission{Board: "arcade", PlayerID: "visitor", Score: ranking.Whole(99_999)})
		require.NoError(t, err)

		random := rand.New(rand.NewPCG(1, 1))
		for range 50 {
			require.NoError(t, arcade.takeTurn(ctx, s, random))
		}

		require.Greater(t, table(t, s, "arcade").Total, 10)
		leader, err := entryAt(ctx, s, "arcade", 0)
		require.NoError(t, err)
		require.Equal(t, ranking.Whole(99_999), leader.Score)
	})
}

func TestPlayMovesEveryBoardUntilStopped(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		require.NoError(t, Seed(t.Context(), s))
		seeded := map[string]int64{}
		for _, game := range games {
			seeded[game.settings.Name] = table(t, s, game.settings.Name).Version
		}
		ctx, stop := context.WithCancel(t.Context())
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			Play(ctx, s, slog.New(slog.DiscardHandler))
		}()

		for board, version := range seeded {
			require.Eventually(t, func() bool {
				table, err := s.Table(ctx, board)
				return err == nil && table.Version > version
			}, time.Minute, 50*time.Millisecond, board)
		}
		stop()
		<-stopped
	})
}

func TestTheArcadeTopStillChangesAfterDays(t *testing.T) {
	t.Parallel()
	const turnsPerDay = int(24 * time.Hour / turnInterval * 3 / 8)
	random := rand.New(rand.NewPCG(1, 1))
	scores := make([]int64, arcade.players)
	// turn reports whether someone was passed in the top ten.
	turn := func() bool {
		from := nextClimber(len(scores), random)
		score := scores[from] + climb(from, random)
		to, _ := slices.BinarySearchFunc(scores[:from], score-1, func(a, b int64) int { return cmp.Compare(b, a) })
		copy(scores[to+1:from+1], scores[to:from])
		scores[to] = score
		return to < from && to < 10
	}
	for range 3 * turnsPerDay {
		turn()
	}

	passes := 0
	for range 1000 {
		if turn() {
			passes++
		}
	}
	require.Greater(t, passes, 100)
	require.Less(t, scores[0]-scores[len(scores)-1], int64(50_000), "the field has come apart")
}
