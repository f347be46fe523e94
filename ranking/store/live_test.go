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

// This test of package live is here because it needs a later release's store.

func hubOf(t *testing.T, s *store.Store) *live.Hub {
	hub := live.New(s)
	t.Cleanup(func() {
		hub.Close()
		require.NoError(t, s.Close())
	})
	return hub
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

		_, err = store.NewLater(client).Update(ctx, "b", func(s *ranking.Settings) { s.Title = new("later") })
		require.NoError(t, err)
		require.Nil(t, <-top.C)
		require.Equal(t, ranking.Unavailable, ranking.CodeOf(top.Err()))
		require.ErrorContains(t, top.Err(), "upgrade Tiebreak")
	})
}
