package faults

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestTheReleasedServersReceiptsEndWithTheirPlayerOrBoard(t *testing.T) {
	t.Parallel()
	const prefix = `game[1]*\`
	redis := redistest.Start(t)
	flags := []string{"--redis-url", redis.URL(), "--key-prefix", prefix}
	former, current := startReleasedServer(t, flags...), startServer(t, flags...)
	former.create("board", "")
	former.create("kept", "")
	keyed := func(player string, match int) score {
		return score{Board: "board", Player: player, Value: 5, Key: fmt.Sprint("match-", match)}
	}
	former.insist(score{Board: "kept", Player: "abe", Value: 1, Key: "match-0"})
	former.insist(keyed("abe", 0))
	for match := range 30 {
		former.insist(keyed("kim", match))
	}

	current.mutate(`erasePlayer(playerId: "kim") { entriesRemoved }`)
	require.Equal(t, submission{Entry: row{"kim", 2, 5}}, current.insist(keyed("kim", 0)))
	require.Equal(t, submission{Entry: row{"kim", 1, 10}, PreviousRank: 2}, current.insist(keyed("kim", 29)))
	for _, s := range []*server{current, former} {
		require.Equal(t, submission{Entry: row{"kim", 2, 5}, Replayed: true}, s.insist(keyed("kim", 0)))
		require.True(t, s.insist(keyed("abe", 0)).Replayed)
	}

	redis.Do("EVAL", "for i = 1, 8000 do redis.call('SET', 'other' .. i, '') end return 0", 0)
	current.mutate(`deleteLeaderboard(name: "board")`)
	require.Len(t, keysLike(redis, "*:once:*"), 1)
	require.Len(t, keysLike(redis, "*{kept}*:once:*"), 1)
}
