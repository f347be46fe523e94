package faults

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const prizes = scheduled + ", keepRuns: true, maxRuns: 10, " + podium + ", " + everyEvent

// digestOf returns what a claim's write holds in place of its key. The reads before it name the player too.
func digestOf(key string) string {
	hash := sha256.Sum256([]byte(key + "\n"))
	return base64.RawURLEncoding.EncodeToString(hash[:15])
}

func TestLostReplyOrRequestMakesOneRunJudgementAndClaim(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t), startReceiver(t, accepting)
	proxy := redistest.NewProxy(t, redis.Addr)
	s := startServer(t, "--redis-url", proxy.URL())
	startServer(t, hook.flags(redis.URL())...)
	for board, drop := range map[string]func(string) <-chan struct{}{"replies": proxy.DropReply, "requests": proxy.DropRequest} {
		losing := func(text string, call func()) {
			t.Helper()
			dropped := drop(text)
			call()
			await(t, "a call with "+text+" to be dropped", dropped)
		}
		s.create(board, prizes)
		s.add(board, "abe", 20)
		var proposal run
		losing("kim", func() { s.add(board, "kim", 10) })
		losing("kim", func() { proposal = s.offer(board, "kim", 15) })
		// Only the write has the reason. The reads before it have the run's id and the player too.
		losing("the replay of", func() { s.mutate(judging(board, proposal, "COUNTED")) })
		require.Equal(t, []row{{"kim", 1, 25}, {"abe", 2, 20}}, s.rows(board))
		losing("the replay of", func() { s.mutate(judging(board, proposal, "VOID")) })
		require.Equal(t, []row{{"abe", 1, 20}, {"kim", 2, 10}}, s.rows(board))
		runs := s.runsOf(board, "kim")
		require.Len(t, runs, 2)
		assert.Equal(t, []run{{proposal.ID, "kim", "VOID", 15}, {runs[1].ID, "kim", "COUNTED", 10}}, runs)
		assert.JSONEq(t, `{"leaderboard": {"runsLeft": 8}}`, s.Must(`query($board: String!) { leaderboard(name: $board) { runsLeft(playerId: "kim") } }`, vars{"board": board}))

		s.mutate(settingPast(board, "kim", 5))
		losing("podium", func() { s.mutate(finalizing(board)) })
		losing(digestOf("payout-1"), func() { assert.True(t, s.isGranted(board, "kim", "payout-1")) })
		assert.False(t, s.isGranted(board, "kim", "payout-2"))
		assert.True(t, s.isGranted(board, "kim", "payout-1"))

		awaitNoBacklog(t, redis)
		events := hook.requireEvents(board, "leader.changed abe", "run.proposed kim", "leader.changed kim", "leader.changed abe",
			"leader.changed kim", "period.final 1")
		assert.Equal(t, proposal.ID, events[1].Data.RunID)
	}
}

func TestAProposalAndAClaimOfUnknownOutcomeAreRepeatedElsewhere(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.URL())
	s.create("board", prizes)
	s.mutate(settingPast("board", "kim", 5) + finalizing("board"))

	killDuring(t, redis, `proposeScore(input: {leaderboard: "board", playerId: "kim", score: 7, idempotencyKey: "match-1"}) { id }`, "kim")
	stored := s.runsOf("board", "kim")
	require.Len(t, stored, 1)
	repeated, code := s.propose(score{Board: "board", Player: "kim", Value: 7, Key: "match-1"})
	require.Empty(t, code)
	assert.Equal(t, stored[0], repeated)
	assert.Equal(t, stored, s.runsOf("board", "kim"))
	assert.Equal(t, "3", s.series()[backlogSeries], "the past period's leader and finality, and one proposal")

	killDuring(t, redis, claiming("board", "kim", "payout-1"), digestOf("payout-1"))
	assert.False(t, s.isGranted("board", "kim", "payout-2"))
	assert.True(t, s.isGranted("board", "kim", "payout-1"))
}

func TestFullRedisRefusesRunsAndClaimsButVoidsErasesAndDelivers(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t), startReceiver(t, accepting)
	s := startServer(t, "--redis-url", redis.URL())
	s.create("board", prizes)
	s.create("follower", `source: "board"`)
	s.create("plain", "")
	s.add("board", "abe", 20)
	s.add("board", "kim", 10)
	s.add("board", "kim", 15)
	cheated, proposal := s.runsOf("board", "kim")[0], s.offer("board", "zoe", 99)
	s.mutate(settingPast("board", "zoe", 5) + finalizing("board"))
	stored := func() map[string]any {
		values := contents(redis)
		// The announcing job renews its own lease.
		maps.DeleteFunc(values, func(key string, _ any) bool { return strings.Contains(key, "{#jobs}") })
		return values
	}
	before := stored()

	redis.Do("CONFIG", "SET", "maxmemory", "1")
	for _, mutation := range []string{
		`submitScore(input: {leaderboard: "board", playerId: "kim", score: 0}) { changed }`,
		`proposeScore(input: {leaderboard: "board", playerId: "kim", score: 5}) { id }`,
		judging("board", proposal, "COUNTED"),
		claiming("board", "zoe", "payout-1"),
		`createLeaderboard(input: {name: "new", ` + everyEvent + `}) { name }`,
		`updateLeaderboard(name: "plain", input: {` + podium + `}) { name }`,
	} {
		refusal := s.Post("mutation { "+mutation+" }", nil)
		require.Equal(t, ranking.Unavailable, refusal.Code(), mutation)
		assert.Contains(t, refusal.Errors[0].Message, "full", mutation)
	}
	require.Equal(t, before, stored())

	s.mutate(judging("board", cheated, "VOID"))
	for _, board := range []string{"board", "follower"} {
		require.Equal(t, []row{{"abe", 1, 20}, {"kim", 2, 10}}, s.rows(board))
	}
	s.mutate(`erasePlayer(playerId: "zoe") { entriesRemoved }`)
	require.Empty(t, s.runsOf("board", "zoe"))

	startServer(t, hook.flags(redis.URL())...)
	hook.requireEvents("board", "leader.changed abe", "leader.changed kim", "players.passed kim", "period.final 1", "leader.changed abe", "events.dropped 2")
	awaitNoBacklog(t, redis)

	s.mutate(`a: deleteLeaderboard(name: "follower") b: deleteLeaderboard(name: "board")`)
	for key := range contents(redis) {
		assert.NotContains(t, key, "{board}")
	}
	require.Eventually(t, func() bool { return len(keysLike(redis, "*{#jobs}*")) == 0 }, patience, poll)
}

func TestTheReleasedServerIsKeptOffBoardsWithRunsTiersEventsOrFinalPeriods(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	former, current := startReleasedServer(t, "--redis-url", redis.URL()), startServer(t, "--redis-url", redis.URL())
	var names []string
	var boards []storedBoard
	for name, input := range map[string]string{
		"runs": "keepRuns: true", "tiers": podium, "terms": "finalAfter: 60", "events": leaderEvents, "keep": "keep: 3", "final": "",
	} {
		boards, names = append(boards, storeBoard(former, name)), append(names, name)
		if input == "" {
			current.mutate(finalizing(name))
		} else {
			current.mutate(`updateLeaderboard(name: "` + name + `", input: {` + input + `}) { name }`)
		}
	}
	current.create("born", prizes)
	former.create("plain", "")
	// What a board once had may have left final periods or waiting events.
	current.mutate(`a: updateLeaderboard(name: "terms", input: {finalAfter: null}) { name } b: updateLeaderboard(name: "keep", input: {keep: null}) { name }`)
	current.process.Kill() // Its jobs would write meanwhile.

	requireKeptOff(t, former, redis, append(names, "born")...)
	former.restart()
	former.AwaitReady()
	requireKeptOff(t, former, redis, append(names, "born")...)
	former.add("plain", "zoe", 1)

	current.restart()
	for _, b := range boards {
		b.requireKept(t, current)
	}
	current.add("runs", "kim", 35)
	current.mutate(judging("runs", current.runsOf("runs", "kim")[0], "VOID"))
	require.Equal(t, []row{{"abe", 1, 40}, {"kim", 2, 10}}, current.rows("runs"), "the entry from before the runs stands")
}
