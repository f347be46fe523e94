package faults

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// releasedBoards have the settings that each name stands for.
var releasedBoards = map[string]string{"dense": "ranks: DENSE", "ascending": "order: ASC", "composite": "encoding: COMPOSITE"}

// everyEntry returns all that the API says of the entries of releasedBoards.
func (s *server) everyEntry() map[string][]map[string]any {
	s.t.Helper()
	entries := map[string][]map[string]any{}
	for board := range releasedBoards {
		entries[board] = tableOf[map[string]any](s, board, rowFields+" achievedAt metadata player { name }")
		require.NotEmpty(s.t, entries[board])
	}
	return entries
}

func TestEmbeddedFolderOfTheReleaseOpensWholeAndIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	old := startReleasedServer(t, "--data-dir", dir)
	for board, settings := range releasedBoards {
		old.create(board, settings)
		for i := range 40 {
			old.Must(`mutation($board: String!, $player: ID!, $name: String, $score: Score!, $metadata: JSON) {
				submitScore(input: {leaderboard: $board, playerId: $player, score: $score, metadata: $metadata}) { changed }
				updatePlayer(playerId: $player, name: $name) { name } }`,
				vars{"board": board, "player": accountID(i), "name": fmt.Sprint("이름 ", i), "score": i % 7, "metadata": vars{"lap": i}})
		}
	}
	keyed := score{Board: "dense", Player: "kim", Value: 5, Key: "once"}
	old.insist(keyed)
	want := old.everyEntry()
	old.shutDown()
	releasedFile := filepath.Join(dir, "store.db")
	written := contentOf(t, releasedFile)

	s := startEmbeddedServer(t, dir)
	require.Equal(t, want, s.everyEntry())
	require.True(t, s.insist(keyed).Replayed, "the release's receipt")

	for _, end := range []func(){func() { s.process.Kill() }, s.shutDown, func() { s.process.Kill() }} {
		for board := range releasedBoards {
			s.add(board, accountID(0), 3)
		}
		want = s.everyEntry()
		end()
		s.reopen()
		require.Equal(t, want, s.everyEntry())
		require.Equal(t, written, contentOf(t, releasedFile))
	}
}

func TestEmbeddedFolderInUseIsRefusedByEitherRelease(t *testing.T) {
	t.Parallel()
	today := newEmbeddedServer
	release := func(t *testing.T, dir string) *server { return newReleasedServer(t, "--data-dir", dir) }
	for name, servers := range map[string][2]func(*testing.T, string) *server{
		"the release first": {release, today},
		"the release last":  {today, release},
		"today's twice":     {today, today},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			owner := servers[0](t, dir)
			owner.reopen()
			owner.create("board", "")
			owner.add("board", "kim", 1)

			require.Contains(t, servers[1](t, dir).refusal(), "in use by another server")
			owner.add("board", "kim", 2)
			owner.shutDown()
			require.Equal(t, []row{{"kim", 1, 3}}, startEmbeddedServer(t, dir).rows("board"))
		})
	}
}
