package redistest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Messages counts the pub/sub messages that one node of a cluster has handled.
type Messages struct {
	// Broadcast and Sharded were published there, by PUBLISH and SPUBLISH. Relayed were broadcast by another node.
	Broadcast, Sharded, Relayed int
}

func (s *Server) messages() Messages {
	s.t.Helper()
	stats := fmt.Sprint(s.Do("INFO", "commandstats"), s.Do("CLUSTER", "INFO"))
	count := func(label string) (n int) {
		if match := regexp.MustCompile(label + `(\d+)`).FindStringSubmatch(stats); match != nil {
			n, _ = strconv.Atoi(match[1])
		}
		return n
	}
	return Messages{count("cmdstat_publish:calls="), count("cmdstat_spublish:calls="), count("cluster_stats_messages_publish_received:")}
}

// MessagesDuring returns what each node handles for work, in the order of Nodes. A stopped node's counts are zero.
func (c *Cluster) MessagesDuring(work func()) []Messages {
	c.t.Helper()
	running := c.running()
	c.flushBus(running)
	counts := make([]Messages, len(c.Nodes))
	for _, node := range running {
		counts[slices.Index(c.Nodes, node)] = node.messages()
	}
	work()
	c.flushBus(running)
	for _, node := range running {
		i, now := slices.Index(c.Nodes, node), node.messages()
		// Less the second flush's own.
		counts[i] = Messages{now.Broadcast - counts[i].Broadcast - 1, now.Sharded - counts[i].Sharded, now.Relayed - counts[i].Relayed - (len(running) - 1)}
	}
	return counts
}

// flushBus waits for the broadcasts that are on their way, by having each node send one more behind them.
func (c *Cluster) flushBus(nodes []*Server) {
	c.t.Helper()
	const channel = "redistest:flush"
	var conns []*redis.PubSub
	receive := func(conn *redis.PubSub) {
		_, err := conn.ReceiveTimeout(c.t.Context(), patience)
		require.NoError(c.t, err)
	}
	for _, node := range nodes {
		conn := node.admin.Subscribe(c.t.Context(), channel)
		defer conn.Close()
		receive(conn)
		conns = append(conns, conn)
	}
	for _, node := range nodes {
		node.Do("PUBLISH", channel, "")
		for _, conn := range conns {
			receive(conn)
		}
	}
}

// Listeners returns how many connections to this node subscribe to the channel, in each way. Redis 6.2 has only the classic one.
func (s *Server) Listeners(channel string) (classic, sharded int64) {
	ctx := s.t.Context()
	return s.admin.PubSubNumSub(ctx, channel).Val()[channel], s.admin.PubSubShardNumSub(ctx, channel).Val()[channel]
}

// HasShardedPubSub is false for Redis 6.2.
func (s *Server) HasShardedPubSub() bool {
	return s.admin.PubSubShardNumSub(s.t.Context(), "any").Err() == nil
}
