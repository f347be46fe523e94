package link

import (
	"context"
	"strconv"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
)

// everySlot is a number below which each slot of a cluster has a tag.
const everySlot = 110_000

// MasterOf returns the client of the one node that has key.
func (l *Link) MasterOf(ctx context.Context, key string) (redis.UniversalClient, error) {
	if cluster, ok := l.client.(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, key)
	}
	return l.client, nil
}

// AtMaster returns err with the address of the cluster's master that has key before its message. It is for operators.
func (l *Link) AtMaster(ctx context.Context, key string, err error) error {
	if cluster, ok := l.client.(*redis.ClusterClient); ok && err != nil {
		if master, _ := cluster.MasterForKey(ctx, key); master != nil {
			return ranking.InField(master.Options().Addr, err)
		}
	}
	return err
}

// TagOnEachMaster returns hash tags that between them reach every master once.
func (l *Link) TagOnEachMaster(ctx context.Context) ([]string, error) {
	cluster, ok := l.client.(*redis.ClusterClient)
	if !ok {
		return []string{"0"}, nil
	}
	return Ask(ctx, l, func(ctx context.Context, _ redis.UniversalClient) (tags []string, err error) {
		var mu sync.Mutex
		unreached := make(map[string]bool)
		err = cluster.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
			mu.Lock()
			defer mu.Unlock()
			unreached[master.Options().Addr] = true
			return nil
		})
		for n := 0; err == nil && len(unreached) > 0 && n < everySlot; n++ {
			var master *redis.Client
			if master, err = cluster.MasterForKey(ctx, strconv.Itoa(n)); err == nil && unreached[master.Options().Addr] {
				delete(unreached, master.Options().Addr)
				tags = append(tags, strconv.Itoa(n))
			}
		}
		return tags, err
	})
}
