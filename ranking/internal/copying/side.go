package copying

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// keysPerStep bounds the keys of one pipeline.
const keysPerStep = 1000

// side is the source or the target.
type side struct {
	name   string
	client redis.UniversalClient
	space  keys.Space
}

// failed says on which side an error came, if there is one.
func (s side) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the %s: %w", s.name, err)
}

// scan calls visit with the store's keys, some at a time, but for those of a start-up check and of the name index.
// A key can come in two calls.
func (s side) scan(ctx context.Context, visit func(names []string) error) error {
	masters, err := s.masters(ctx)
	if err != nil {
		return s.failed(err)
	}
	for _, master := range masters {
		for cursor, isDone := uint64(0), false; !isDone; isDone = cursor == 0 {
			var names []string
			if names, cursor, err = master.Scan(ctx, cursor, s.space.Pattern(), keysPerStep).Result(); err != nil {
				return s.failed(err)
			}
			slices.Sort(names)
			if names = slices.DeleteFunc(slices.Compact(names), s.isLeftOut); len(names) == 0 {
				continue
			}
			if err := visit(names); err != nil {
				return err
			}
		}
	}
	return nil
}

// isLeftOut holds for the name index, as a rename between two of its pages would leave words that no erasure finds.
// A server builds it anew.
func (s side) isLeftOut(key string) bool { return s.space.IsScratch(key) || s.space.IsOfIndex(key) }

func (s side) masters(ctx context.Context) (masters []redis.Cmdable, err error) {
	cluster, ok := s.client.(*redis.ClusterClient)
	if !ok {
		return []redis.Cmdable{s.client}, nil
	}
	var mu sync.Mutex
	err = cluster.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		masters = append(masters, master)
		return nil
	})
	return masters, err
}

// existing returns those of the names that are keys.
func (s side) existing(ctx context.Context, names []string) (found []string, _ error) {
	for some := range slices.Chunk(names, keysPerStep) {
		answers, err := s.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for _, name := range some {
				pipe.Exists(ctx, name)
			}
			return nil
		})
		if err != nil {
			return nil, s.failed(err)
		}
		for i, name := range some {
			if answers[i].(*redis.IntCmd).Val() == 1 {
				found = append(found, name)
			}
		}
	}
	return found, nil
}
