package faults

import (
	"os"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// useEverything goes through a board's life, and so through every kind of call to Redis.
func useEverything(t *testing.T, s *server) {
	viewer := startWatched(s)
	s.create("weekly", "schedule: {unit: WEEK}, ranks: DENSE")
	s.create("attached", `encoding: COMPOSITE, redisKey: "game.a}b"`)
	s.add("attached", "kim", 7)
	s.insist(score{Board: "board", Player: "kim", Value: 25, Key: "match-1"})
	viewer.requireRight()

	assert.JSONEq(t, `{"updatePlayer": {"name": "Kim"}, "setScore": {"changed": true}, "updateLeaderboard": {"name": "board"},
		"banPlayer": {"leaderboard": {"bans": [{"reason": "bot"}]}}, "unbanPlayer": {"changed": true}}`, s.Must(`mutation {
		updatePlayer(playerId: "kim", name: "Kim") { name }
		setScore(input: {leaderboard: "weekly", playerId: "kim", score: 3, periodAt: "2024-05-01T00:00:00Z", achievedAt: "2024-05-01T00:00:00Z"}) { changed }
		updateLeaderboard(name: "board", input: {title: "Board"}) { name }
		banPlayer(leaderboard: "weekly", playerId: "kim", reason: "bot") { leaderboard { bans { reason } } }
		unbanPlayer(leaderboard: "weekly", playerId: "kim") { changed } }`, nil))
	assert.JSONEq(t, `{"leaderboards": {"nodes": [{"totalCount": 1}, {"totalCount": 4}, {"totalCount": 0}]},
		"leaderboard": {"entries": {"nodes": [{"player": {"name": null}}, {"player": {"name": "Kim"}}]}}}`, s.Must(`{
		leaderboards { nodes { totalCount } }
		leaderboard(name: "board") { entries(first: 2) { nodes { player { name } } } } }`, nil))
	assert.JSONEq(t, `{"erasePlayer": {"entriesRemoved": 3}, "resetLeaderboard": {"totalCount": 0}, "deleteLeaderboard": true}`, s.Must(`mutation {
		erasePlayer(playerId: "kim") { entriesRemoved }
		resetLeaderboard(name: "weekly") { totalCount }
		deleteLeaderboard(name: "attached") }`, nil))
	viewer.requireRight()

	assert.JSONEq(t, `{"updatePlayers": [{"name": "P"}, {"name": "P"}, {"name": "P"}]}`, s.mutate(naming(3, `"P"`, "")))
	s.startFamily()
	s.mutate(`setSegments(leaderboard: "family", playerId: "kim", segments: [{name: "clan", value: "owls"}]) { name }
		setDivision(leaderboard: "family-season", playerId: "kim", division: "gold") { name }
		banPlayer(leaderboard: "family", playerId: "abe") { changed }
		erasePlayer(playerId: "bea") { entriesRemoved }`)
	s.requireFamily(cid, member{"kim", 10, "kr", "owls"})
	s.mutate(`resetLeaderboard(name: "family") { name } deleteLeaderboard(name: "family-season")`)
}

// documentedRules returns the ACL rules that the manual gives, and the right to one game's own keys.
func documentedRules(t *testing.T) string {
	manual, err := os.ReadFile("../../docs/redis.md")
	require.NoError(t, err)
	match := regexp.MustCompile(`(?m)^ACL SETUSER tiebreak on >\S+ (.+)$`).FindSubmatch(manual)
	require.NotNil(t, match)
	return string(match[1]) + " ~game.*"
}

func TestDocumentedACLUserOnOneRedis(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).AddUser("tiebreak", "secret", documentedRules(t))
	s := startServer(t, "--redis-url", url+"/2")
	useEverything(t, s)
	assert.Contains(t, s.log(), "set appendonly yes")
	assert.NotContains(t, s.log(), "secret")
}

func TestDocumentedACLUserOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 1)
	var url string
	for _, node := range cluster.Nodes {
		url = node.AddUser("tiebreak", "secret", documentedRules(t))
	}
	useEverything(t, startServer(t, "--redis-url", url, "--redis-mode", "cluster", "--redis-replicas", "1"))
}

func TestTLS(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is read only on Linux")
	}
	redis, certFile := redistest.StartTLS(t)
	distrustful := newServer(t, "--redis-url", redis.URL())
	distrustful.restart()
	_, code := distrustful.read("board")
	assert.Equal(t, ranking.Unavailable, code)
	assert.Contains(t, distrustful.log(), "certificate")

	s := newServer(t, "--redis-url", redis.URL())
	s.env = []string{"SSL_CERT_FILE=" + certFile}
	s.restart()
	useEverything(t, s)
}

func TestUserWithTooFewRightsIsRefusedAtStart(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	for name, rules := range map[string]string{
		"no-channels":  "~* +@all",
		"no-keys":      "~other:* &* +@all",
		"no-subscribe": "~* &* +@all -subscribe",
		"no-scripts":   "~* &* +@all -@scripting",
	} {
		message := newServer(t, "--redis-url", redis.AddUser(name, "secret", rules)).refusal()
		assert.Contains(t, message, "~tiebreak:* &tiebreak:*", name)
	}
	assert.Contains(t, newServer(t, "--redis-url", "redis://no-keys:wrong@"+redis.Addr).refusal(), "password")
}

func TestUserWhoLosesItsChannelsStillWritesAndViewersFollow(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	s := startServer(t, "--redis-url", redis.AddUser("tiebreak", "secret", documentedRules(t)))
	viewer := startWatched(s)

	redis.Do("ACL", "SETUSER", "tiebreak", "resetchannels")
	s.add("board", "kim", 25)
	viewer.requireRight()
	assert.Equal(t, []change{moved("kim", 2, 35)}, viewer.events())
}

func TestWrongRedisModeIsNamedAtStart(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{
		{"--redis-url", redistest.StartCluster(t, 0).Nodes[0].URL()},
		{"--redis-url", redistest.Start(t).URL(), "--redis-mode", "cluster"},
		{"--redis-url", redistest.StartSentinel(t).Sentinels[0].URL()},
	} {
		assert.Contains(t, newServer(t, flags...).refusal(), "--redis-mode", flags)
	}
}

func TestNewerFormatIsRefusedByName(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	redis.Do("HSET", "tiebreak:{#boards}:registry", "#format", "99")
	assert.Contains(t, newServer(t, "--redis-url", redis.URL()).refusal(), "format 99")
}
