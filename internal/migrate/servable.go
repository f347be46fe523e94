package migrate

import (
	"context"
	"log/slog"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// checkServable refuses a Redis that a server would refuse, where the converted set could never be attached.
// It passes over what this user may not do: the server has a user of its own.
func checkServable(ctx context.Context, client redis.UniversalClient) error {
	boards, err := store.New(client, store.Config{Prefix: "tiebreak:migrate", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	defer boards.Close()
	if err := boards.Check(ctx); ranking.CodeOf(err) != ranking.Forbidden {
		return err
	}
	return nil
}
