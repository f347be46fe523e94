package faults

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// wipes returns a reset and a deletion of "board" that are decided on now.
func (s *server) wipes() (reset, deletion string) {
	var data struct{ Leaderboard struct{ Version int64 } }
	s.ask(`{ leaderboard(name: "board") { version } }`, &data)
	return fmt.Sprintf(`mutation { resetLeaderboard(name: "board", seen: %d) { name } }`, data.Leaderboard.Version),
		fmt.Sprintf(`mutation { deleteLeaderboard(name: "board", seen: %d) }`, data.Leaderboard.Version)
}

func TestAResetByTheReleasedServerIsAConflictToo(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	former, current := startReleasedServer(t, "--redis-url", redis.URL()), startServer(t, "--redis-url", redis.URL())
	former.create("board", scheduled)
	for _, editor := range []*server{former, current} {
		reset, deletion := current.wipes()
		former.mutate(`resetLeaderboard(name: "board") { name }`)
		editor.mutate(`updateLeaderboard(name: "board", input: {title: "T"}) { name }`)
		former.add("board", "kim", 1)

		redis.Do("CONFIG", "SET", "maxmemory", "1")
		require.Equal(t, ranking.Conflict, current.Post(deletion, nil).Code())
		require.Equal(t, ranking.Conflict, current.Post(reset, nil).Code())
		redis.Do("CONFIG", "SET", "maxmemory", "0")
		require.Equal(t, []row{{"kim", 1, 1}}, former.rows("board"))

		reset, _ = current.wipes()
		former.add("board", "zoe", 1)
		current.Must(reset, nil)
		require.Empty(t, former.rows("board"))
	}
}
