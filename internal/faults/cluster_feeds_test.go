package faults

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// awaitMessages waits until a score through s costs the nodes just these messages.
func awaitMessages(s *server, cluster *redistest.Cluster, want []redistest.Messages) {
	s.t.Helper()
	write := func() { s.add("board", "kim", 1) }
	deadline := time.Now().Add(patience)
	for got := cluster.MessagesDuring(write); !slices.Equal(got, want); got = cluster.MessagesDuring(write) {
		require.True(s.t, time.Now().Before(deadline), "want %v, got %v", want, got)
		time.Sleep(poll)
	}
}

// awaitSharded waits until s listens to "board" at its master, and a score through s is a message for that node alone.
func awaitSharded(s *server, cluster *redistest.Cluster) {
	s.t.Helper()
	owner := cluster.Owner(cluster.Slot("board"))
	if !owner.HasShardedPubSub() {
		return
	}
	require.Eventually(s.t, func() bool { return len(owner.Do("PUBSUB", "SHARDCHANNELS", "*{board}*").([]any)) == 1 }, patience, poll)
	want := make([]redistest.Messages, len(cluster.Nodes))
	want[slices.Index(cluster.Nodes, owner)].Sharded = 1
	awaitMessages(s, cluster, want)
}

func TestReleasesHearEachOtherOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	flags := []string{"--redis-url", cluster.URL(), "--redis-mode", "cluster"}
	current, released := startServer(t, flags...), startReleasedServer(t, flags...)
	viewer := startWatched(current)
	owner := cluster.Owner(cluster.Slot("board"))
	broadcast := slices.Repeat([]redistest.Messages{{Relayed: 1}}, len(cluster.Nodes))
	broadcast[slices.Index(cluster.Nodes, owner)] = redistest.Messages{Broadcast: 1}

	awaitSharded(current, cluster)
	awaitMessages(released, cluster, broadcast)
	viewer.requireRight()

	// The release subscribes to every board at the master of its first.
	require.NotSame(t, owner, cluster.Owner(cluster.Slot("elsewhere")))
	released.create("elsewhere", "")
	released.watch("elsewhere", "kim")
	releasedViewer := released.watch("board", "kim")
	awaitMessages(current, cluster, broadcast)
	releasedViewer.requireRight()
	viewer.requireRight()

	released.process.Kill()
	awaitSharded(current, cluster)

	owner.Do("SAVE")
	owner.Restart()
	cluster.AwaitHealthy()
	awaitSharded(current, cluster)
	viewer.requireRight()
}
