package admin

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Of a large set, sampledRuns runs of runLength values are looked at, evenly spread.
const sampledRuns, runLength = 100, 1000

// checkAttachable refuses a key that the user may not write, or that is not absent or a sorted set of COMPOSITE values.
func (a *Admin) checkAttachable(ctx context.Context, key string) error {
	if a.boards.Keys.Owns(key) {
		return ranking.Errorf(ranking.InvalidInput,
			"redisKey: is one of Tiebreak's own keys; copy a board with `tiebreak export` and `tiebreak import`")
	}
	if err := a.checkAllowed(ctx, key); err != nil {
		return err
	}
	var kind string
	var size int64
	plain, err := link.Ask(ctx, a.boards.Link, func(ctx context.Context, client redis.UniversalClient) (_ []redis.Z, err error) {
		if kind, err = client.Type(ctx, key).Result(); kind != "zset" {
			return nil, err
		}
		if size, err = client.ZCard(ctx, key).Result(); err != nil {
			return nil, err
		}
		return client.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{
			Key: key, Start: -ranking.MaxCompositeScore, Stop: ranking.MaxCompositeScore, ByScore: true, Count: 1,
		}).Result()
	})
	switch {
	case err != nil || kind == "none":
		return err
	case kind != "zset":
		return ranking.Errorf(ranking.InvalidInput,
			"redisKey: holds a %s, not a sorted set; write its scores to a file for `tiebreak import`", kind)
	case len(plain) > 0:
		return checkValues(plain)
	}
	step := max(runLength, size/sampledRuns)
	for end := size; end > 0; end -= step {
		if err := a.checkRun(ctx, key, max(0, end-runLength), end); err != nil {
			return err
		}
	}
	return a.checkRun(ctx, key, 0, 1)
}

// checkAllowed asks as the board's scripts will: for reading and writing, and beside a key of the store's.
func (a *Admin) checkAllowed(ctx context.Context, key string) error {
	reach := &scripts.Reach{Keys: []keys.Key{keys.Key(key), a.boards.Keys.Owner(keys.TagFor(key), key)}}
	_, err := a.boards.Link.Read(ctx, scripts.For(reach))
	if link.IsKeyDenied(err) {
		return ranking.Errorf(ranking.InvalidInput,
			"redisKey: is outside the ACL of this server's Redis user; let it read and write the key with the rule ~%s", key)
	}
	return err
}

func (a *Admin) checkRun(ctx context.Context, key string, start, end int64) error {
	run, err := link.Ask(ctx, a.boards.Link, func(ctx context.Context, client redis.UniversalClient) ([]redis.Z, error) {
		return client.ZRangeWithScores(ctx, key, start, end-1).Result()
	})
	if err != nil {
		return err
	}
	return checkValues(run)
}

func checkValues(run []redis.Z) error {
	for _, z := range run {
		value := strconv.FormatFloat(z.Score, 'f', -1, 64)
		switch {
		case ranking.IsPlain(z.Score):
			return ranking.Errorf(ranking.InvalidInput,
				"redisKey: holds plain scores (%.40q has %s); convert it first with `tiebreak migrate`", z.Member, value)
		case !ranking.IsComposite(z.Score):
			return ranking.Errorf(ranking.InvalidInput, "redisKey: %.40q has %.40s, which is not a whole score within "+
				"900719 either way packed with a time; copy the set to an EXACT board with `tiebreak import`", z.Member, value)
		case ranking.ValidatePlayerID("", z.Member.(string)) != nil:
			return ranking.Errorf(ranking.InvalidInput, "redisKey: the member %.40q is not a player id (1 to 128 bytes of UTF-8 "+
				"without control characters); rename or remove it. `tiebreak migrate --dry-run` lists such members", z.Member)
		}
	}
	return nil
}
