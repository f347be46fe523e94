package copying

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// recordsPerMessage is what an entry of a history counts as, since it may hold a whole batch.
const recordsPerMessage = 50

// reader pages through one key.
type reader struct {
	// page is the latest.
	page
	// asked is the size of that page, and count how many values there have been.
	asked, count int64
	cursor       uint64
	nextID       string
}

// ask adds one command to the pipeline, whose answer is for [reader.take].
func (r *reader) ask(ctx context.Context, pipe redis.Pipeliner, size int) {
	switch r.asked = int64(size); r.keyType {
	case typeString:
		pipe.Get(ctx, r.key)
	case typeHash:
		pipe.HScan(ctx, r.key, r.cursor, "", r.asked)
	case typeSet:
		pipe.ZRangeWithScores(ctx, r.key, r.count, r.count+r.asked-1)
	case typeStream:
		r.asked = 1 + r.asked/recordsPerMessage
		pipe.XRangeN(ctx, r.key, cmp.Or(r.nextID, "-"), "+", r.asked)
	}
}

func (r *reader) take(answer redis.Cmder) {
	r.values, r.isFirst = nil, r.count == 0
	switch answer := answer.(type) {
	case *redis.StringCmd:
		if r.isLast = true; answer.Err() == nil {
			r.values = [][]string{{answer.Val()}}
		}
	case *redis.ScanCmd:
		fields, cursor := answer.Val()
		r.values, r.cursor, r.isLast = slices.Collect(slices.Chunk(fields, 2)), cursor, cursor == 0
	case *redis.ZSliceCmd:
		r.values, r.isLast = scored(answer.Val()), int64(len(answer.Val())) < r.asked
	case *redis.XMessageSliceCmd:
		for _, entry := range answer.Val() {
			r.values, r.nextID = append(r.values, flattened(entry)), idAfter(entry.ID)
		}
		r.isLast = int64(len(r.values)) < r.asked
	}
	r.count += int64(len(r.values))
}

// scored writes each score with the digits that give the same double.
func scored(members []redis.Z) [][]string {
	values := make([][]string, len(members))
	for i, z := range members {
		values[i] = []string{strconv.FormatFloat(z.Score, 'g', -1, 64), z.Member.(string)}
	}
	return values
}

func flattened(entry redis.XMessage) []string {
	value := []string{entry.ID}
	for _, field := range slices.Sorted(maps.Keys(entry.Values)) {
		value = append(value, field, entry.Values[field].(string))
	}
	return value
}

func idAfter(id string) string {
	at, sequence, _ := strings.Cut(id, "-")
	n, _ := strconv.ParseUint(sequence, 10, 64) // Redis wrote it
	return at + "-" + strconv.FormatUint(n+1, 10)
}
