package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// startWatched puts kim fourth on "board", and returns a viewer who follows kim.
func startWatched(s *server) *viewer {
	s.create("board", "")
	for i, player := range []string{"abe", "bea", "cid", "kim"} {
		s.add("board", player, int64(40-10*i))
	}
	return s.watch("board", "kim")
}

func TestRankChangesWhilePubSubIsDown(t *testing.T) {
	t.Parallel()
	for name, breakPubSub := range map[string]func(*testing.T, *redistest.Proxy) (mend func()){
		"killed": func(t *testing.T, proxy *redistest.Proxy) func() {
			proxy.Stall() // Or it would be back before the write.
			require.Equal(t, 1, proxy.Cut(redistest.Subscribers))
			return func() {
				proxy.Resume()
				proxy.Cut(redistest.All)
			}
		},
		"silent": func(t *testing.T, proxy *redistest.Proxy) func() {
			require.Equal(t, 1, proxy.Silence(redistest.Subscribers))
			return func() {}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := redistest.Start(t)
			proxy := redistest.NewProxy(t, redis.Addr)
			viewer := startWatched(startServer(t, "--redis-url", proxy.URL()))
			other := startServer(t, "--redis-url", redis.URL())

			mend := breakPubSub(t, proxy)
			assert.Equal(t, submission{Entry: row{"kim", 2, 35}, PreviousRank: 4}, other.add("board", "kim", 25))
			mend()

			viewer.requireRight()
			assert.Equal(t, []change{moved("kim", 2, 35)}, viewer.events())
		})
	}
}

func TestViewersFollowARestartThatLostWrites(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.URL())
	viewer := startWatched(s)
	s.startFamily()
	familyViewer := s.watchCountry(season, "de", "kim")
	redis.Do("SAVE")
	s.enter(member{"kim", 25, "de", "owls"})
	familyViewer.requireRight()
	s.add("board", "kim", 25)
	viewer.requireRight()

	redis.Restart()
	require.Equal(t, row{"kim", 4, 10}, rowOf(s.rows("board"), "kim"))
	viewer.requireRight()
	s.requireFamily(abe, bea, cid, kim)
	familyViewer.requireRight()

	s.add("board", "kim", 100)
	viewer.requireRight()
}

func startWatchedOnSentinel(t *testing.T) (*redistest.Sentinel, *server, *viewer) {
	sentinel := redistest.StartSentinel(t)
	s := startServer(t, "--redis-url", sentinel.URL(), "--redis-mode", "sentinel")
	viewer := startWatched(s)
	sentinel.Replica.AwaitReplicating(sentinel.Master)
	return sentinel, s, viewer
}

// The test also shows what the docs warn of: without --redis-replicas, a failover can lose an acknowledged score.
func TestViewersFollowAFailoverThatLostWrites(t *testing.T) {
	t.Parallel()
	sentinel, s, viewer := startWatchedOnSentinel(t)

	// The replica cannot log in again, so it misses what follows.
	sentinel.Replica.Do("CONFIG", "SET", "masterauth", "wrong")
	require.Equal(t, int64(1), sentinel.Master.Do("CLIENT", "KILL", "TYPE", "replica"))
	s.add("board", "kim", 25)
	viewer.requireRight()
	sentinel.Master.Kill()
	sentinel.AwaitFailover()

	require.Equal(t, row{"kim", 4, 10}, rowOf(s.rows("board"), "kim"))
	viewer.requireRight()
}

// A master that hangs closes no connection, unlike one that is killed.
func TestViewersLeaveAFrozenSentinelMaster(t *testing.T) {
	t.Parallel()
	sentinel, s, viewer := startWatchedOnSentinel(t)

	sentinel.Master.Freeze()
	sentinel.AwaitFailover()

	require.Equal(t, row{"kim", 2, 35}, s.insist(score{Board: "board", Player: "kim", Value: 25, Key: "match-1"}).Entry)
	viewer.requireRight()
}

func TestViewersLeaveAFrozenClusterMaster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 1)
	s := startServer(t, "--redis-url", cluster.URL(), "--redis-mode", "cluster")
	viewer := startWatched(s)
	cluster.FailOver(cluster.Slot("board"), (*redistest.Process).Freeze)

	require.Equal(t, row{"kim", 2, 35}, s.insist(score{Board: "board", Player: "kim", Value: 25, Key: "match-1"}).Entry)
	viewer.requireRight()
	awaitSharded(s, cluster)
	viewer.requireRight()
}

// Each server caches settings, and must not take a later change for the one that was lost.
func TestSettingsFollowARestartThatLostAChange(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	servers := startTwoServers(t, "--redis-url", redis.URL())
	servers[0].create("board", "")
	redis.Do("SAVE")
	const limit = `mutation($max: Score) { updateLeaderboard(name: "board", input: {maxScore: $max}) { name } }`
	servers[0].Must(limit, vars{"max": 1000})
	servers[0].add("board", "kim", 1)

	redis.Restart()
	servers[1].AwaitReady()
	servers[1].Must(limit, vars{"max": 10})
	_, code := servers[0].submit(score{Board: "board", Player: "kim", Value: 500})
	assert.Equal(t, ranking.ScoreOutOfRange, code)
}
