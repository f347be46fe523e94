package redistest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const (
	clusterMasters = 3
	clusterSlots   = 16384
)

// Cluster is a Redis Cluster of three masters.
type Cluster struct {
	Nodes []*Server // the first three start as masters; node i+3 as the replica of node i
	t     testing.TB
}

// StartCluster runs a cluster with that many replicas of each master, and waits until every node
// serves. The arguments are added to each node's command line.
func StartCluster(t testing.TB, replicas int, redisArgs ...string) *Cluster {
	t.Helper()
	c := &Cluster{t: t}
	for i := range clusterMasters * (1 + replicas) {
		node := Start(t, append([]string{"--cluster-enabled", "yes"}, redisArgs...)...)
		node.Do("CLUSTER", "SET-CONFIG-EPOCH", i+1)
		if i < clusterMasters {
			first, next := i*clusterSlots/clusterMasters, (i+1)*clusterSlots/clusterMasters
			require.NoError(t, node.admin.ClusterAddSlotsRange(t.Context(), first, next-1).Err())
		}
		for _, earlier := range c.Nodes {
			node.Do("CLUSTER", "MEET", "127.0.0.1", portOf(earlier.Addr))
		}
		c.Nodes = append(c.Nodes, node)
	}
	for i, replica := range c.Nodes[clusterMasters:] {
		master := c.Nodes[i%clusterMasters]
		await(t, "the replica to learn of its master", func() error {
			return replica.admin.ClusterReplicate(t.Context(), master.nodeID()).Err()
		})
	}
	for i, replica := range c.Nodes[clusterMasters:] {
		master := c.Nodes[i%clusterMasters]
		replica.AwaitReplicating(master)
		for _, node := range c.Nodes {
			await(t, "every node to learn of the replica", func() error {
				return node.reports(replica.nodeID(), "CLUSTER", "REPLICAS", master.nodeID())
			})
		}
	}
	c.AwaitHealthy()
	return c
}

// URL returns a URL for the mode "cluster" that names every node.
func (c *Cluster) URL() string { return seedURL(c.Nodes) }

// Client returns a new client, which is closed when the test ends.
func (c *Cluster) Client() *redis.ClusterClient {
	options, err := redis.ParseClusterURL(c.URL())
	require.NoError(c.t, err)
	options.ContextTimeoutEnabled = true
	return closeWithTest(c.t, redis.NewClusterClient(options))
}

// AwaitHealthy waits until every running node holds that all slots are served.
func (c *Cluster) AwaitHealthy() {
	c.t.Helper()
	for _, node := range c.running() {
		await(c.t, "the cluster to serve", func() error { return node.reports("cluster_state:ok", "CLUSTER", "INFO") })
	}
}

// Slot returns the slot of key.
func (c *Cluster) Slot(key string) int {
	return int(c.running()[0].Do("CLUSTER", "KEYSLOT", key).(int64))
}

// Owner waits until a running node is the master of slot, and returns it.
func (c *Cluster) Owner(slot int) (owner *Server) {
	c.t.Helper()
	await(c.t, "the slot to have a master", func() error {
		for _, node := range c.running() {
			//nolint:staticcheck // Redis 6.2 has no CLUSTER SHARDS.
			for _, r := range node.admin.ClusterSlots(c.t.Context()).Val() {
				if r.Start <= slot && slot <= r.End && r.Nodes[0].Addr == node.Addr {
					owner = node
					return nil
				}
			}
		}
		return fmt.Errorf("no running node claims slot %d", slot)
	})
	return owner
}

// FailOver stops the master of slot, with [Process.Kill] or [Process.Freeze], and waits until the
// cluster has elected its replica. It returns both, and leaves the former as it is.
func (c *Cluster) FailOver(slot int, stop func(*Process)) (former, elected *Server) {
	c.t.Helper()
	// Only for this while: on a busy machine a short timeout causes failovers of its own.
	setNodeTimeout := func(milliseconds int) {
		for _, node := range c.running() {
			node.Do("CONFIG", "SET", "cluster-node-timeout", milliseconds)
		}
	}
	setNodeTimeout(1500)
	former = c.Owner(slot)
	stop(former.Process)
	elected = c.Owner(slot)
	setNodeTimeout(15_000)
	c.AwaitHealthy()
	return former, elected
}

func (c *Cluster) running() []*Server {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(node *Server) bool { return !node.Running() || node.frozen })
}

func (s *Server) nodeID() string { return s.Do("CLUSTER", "MYID").(string) }

// seedURL names the first server as the host and the others as addr parameters.
func seedURL(servers []*Server) string {
	var others []string
	for _, s := range servers[1:] {
		others = append(others, "addr="+s.Addr)
	}
	return servers[0].URL() + "?" + strings.Join(others, "&")
}
