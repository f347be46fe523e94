package store_test

import (
	"fmt"
	"net"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/released"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func startReleased(t *testing.T, redis *redistest.Server) *servertest.Client {
	addr := redistest.FreeAddr(t)
	redistest.Spawn(t, exec.Command(released.BinaryFor(t), "--listen", addr, "--redis-url", redis.URL()))
	require.Eventually(t, func() bool {
		conn, err := net.Dial("tcp", addr)
		return err == nil && conn.Close() == nil
	}, time.Minute, 10*time.Millisecond)
	client := servertest.NewClient(t, "http://"+addr)
	client.AwaitReady()
	return client
}

// dump returns every key that does not expire, with its value.
func dump(redis *redistest.Server) map[any]any {
	values := map[any]any{}
	for _, key := range redis.Do("KEYS", "*").([]any) {
		if redis.Do("TTL", key) == int64(-1) {
			values[key] = redis.Do("DUMP", key)
		}
	}
	return values
}

var reachingTheBoard = []string{
	`{ leaderboard(name: "%s") { entries { totalCount } } }`,
	`subscription { rankChanged(leaderboard: "%s") { kind } }`,
	`{ leaderboards { nodes { name } } } # %s`,
	`mutation { submitScore(input: {leaderboard: "%s", playerId: "abe", score: 1}) { changed } }`,
	`mutation { setScore(input: {leaderboard: "%s", playerId: "kim", score: 1}) { changed } }`,
	`mutation { removeEntry(leaderboard: "%s", playerId: "kim") { changed } }`,
	`mutation { banPlayer(leaderboard: "%s", playerId: "kim") { changed } }`,
	`mutation { unbanPlayer(leaderboard: "%s", playerId: "kim") { changed } }`,
	`mutation { updateLeaderboard(name: "%s", input: {title: "Mine"}) { name } }`,
	`mutation { resetLeaderboard(name: "%s") { name } }`,
	`mutation { deleteLeaderboard(name: "%s") }`,
	`mutation { createLeaderboard(input: {name: "%s"}) { name } }`,
	`mutation { erasePlayer(playerId: "kim") { entriesRemoved } } # %s`,
}

func TestTheReleasedServerKeepsOffAMarkedBoard(t *testing.T) {
	t.Parallel()
	const submit = `mutation { submitScore(input: {leaderboard: "%s", playerId: "%s", score: 5}) { changed } }`
	ctx, redis := t.Context(), redistest.Start(t)
	running, later := startReleased(t, redis), store.NewLater(redis.Client())
	running.Must(`mutation { a: createLeaderboard(input: {name: "plain"}) { name } b: createLeaderboard(input: {name: "raised"}) { name } }`, nil)
	running.Must(fmt.Sprintf(submit, "raised", "kim"), nil)

	_, err := later.Update(ctx, "raised", func(s *ranking.Settings) { s.Title = new("later") })
	require.NoError(t, err)
	_, err = later.Create(ctx, ranking.Settings{Name: "born", Title: new("later")})
	require.NoError(t, err)
	_, err = later.Submit(ctx, store.Submission{Board: "born", PlayerID: "kim"})
	require.NoError(t, err)

	restarted, before := startReleased(t, redis), dump(redis)
	for _, server := range []*servertest.Client{running, restarted} {
		for _, board := range []string{"raised", "born"} {
			for _, operation := range reachingTheBoard {
				stream := server.Subscribe(servertest.WS, fmt.Sprintf(operation, board), nil)
				require.Contains(t, []ranking.Code{ranking.Unavailable, ranking.OutcomeUnknown}, stream.Next().Code(), operation)
				stream.Close()
			}
		}
	}
	require.Equal(t, before, dump(redis))
	running.Must(fmt.Sprintf(submit, "plain", "abe"), nil)

	// Once the board is deleted, its name is anyone's again, also for a server that still has the old one cached.
	_, err = later.Delete(ctx, "raised")
	require.NoError(t, err)
	running.Must(`mutation { createLeaderboard(input: {name: "raised"}) { name } }`, nil)
	running.Must(fmt.Sprintf(submit, "raised", "abe"), nil)
}
