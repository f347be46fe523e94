package boards

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// TablesPerStep bounds the tables of a board that one call to Redis looks at.
const TablesPerStep = 100

// StoredTables returns up to [TablesPerStep] tables that hold data, expired ones too, from the latest period before the given one.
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

// Drop unlinks the tables' keys that are the board's own, so never an attached one.
func (b *Board) Drop(ctx context.Context, tables []keys.TableID) error {
	drop := &scripts.Drop{Index: b.opened.Index}
	for _, id := range tables {
		drop.Tables, drop.Unlink = append(drop.Tables, id.String()), append(drop.Unlink, b.Keys.AllOfTable(id)...)
	}
	_, err := b.registry.Link.Write(ctx, scripts.For(drop))
	return err
}

// sweep drops a few tables that are no longer kept, once in each period. Reads do not depend on it.
func (b *Board) sweep(ctx context.Context, r *Rules) {
	if b.swept.Swap(r.Current.End) == r.Current.End {
		return
	}
	oldest, limited := r.oldestKept()
	if !limited {
		return
	}
	tables, err := b.StoredTables(ctx, oldest)
	if len(tables) > 0 {
		err = b.Drop(ctx, tables)
	}
	if err != nil || len(tables) == TablesPerStep {
		b.swept.Store(0) // the next write goes on
	}
}
