package fitness

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// HasEvicted reports whether the master that has the tag admits to evicting keys. Scratch keys, which expire, go first.
func HasEvicted(ctx context.Context, l *link.Link, tag string) bool {
	count, _ := link.Ask(ctx, l, func(ctx context.Context, _ redis.UniversalClient) (string, error) {
		master, err := l.MasterOf(ctx, tag)
		if err != nil {
			return "", err
		}
		info := redis.NewInfoCmd(ctx, "info", "stats")
		err = master.Process(ctx, info)
		return info.Item("Stats", "evicted_keys"), err
	})
	return count != "" && count != "0"
}
