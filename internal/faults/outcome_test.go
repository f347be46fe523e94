package faults

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// startProxied runs a server whose Redis is behind a proxy, with the SUM board "board".
func startProxied(t *testing.T, redisArgs ...string) (*server, *redistest.Proxy, *redistest.Server) {
	redis := redistest.Start(t, redisArgs...)
	proxy := redistest.NewProxy(t, redis.Addr)
	s := startServer(t, "--redis-url", proxy.URL())
	s.create("board", "")
	return s, proxy, redis
}

func TestLostReplyOrRequestAppliesOnceWithOneEvent(t *testing.T) {
	t.Parallel()
	s, proxy, _ := startProxied(t)
	s.add("board", "kim", 100)
	viewer := s.watch("board", "watched")

	dropped := proxy.DropReply("kim")
	assert.Equal(t, submission{Entry: row{"kim", 1, 115}, PreviousRank: 1}, s.add("board", "kim", 15))
	await(t, "the reply to be dropped", dropped)
	dropped = proxy.DropRequest("zoe")
	assert.Equal(t, submission{Entry: row{"zoe", 2, 7}}, s.add("board", "zoe", 7))
	await(t, "the request to be dropped", dropped)

	viewer.requireRight()
	assert.Equal(t, []row{{"kim", 1, 115}, {"zoe", 2, 7}}, s.rows("board"))
	assert.Equal(t, []change{moved("kim", 1, 115), moved("zoe", 2, 7)}, viewer.events())
}

func TestLostReplyOrRequestReachesAFamilyOnce(t *testing.T) {
	t.Parallel()
	s, proxy, _ := startProxied(t)
	s.startFamily()
	viewer := s.watchCountry(season, "de", "kim")

	dropped := proxy.DropReply("kim")
	const result = `{"previousRank": 4, "entry": {"rank": 2, "score": 35, "segment": "de"}}`
	assert.JSONEq(t, `{"submitScore": {"replayed": false, "followers": [`+result+`, `+result+`]}}`, s.Must(`mutation($input: SubmitScoreInput!) {
		submitScore(input: $input) { replayed followers { previousRank entry { rank score segment(name: "country") } } } }`,
		vars{"input": member{"kim", 25, "de", "owls"}.score()}))
	await(t, "the reply to be dropped", dropped)
	zoe := member{"zoe", 7, "de", "cats"}
	dropped = proxy.DropRequest("zoe")
	s.enter(zoe)
	await(t, "the request to be dropped", dropped)

	s.requireFamily(abe, member{"kim", 35, "de", "owls"}, bea, cid, zoe)
	viewer.requireRight()
	assert.Equal(t, []change{moved("kim", 2, 35), moved("zoe", 4, 7)}, viewer.events())
}

func TestLostReplyDoesNotChangeAnAdminsAnswer(t *testing.T) {
	t.Parallel()
	s, proxy, _ := startProxied(t)
	for _, c := range []struct{ mutation, want string }{
		{`removeEntry(leaderboard: "board", playerId: "kim") { changed }`, `{"changed": true}`},
		{`banPlayer(leaderboard: "board", playerId: "kim") { changed }`, `{"changed": true}`},
		{`unbanPlayer(leaderboard: "board", playerId: "kim") { changed }`, `{"changed": true}`},
		{`setScore(input: {leaderboard: "board", playerId: "kim", score: 5}) { changed }`, `{"changed": true}`},
		{`updatePlayers(inputs: [{playerId: "kim", name: "K"}, {playerId: "zoe", name: "Z"}]) { name }`, `[{"name": "K"}, {"name": "Z"}]`},
		{`erasePlayer(playerId: "kim") { entriesRemoved }`, `{"entriesRemoved": 1}`},
	} {
		s.submit(score{Board: "board", Player: "kim", Value: 1}) // Refused while banned.
		dropped := proxy.DropReply("kim")
		assert.JSONEq(t, `{"answer": `+c.want+`}`, s.Must("mutation { answer: "+c.mutation+" }", nil), c.mutation)
		await(t, "the reply to be dropped", dropped)
	}
}

func TestScriptFlushThenThreeScoresAtOnce(t *testing.T) {
	t.Parallel()
	s, _, redis := startProxied(t)
	s.add("board", "kim", 1000)

	redis.Do("SCRIPT", "FLUSH")
	var submitting sync.WaitGroup
	for _, value := range []int64{1, 10, 100} {
		submitting.Go(func() {
			_, code := s.submit(score{Board: "board", Player: "kim", Value: value})
			assert.Empty(t, code)
		})
	}
	submitting.Wait()
	assert.Equal(t, []row{{"kim", 1, 1111}}, s.rows("board"))
}

func TestSilentRedisFailsRequestsTruthfully(t *testing.T) {
	t.Parallel()
	s, _, redis := startProxied(t)
	s.add("board", "kim", 1)
	write := score{Board: "board", Player: "kim", Value: 10, Key: "match-1"}
	s.Must(createHidden, nil)

	redis.Freeze()
	var requests sync.WaitGroup
	requests.Go(func() {
		_, code := s.submit(write)
		assert.Contains(t, writeFailures, code)
	})
	for operation, codes := range silenced {
		requests.Go(func() { assert.Contains(t, codes, s.try(operation, nil, nil), operation) })
	}
	requests.Wait()

	redis.Thaw()
	s.insist(write)
	assert.Equal(t, []row{{"kim", 1, 11}}, s.rows("board"))
}

func TestWriteThatRedisTookButNeverConfirmedIsUnknown(t *testing.T) {
	t.Parallel()
	s, proxy, _ := startProxied(t)
	s.add("board", "kim", 100)
	write := score{Board: "board", Player: "kim", Value: 15, Key: "match-1"}

	proxy.StallAfter("kim")
	_, code := s.submit(write)
	require.Equal(t, ranking.OutcomeUnknown, code)

	proxy.Resume()
	proxy.Cut(redistest.All)
	assert.Equal(t, submission{Entry: row{"kim", 1, 115}, PreviousRank: 1, Replayed: true}, s.insist(write))
}

func TestServerOutlivesRedisAbsence(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, durable...)
	redis.Kill()
	s := newServer(t, "--redis-url", redis.URL())
	s.restart()
	status := func(path string) int { return s.Fetch(s.NewRequest(http.MethodGet, path, nil)).Status }
	requireRefusal := func() {
		assert.Equal(t, http.StatusOK, status("/healthz"))
		assert.Equal(t, http.StatusServiceUnavailable, status("/readyz"))
		_, code := s.submit(score{Board: "board", Player: "kim", Value: 10})
		assert.Equal(t, ranking.Unavailable, code)
		_, code = s.read("board")
		assert.Equal(t, ranking.Unavailable, code)
	}
	requireRefusal()

	redis.Restart()
	s.AwaitReady()
	s.create("board", "")
	s.add("board", "kim", 1)

	redis.Kill()
	requireRefusal()
	redis.Restart()
	s.AwaitReady()
	assert.Equal(t, row{"kim", 1, 101}, s.add("board", "kim", 100).Entry)
}

func TestWriteThatNoReplicaHoldsIsNeverAcknowledged(t *testing.T) {
	t.Parallel()
	master := redistest.Start(t)
	replica := master.StartReplica()
	s := startServer(t, "--redis-url", master.URL(), "--redis-replicas", "1")
	s.create("board", "")
	write := score{Board: "board", Player: "kim", Value: 15, Key: "match-1"}
	s.create("rounding", "rounding: UP")
	const rounded = `submitScore(input: {leaderboard: "rounding", playerId: "kim", score: 14.25, idempotencyKey: "match-1"}) { replayed entry { score } }`
	renames := naming(150, `"Racer"`, `{playerId: "last", name: "Last"}`)

	replica.Freeze()
	var others sync.WaitGroup
	for _, field := range []string{rounded, renames} {
		others.Go(func() {
			assert.Equal(t, ranking.OutcomeUnknown, s.try("mutation { "+field+" }", nil, nil), "%.20s", field)
		})
	}
	for _, attempt := range []string{"the write", "its replay"} {
		_, code := s.submit(write)
		assert.Equal(t, ranking.OutcomeUnknown, code, attempt)
	}
	others.Wait()
	replica.Thaw()
	assert.Equal(t, submission{Entry: row{"kim", 1, 15}, Replayed: true}, s.insist(write))

	s.mutate(`updateLeaderboard(name: "rounding", input: {rounding: NONE}) { name }`)
	assert.JSONEq(t, `{"submitScore": {"replayed": true, "entry": {"score": 15}}}`, s.mutate(rounded))
	assert.JSONEq(t, `{"updatePlayers": [`+strings.Repeat(`{"name": "Racer"}, `, 150)+`{"name": "Last"}]}`, s.mutate(renames))
	assert.Len(t, keysLike(replica, "*:profile"), 151)
}
