package faults

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	indexChecked = "tiebreak:{#index}:checked"
	indexLeases  = "tiebreak:{#jobs}:leases:index"
)

// awaitIndexed waits for the pass over the name index that a server's start has led to.
func awaitIndexed(t *testing.T, redis *redistest.Server) {
	require.Eventually(t, func() bool {
		return redis.Do("EXISTS", indexChecked) == int64(1) && redis.Do("EXISTS", indexLeases) == int64(0)
	}, patience, poll)
}

// createCrowded makes "board" with the players below so many others that a search uses the index.
func (s *server) createCrowded(players ...string) {
	s.create("board", "")
	crowd := make([]score, 1000)
	for i := range crowd {
		crowd[i] = score{Board: "board", Player: fmt.Sprint("p", i), Value: 9}
	}
	s.Must(`mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { code } } }`, vars{"inputs": crowd})
	for _, player := range players {
		s.add("board", player, 1)
	}
}

func renaming(player, name string) string {
	return fmt.Sprintf(`updatePlayer(playerId: %q, name: %q) { name }`, player, name)
}

// search requires a complete result, and returns its players.
func (s *server) search(text string) (players []string) {
	var data struct {
		Leaderboard struct {
			Search struct {
				Nodes    []row
				Complete bool
			}
		}
	}
	s.Post(`query($text: String!) { leaderboard(name: "board") { search(text: $text) { complete nodes { playerId } } } }`, vars{"text": text}).Decode(&data)
	require.True(s.t, data.Leaderboard.Search.Complete, text)
	for _, node := range data.Leaderboard.Search.Nodes {
		players = append(players, node.PlayerID)
	}
	return players
}

func TestSearchCatchesUpWithTheReleasedServer(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--rdbcompression", "no")
	former := startReleasedServer(t, "--redis-url", redis.URL())
	former.createCrowded("kim", "zoe", erased)
	former.mutate(renaming("kim", "김 Park") + " z: " + renaming("zoe", "Zoë Park") + " e: " + renaming(erased, "Park "+erased))

	current := startServer(t, "--redis-url", redis.URL())
	assert.Equal(t, []string{"kim"}, current.search("김"), "with the index or without")
	awaitIndexed(t, redis)
	require.Equal(t, []string{"kim", "zoe", erased}, current.search("park"))

	former.mutate(renaming("zoe", "Zoë Lee") + ` erasePlayer(playerId: "` + erased + `") { entriesRemoved }`)
	assert.Equal(t, []string{"kim"}, current.search("park"), "a stale candidate is not shown")
	require.NotEmpty(t, tracesIn(t, redis))

	redis.Do("SET", indexChecked, "whole 1") // as an hour later
	require.Eventually(t, func() bool { return len(current.search("lee")) == 1 }, patience, 10*poll)
	assert.Empty(t, tracesIn(t, redis))

	current.process.Kill()
	former.mutate(renaming("kim", "Kim Ito"))
	assert.Equal(t, []string{"kim"}, startServer(t, "--redis-url", redis.URL()).search("ito"), "after going back, and forward again")
}

func TestAFullRedisStillTakesNamesOutOfTheIndex(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--rdbcompression", "no")
	s := startServer(t, "--redis-url", redis.URL())
	s.createCrowded("kim", "zoe")
	s.mutate(renaming("kim", "Kim Park") + " e: " + renaming(erased, "Someone") + " z: " + renaming("zoe", "Zoe"))
	awaitIndexed(t, redis)
	redis.Do("DEL", "tiebreak:{@zoe}:profile") // as the released server erases
	redis.Do("SET", "tiebreak:{@p1}:profile", "\"Newcomer\"\n")

	redis.Do("CONFIG", "SET", "maxmemory", "1")
	s.mutate(renaming("kim", "Kim Ito") + ` erasePlayer(playerId: "` + erased + `") { entriesRemoved }`)
	assert.Equal(t, []string{"kim"}, s.search("ito"), "a name that the profile had room for")
	assert.Empty(t, tracesIn(t, redis))

	s = startServer(t, "--redis-url", redis.URL())
	require.Eventually(t, func() bool { return strings.Contains(s.log(), "a job failed") }, patience, poll)
	var words []any
	for _, key := range keysLike(redis, "*:words") {
		words = append(words, redis.Do("ZRANGE", key, 0, -1).([]any)...)
	}
	assert.ElementsMatch(t, []any{"ito\x00kim", "kim\x00kim"}, words)
	assert.Equal(t, []string{"p1"}, s.search("newcomer"), "by the rows")

	redis.Do("CONFIG", "SET", "maxmemory", "0")
	endLeases(redis, "index")
	awaitIndexed(t, redis)
	assert.Equal(t, []string{"p1"}, s.search("newcomer"))
}

func TestAPassLeavesRoomForScores(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	redis.Do("SET", "tiebreak:{@kim}:profile", "\"Park\"\n")
	redis.Do("SETRANGE", "ballast", 64<<20, "x")
	used, err := strconv.Atoi(redis.Client().InfoMap(t.Context(), "memory").Item("Memory", "used_memory"))
	require.NoError(t, err)
	redis.Do("CONFIG", "SET", "maxmemory", used*100/93)

	s := startServer(t, "--redis-url", redis.URL())
	require.Eventually(t, func() bool { return strings.Contains(s.log(), "90% of its maxmemory") }, patience, poll)
	assert.Empty(t, keysLike(redis, "*:words"))
	s.create("board", "")
	s.add("board", "kim", 1)

	redis.Do("DEL", "ballast")
	endLeases(redis, "index")
	awaitIndexed(t, redis)
	assert.Len(t, keysLike(redis, "*:words"), 1)
}

func TestANameThatWasNotIndexedIsNotAcknowledged(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.AddUser("game", "secret", "~* &* +@all"))
	s.createCrowded("kim")
	awaitIndexed(t, redis)

	redis.Do("ACL", "SETUSER", "game", "resetkeys", "~tiebreak:{[^#]*", "~tiebreak:{#[^i]*")
	assert.Equal(t, ranking.OutcomeUnknown, s.Post("mutation { "+renaming("kim", "Park")+" }", nil).Code())
	assert.JSONEq(t, `{"player": {"name": "Park"}}`, s.Must(`{ player(playerId: "kim") { name } }`, nil))

	redis.Do("ACL", "SETUSER", "game", "allkeys")
	require.Empty(t, s.search("park"))
	s.mutate(renaming("kim", "Park"))
	assert.Equal(t, []string{"kim"}, s.search("park"))
}

func TestARenameOutlastsALostReplyFromTheIndex(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	proxy := redistest.NewProxy(t, redis.Addr)
	s := startServer(t, "--redis-url", proxy.URL())
	s.createCrowded("kim")
	s.mutate(renaming("kim", "Park"))
	awaitIndexed(t, redis)

	dropped := proxy.DropReply("\r\nito\r\n")
	s.mutate(renaming("kim", "Ito"))
	await(t, "the write to the index", dropped)
	assert.Equal(t, []string{"kim"}, s.search("ito"))
}

func TestSearchDoesWithoutScan(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	redis.Do("SET", "tiebreak:{@kim}:profile", "\"Park\"\n")
	s := startServer(t, "--redis-url", redis.AddUser("game", "secret", "~* &* +@all -scan"))
	s.createCrowded("kim")
	awaitIndexed(t, redis)
	assert.Contains(t, s.log(), "+scan")
	assert.Equal(t, []string{"kim"}, s.search("park"), "by the rows")
}
