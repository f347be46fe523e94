package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/released"
)

// runDocumented runs those of the shell blocks in docs/clocks.md, counted from 1, for "board".
func runDocumented(t *testing.T, redis *redistest.Server, s *server, steps ...int) {
	page, err := os.ReadFile("../../docs/clocks.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1)
	script := fmt.Sprintf("set -e\ntiebreak() { '%s' \"$@\" --url http://%s; }\n", filepath.ToSlash(released.BinaryFor(t)), s.addr)
	for _, step := range steps {
		script += string(blocks[step-1][1])
	}
	shell := exec.Command("sh", "-c", script)
	shell.Dir, shell.Env = t.TempDir(), append(os.Environ(), "REDIS_URL="+redis.URL(), "PREFIX=tiebreak", "BOARD=board")
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), "set back")
}

func TestTheDocumentedWayBackForAStuckBoard(t *testing.T) {
	t.Parallel()
	daily := fmt.Sprintf("ranks: DENSE, schedule: {unit: DAY, anchor: %q}", time.Now().Add(-12*time.Hour).UTC().Format(time.RFC3339))
	for settings, steps := range map[string][]int{daily: {1, 2, 3, 4}, composite: {1, 3}} {
		t.Run(strings.Fields(settings)[1], func(t *testing.T) {
			redis := redistest.Start(t)
			s := startServer(t, "--redis-url", redis.URL())
			s.create("board", settings)
			s.add("board", "abe", 30)
			s.add("board", "kim", 5)
			s.mutate(`banPlayer(leaderboard: "board", playerId: "cheat") { changed }`)

			// What a write leaves when the store's clock is a month ahead.
			future := time.Now().AddDate(0, 1, 0).UnixMicro()
			redis.Do("HSET", keysLike(redis, "*{board}*:state")[0], "version", future)
			redis.Do("HSET", "tiebreak:{#boards}:registry", "#clock", future)
			whileStuck := score{Board: "board", Player: "kim", Value: 15, Key: "match-1"}
			s.insist(whileStuck)
			viewer := s.watch("board", "kim")
			viewer.requireRight()

			runDocumented(t, redis, s, steps...)
			require.True(t, s.insist(whileStuck).Replayed)
			s.add("board", "zoe", 10)
			require.Equal(t, []row{{"abe", 1, 30}, {"kim", 2, 20}, {"zoe", 3, 10}}, s.rows("board"))
			viewer.requireRight()
			require.NotRegexp(t, ` E\d+ `, fmt.Sprint(redis.Do("XRANGE", keysLike(redis, "*:history")[0], "-", "+")), "no RESET, as the table has entries")
			require.Len(t, keysLike(redis, "*:order"), 1)
			require.Len(t, keysLike(redis, "*:bans"), 1)

			s.create("new", "")
			for _, board := range []string{"board", "new"} {
				var data struct{ Leaderboard struct{ Version int64 } }
				s.Post(`query($name: String!) { leaderboard(name: $name) { version } }`, vars{"name": board}).Decode(&data)
				require.WithinDuration(t, time.Now(), time.UnixMicro(data.Leaderboard.Version), 10*time.Minute, board)
			}
		})
	}
}
