package redistest_test

import (
	"net"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestEachGivesAnEmptyStore(t *testing.T) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		require.Equal(t, int64(1), client.HIncrBy(t.Context(), "counts", "n", 1).Val())
	})
}

func TestServerKeepsItsFilesAcrossARestartAndEndsWithItsTest(t *testing.T) {
	t.Parallel()
	var addr string
	t.Run("restart", func(t *testing.T) {
		server := redistest.Start(t, "--appendonly", "yes", "--appendfsync", "always")
		addr = server.Addr
		server.Do("SET", "k", "v")
		server.Restart()
		require.Equal(t, "v", server.Do("GET", "k"))
	})
	_, err := net.Dial("tcp", addr)
	require.Error(t, err)
}

func TestClusterMovesASlotWithItsKeys(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 1)
	require.NoError(t, cluster.Client().MSet(t.Context(), "{a}1", "x", "{a}2", "y").Err())
	slot := cluster.Slot("a")
	before := cluster.Owner(slot)

	cluster.MoveSlot(slot, func() { require.Equal(t, int64(1), before.Do("DBSIZE")) })

	require.NotSame(t, before, cluster.Owner(slot))
	require.Equal(t, []any{"x", "y"}, cluster.Owner(slot).Do("MGET", "{a}1", "{a}2"))
}
