package nameindex

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// maxCounted bounds the words of a search that are counted. Long ones are the likeliest to be rare.
const maxCounted = 4

// Lead is the word of a search that the fewest words in the index start with.
type Lead struct {
	Count int
	start string
}

// Rarest takes one or more words.
func (x *Index) Rarest(ctx context.Context, words Words) (Lead, error) {
	longest := slices.SortedStableFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) })
	leads := make([]Lead, min(len(longest), maxCounted))
	counts, err := x.boards.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for i := range leads {
			leads[i].start = longest[i]
			from, to := leads[i].bounds()
			for _, shard := range x.shards {
				pipe.ZLexCount(ctx, string(shard.Words), from, to)
			}
		}
	})
	if err != nil {
		return Lead{}, err
	}
	for i, count := range counts {
		leads[i/keys.IndexShards].Count += int(count.(*redis.IntCmd).Val())
	}
	return slices.MinFunc(leads, func(a, b Lead) int { return a.Count - b.Count }), nil
}

// bounds ends with a byte that UTF-8 never has.
func (l Lead) bounds() (from, to string) { return "[" + l.start, "(" + l.start + "\xff" }

// Candidates returns up to that many distinct players who may have the lead's word, and whether they are all.
func (x *Index) Candidates(ctx context.Context, lead Lead, most int) (playerIDs []string, areAll bool, _ error) {
	perShard := most + 1
	if lead.Count > most {
		perShard = most/keys.IndexShards + 1
	}
	from, to := lead.bounds()
	ranges, err := x.boards.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, shard := range x.shards {
			pipe.ZRangeArgs(ctx, redis.ZRangeArgs{Key: string(shard.Words), Start: from, Stop: to, ByLex: true, Count: int64(perShard)})
		}
	})
	if err != nil {
		return nil, false, err
	}
	for _, members := range ranges {
		for _, member := range members.(*redis.StringSliceCmd).Val() {
			_, id, _ := strings.Cut(member, "\x00")
			playerIDs = append(playerIDs, id)
		}
	}
	areAll = max(lead.Count, len(playerIDs)) <= most
	playerIDs = playerIDs[:min(len(playerIDs), most)]
	slices.Sort(playerIDs)
	return slices.Compact(playerIDs), areAll, nil
}
