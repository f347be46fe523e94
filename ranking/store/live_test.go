package store_test

import (
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// These tests of package live are here because they need a later release's store.

func hubOf(t *testing.T, s *store.Store) *live.Hub {
	hub := live.New(s)
	t.Cleanup(func() {
		hub.Close()
		require.NoError(t, s.Close())
	})
	return hub
}

func TestAMoveReachesOnlyThoseWhoWatchItsTable(t *testing.T) {
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		ctx, later := t.Context(), store.NewLater(client)
		_, err := later.Create(ctx, ranking.Settings{Name: "b", Title: new("initials")})
		require.NoError(t, err)
		hub := hubOf(t, later)
		kim, err := hub.Standing(ctx, live.StandingOptions{Board: "b", PlayerID: "kim"})
		require.NoError(t, err)
		changes, err := hub.Changes(ctx, live.ChangesOptions{Board: "b"})
		require.NoError(t, err)
		<-kim.C
		<-changes.C

		// Each is first in the table of their initial.
		later.SubmitAll(ctx, []store.Submission{{Board: "b", PlayerID: "abe"}, {Board: "b", PlayerID: "kim"}, {Board: "b", PlayerID: "zoe"}})
		require.Equal(t, 2, (<-kim.C).Entry.Rank)
		for rank := 1; rank <= 3; rank++ {
			require.Equal(t, rank, (<-changes.C).Entry.Rank)
		}
	})
}

func TestSubscriptionsEndWhenTheirBoardNeedsANewerRelease(t *testing.T) {
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		ctx := t.Context()
		current, err := store.New(client, store.Config{})
		require.NoError(t, err)
		_, err = current.Create(ctx, ranking.Settings{Name: "b"})
		require.NoError(t, err)
		top, err := hubOf(t, current).Table(ctx, live.TableOptions{Board: "b", First: 1})
		require.NoError(t, err)
		<-top.C

		_, err = store.NewLater(client).Update(ctx, "b", func(s *ranking.Settings) { s.Title = new("initials") })
		require.NoError(t, err)
		require.Nil(t, <-top.C)
		require.Equal(t, ranking.Unavailable, ranking.CodeOf(top.Err()))
		require.ErrorContains(t, top.Err(), "upgrade Tiebreak")
	})
}
