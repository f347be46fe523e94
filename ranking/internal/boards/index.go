package boards

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// TablesPerStep bounds the tables of a board that one call to Redis looks at.
const TablesPerStep = 100

// StoredTables returns up to [TablesPerStep] whole tables that hold data, expired ones too, from the latest period before the given one.
func (b *Board) StoredTables(ctx context.Context, before int64) ([]keys.TableID, error) {
	ids, err := link.Ask(ctx, b.registry.Link, func(ctx context.Context, client redis.UniversalClient) ([]string, error) {
		return client.ZRangeArgs(ctx, redis.ZRangeArgs{
			Key: string(b.opened.Index), Start: "(" + strconv.FormatInt(before, 10), Stop: "-inf", ByScore: true, Rev: true, Count: TablesPerStep,
		}).Result()
	})
	if err != nil {
		return nil, err
	}
	return parseTableIDs(ids)
}

func parseTableIDs(texts []string) (ids []keys.TableID, err error) {
	ids = make([]keys.TableID, len(texts))
	for i, text := range texts {
		if ids[i], err = keys.ParseTableID(text); err != nil {
			return nil, records.Damaged(err)
		}
	}
	return ids, nil
}
