package nameindex

import (
	"fmt"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestTheLeadIsTheRarestOfTheLongestWords(t *testing.T) {
	x := unindexed(t, redistest.Embedded(t), named)
	finishPass(t, x, "")
	lead, err := x.Rarest(t.Context(), Words{"k", "k", "ki", "kim", "unknown"})
	require.Equal(t, []any{Lead{0, "unknown"}, nil}, []any{lead, err})
}

func TestCandidatesOfOneCrowdedShardAreNotAll(t *testing.T) {
	client := redistest.Embedded(t)
	x := unindexed(t, client, 0)
	for i := range 20 {
		client.ZAdd(t.Context(), string(x.shards[0].Words), redis.Z{Member: fmt.Sprint("kim\x00p", i)})
	}
	for most, want := range map[int]bool{19: false, 20: true} {
		found, areAll, err := x.Candidates(t.Context(), Lead{20, "kim"}, most)
		require.Equal(t, []any{want, want, nil}, []any{len(found) == 20, areAll, err})
	}
}
