package demo

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestTheCupKeepsRunsAndRewardsItsWinner(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx, once := t.Context(), *cup
		once.settings.Schedule = nil // so that the test, and not the clock, ends it
		require.NoError(t, once.create(ctx, s))
		require.NoError(t, once.fill(ctx, s))
		require.NoError(t, once.takeTurn(ctx, s, rand.New(rand.NewPCG(1, 1))))

		page, err := table(t, s, "cup").Runs(ctx, store.RunQuery{First: 100})
		require.NoError(t, err)
		require.Len(t, page.Runs, cup.players+1)

		ended, err := s.Update(ctx, "cup", func(settings *ranking.Settings) { settings.ClosesAt = new(time.Now().Add(-time.Minute)) })
		require.NoError(t, err)
		winner, err := entryAt(ctx, s, "cup", 0)
		require.NoError(t, err)
		rewards, err := ended.Rewards(ctx, winner.PlayerID, 10, nil)
		require.NoError(t, err)
		require.Len(t, rewards, 1)
		require.Equal(t, "Champion", rewards[0].Tier.Name)
	})
}
