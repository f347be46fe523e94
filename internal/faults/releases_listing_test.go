package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestBoardsThatTheReleasedServerHidAreListedOnceItShowsThem(t *testing.T) {
	t.Parallel()
	const boards, public = 100, "tiebreak:{#boards}:names:PUBLIC"
	redis := redistest.Start(t)
	former := startReleasedServer(t, "--redis-url", redis.URL())
	show := func(i int, visibility string) string {
		return fmt.Sprintf(`updateLeaderboard(name: "b%d", input: {visibility: %s}) { name }`, i, visibility)
	}
	former.mutateAll(boards, func(i int) string { return fmt.Sprintf(`createLeaderboard(input: {name: "b%d"}) { name }`, i) })
	former.mutateAll(boards, func(i int) string { return show(i, "PRIVATE") })

	current := startServer(t, "--redis-url", redis.URL(), "--admin-key", strings.Repeat("k", 32))
	const list = `{ leaderboards(first: 1) { nodes { name } } }`
	require.JSONEq(t, `{"leaderboards": {"nodes": []}}`, current.Must(list, nil))
	require.EqualValues(t, 0, redis.Do("ZCARD", public))

	former.add("b42", "kim", 1)
	former.mutate(show(42, "PUBLIC"))
	require.JSONEq(t, `{"leaderboards": {"nodes": [{"name": "b42"}]}}`, current.Must(list, nil))
}
