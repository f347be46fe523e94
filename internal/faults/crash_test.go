package faults

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

var durable = []string{"--appendonly", "yes", "--appendfsync", "always"}

func startTwoServers(t *testing.T, flags ...string) []*server {
	return []*server{startServer(t, flags...), startServer(t, flags...)}
}

// startWatchedFamily creates the family with runs, and returns a viewer of a table on a follower that players keep entering and leaving.
func startWatchedFamily(s *server) *viewer {
	s.createFamily()
	s.mutate(`updateLeaderboard(name: "` + source + `", input: {keepRuns: true}) { name }`)
	return s.watchCountry(season, "kr", "w10-0")
}

func TestRedisKilledUnderLoad(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, durable...)
	servers := startTwoServers(t, "--redis-url", redis.URL())
	servers[0].create("exact", "ranks: DENSE")
	servers[0].create("composite", "encoding: COMPOSITE")
	viewers := []*viewer{servers[0].watch("exact", watchedPlayer), servers[1].watch("composite", watchedPlayer), startWatchedFamily(servers[1])}

	load := startLoad(t, servers, "exact", "composite", source)
	for range 6 {
		load.inject(redis.Restart)
	}
	load.requireExactlyOnce()
	for _, viewer := range viewers {
		viewer.requireRight()
	}
}

func TestSentinelFailoverUnderLoad(t *testing.T) {
	t.Parallel()
	sentinel := redistest.StartSentinel(t)
	servers := startTwoServers(t, "--redis-url", sentinel.URL(), "--redis-mode", "sentinel", "--redis-replicas", "1")
	servers[0].create("board", "")
	viewer, familyViewer := servers[0].watch("board", watchedPlayer), startWatchedFamily(servers[0])

	load := startLoad(t, servers, "board", source)
	load.inject(func() {
		sentinel.Master.Kill()
		sentinel.AwaitFailover()
		rejoin(t, sentinel)
	})
	load.requireExactlyOnce()
	viewer.requireRight()
	familyViewer.requireRight()
}

// rejoin brings back the former master as a replica, sooner than the sentinels would.
func rejoin(t *testing.T, sentinel *redistest.Sentinel) {
	host, port, err := net.SplitHostPort(sentinel.Master.Addr)
	require.NoError(t, err)
	sentinel.Replica.Restart()
	sentinel.Replica.Do("REPLICAOF", host, port)
}

func TestClusterFailoverThenSlotMoveUnderLoad(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 1, "--cluster-replica-validity-factor", "0")
	servers := startTwoServers(t, "--redis-url", cluster.URL(), "--redis-mode", "cluster", "--redis-replicas", "1")
	boards := []string{"attached", "first", "second"}
	const sharedKey = "{" + source + "}game.rank" // so that the family shares its faults
	servers[0].create(boards[0], `encoding: COMPOSITE, redisKey: "`+sharedKey+`"`)
	var viewers []*viewer
	for i, board := range boards {
		if i > 0 {
			servers[0].create(board, "")
		}
		viewers = append(viewers, servers[i%2].watch(board, watchedPlayer))
	}
	viewers = append(viewers, startWatchedFamily(servers[1]))

	load := startLoad(t, servers, append(boards, source)...)
	slot := cluster.Slot(sharedKey)
	load.inject(func() {
		killed, elected := cluster.FailOver(slot, (*redistest.Process).Kill)
		killed.Restart()
		killed.AwaitReplicating(elected)
		cluster.AwaitHealthy()
	})
	for _, slot := range []int{slot, cluster.Slot("first")} { // A board's name is its hash tag.
		load.inject(func() {
			split := false
			cluster.MoveSlot(slot, func() {
				split = true
				load.awaitEveryWriter()
			})
			require.True(t, split, "the slot held no keys")
		})
	}
	load.requireExactlyOnce()
	for _, viewer := range viewers {
		viewer.requireRight()
	}
}
