package nameindex

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
)

const named = 100

var silent = slog.New(slog.DiscardHandler)

// unindexed returns the index of a store with so many profiles, of which the first few have a name.
func unindexed(t *testing.T, client redis.UniversalClient, count int) *Index {
	registry := boards.NewRegistry(link.New(client, 0, silent), keys.Space{Prefix: "game"}, nil, 1)
	_, err := client.Pipelined(t.Context(), func(pipe redis.Pipeliner) error {
		for i := range count {
			profile := "\n{}"
			if i < named {
				profile = `"Kim"` + profile
			}
			pipe.Set(t.Context(), string(registry.Keys.Profile(fmt.Sprint("p", i))), profile, 0)
		}
		return nil
	})
	require.NoError(t, err)
	return New(registry, profiles.New(registry.Link, registry.Clock, registry.Keys))
}

// finishPass goes on from a position, and wants the index to be whole only at the end.
func finishPass(t *testing.T, x *Index, position string) (steps int) {
	for ; steps == 0 || position != ""; steps++ {
		isWhole, err := x.IsWhole(t.Context())
		require.Equal(t, []any{false, nil}, []any{isWhole, err})
		position, err = x.step(t.Context(), position, silent)
		require.NoError(t, err)
	}
	isWhole, err := x.IsWhole(t.Context())
	require.Equal(t, []any{true, nil}, []any{isWhole, err})
	lead, err := x.Rarest(t.Context(), WordsOf("kim"))
	require.Equal(t, []any{named, nil}, []any{lead.Count, err})
	return steps
}

func TestAPassGoesOnFromItsPosition(t *testing.T) {
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		require.Greater(t, finishPass(t, unindexed(t, client, (pagesPerStep-keys.IndexShards)*keysPerPage), ""), 1)
	})
}

func TestAPassScansAnewWhenAnotherNodeHasItsMastersPlace(t *testing.T) {
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		const nearTheEnd = `{"shard": 8, "masters": [{"tag": "0", "address": "gone:6379"}], "cursor": 18446744073709551615}`
		finishPass(t, unindexed(t, client, named), nearTheEnd)
	})
}

func TestAPassLeavesAnUnfinishedCopyAlone(t *testing.T) {
	client := redistest.Embedded(t)
	x := unindexed(t, client, named)
	require.NoError(t, client.HSet(t.Context(), string(x.boards.Keys.Registry()), "#format", keys.UnfinishedCopy).Err())
	_, err := x.step(t.Context(), "", silent)
	require.ErrorContains(t, err, "a copy into this store did not finish")
	require.Empty(t, client.Keys(t.Context(), "*index*").Val())
}

func TestTheSecondPassToEndIsEnoughWhileServersKeepAsking(t *testing.T) {
	client := redistest.Embedded(t)
	x := unindexed(t, client, 0)
	x.mustAsk.Store(true)
	x.awaitsPass.Store(true)
	for i, end := range []int{100, 100, 200, 200, 300} {
		client.Set(t.Context(), string(x.boards.Keys.IndexChecked()), fmt.Sprint("whole ", end), 0)
		x.askIfDue(t.Context())
		isWhole, err := x.IsWhole(t.Context())
		require.Equal(t, []any{end == 300, nil}, []any{isWhole, err}, i)
	}
}
