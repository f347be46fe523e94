package copying

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// The types of key that a store has, as TYPE names them.
const (
	typeString = "string"
	typeHash   = "hash"
	typeSet    = "zset"
	typeStream = "stream"
)

// page is a part of a key's content.
type page struct {
	key, keyType string
	// values holds what the type's command takes for each: a string; a field and its value; a score and its member; an id and its fields.
	values          [][]string
	isFirst, isLast bool
	// expiresAt is by this process's clock, so that the two sides' need not agree. It is zero without a TTL.
	expiresAt time.Time
}

func (p page) writeTo(ctx context.Context, pipe redis.Pipeliner) {
	switch {
	case len(p.values) == 0:
	case p.keyType == typeString:
		pipe.Set(ctx, p.key, p.values[0][0], 0)
	case p.keyType == typeHash:
		pipe.Do(ctx, p.command("hset", p.values...)...)
	case p.keyType == typeSet:
		pipe.Do(ctx, p.command("zadd", p.values...)...)
	case p.keyType == typeStream:
		if p.isFirst {
			pipe.Unlink(ctx, p.key) // SCAN may name a key twice, and a stream takes an id only once.
		}
		for _, entry := range p.values {
			pipe.Do(ctx, p.command("xadd", entry)...)
		}
	}
	// Last, or a key that expired between two pages would come back for good.
	if p.isLast && !p.expiresAt.IsZero() {
		pipe.PExpire(ctx, p.key, max(time.Until(p.expiresAt), time.Millisecond))
	}
}

func (p page) command(name string, values ...[]string) []any {
	args := append(make([]any, 0, 2+2*len(values)), name, p.key)
	for _, value := range values {
		for i := range value {
			args = append(args, &value[i]) // a pointer saves an allocation
		}
	}
	return args
}
