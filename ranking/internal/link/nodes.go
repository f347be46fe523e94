package link

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking/internal/panics"
)

// nodesLife spares most polls a CLUSTER SLOTS, which costs Redis more than they do.
const nodesLife = 5 * time.Second

// nodes asks a cluster's nodes who listens there. Replicas count, as a connection outlasts its master's demotion.
// It is for one goroutine.
type nodes struct {
	cluster *redis.ClusterClient
	clients []*redis.Client
	expires time.Time
}

// withClassicListeners returns those of the channels on which somebody hears only broadcasts.
// A [Listener] subscribes both ways, so that is where a node has more classic subscribers than sharded ones.
func (n *nodes) withClassicListeners(ctx context.Context, channels []string) (map[string]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, CallBudget)
	defer cancel()
	if err := n.list(ctx); err != nil {
		return nil, err
	}
	var group errgroup.Group
	var mu sync.Mutex
	found := make(map[string]bool)
	for _, node := range n.clients {
		group.Go(panics.Caught(func() error {
			pipe := node.Pipeline()
			// In this order, a Listener that arrives in between hides nobody.
			sharded, classic := pipe.PubSubShardNumSub(ctx, channels...), pipe.PubSubNumSub(ctx, channels...)
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for channel, count := range classic.Val() {
				if count > sharded.Val()[channel] {
					found[channel] = true
				}
			}
			return nil
		}))
	}
	if err := group.Wait(); err != nil {
		n.expires = time.Time{} // the node may have left
		return nil, err
	}
	return found, nil
}

func (n *nodes) list(ctx context.Context) error {
	if time.Now().Before(n.expires) {
		return nil
	}
	var mu sync.Mutex
	n.clients = nil
	err := n.cluster.ForEachShard(ctx, func(_ context.Context, node *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		n.clients = append(n.clients, node)
		return nil
	})
	if err == nil {
		n.expires = time.Now().Add(nodesLife)
	}
	return err
}
