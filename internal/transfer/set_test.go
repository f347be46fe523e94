package transfer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func (r rig) fromSet(board, key, format string) []string {
	return []string{"import", board, "--redis-url", r.redis.URL(), "--key", key, "--format", format}
}

func packed(score int64, at time.Time) int64 { return score*1e10 + 9999999999 - at.Unix() }

func TestAPlainSetKeepsItsOrder(t *testing.T) {
	r := startOnRedis(t)
	add := []any{"ZADD", "old"}
	for i := range 1200 {
		add = append(add, i%3-1, fmt.Sprint("p", i))
	}
	r.redis.Do(add...)
	var want []string
	for _, member := range r.redis.Client().ZRevRangeWithScores(t.Context(), "old", 0, -1).Val() {
		want = append(want, fmt.Sprint(member.Member, ",", member.Score))
	}
	for i, settings := range []string{"", "encoding: COMPOSITE", "order: ASC"} {
		board := fmt.Sprint("b", i)
		r.create(board, settings)
		r.must(r.fromSet(board, "old", "plain")...)
		if settings == "order: ASC" {
			slices.Reverse(want)
		}
		require.Equal(t, want, r.standings(board))
	}
}

func TestPlainValues(t *testing.T) {
	r := startOnRedis(t)
	r.redis.Do("ZADD", "old", "0.29", "a", "9007199254740992", "b")
	r.create("whole", "")
	r.create("cents", "decimals: 2")
	r.fails(`member "a": 0.29 has more than the 0 decimals`, r.fromSet("whole", "old", "plain")...)
	r.fails("for bare scores, pass --format plain", r.fromSet("whole", "old", "composite")...)
	require.Empty(t, r.standings("whole"))
	r.must(r.fromSet("cents", "old", "plain")...)
	require.Equal(t, []string{"b,9007199254740992.00", "a,0.29"}, r.standings("cents"))

	r.redis.Do("ZADD", "packed", packed(5, time.Now()), "a")
	require.Contains(t, r.must(append(r.fromSet("whole", "packed", "plain"), "--dry-run")...), "needs --format composite")
}

func TestACompositeSetKeepsItsOrderAndTimes(t *testing.T) {
	r := startOnRedis(t)
	at := time.Date(2024, 3, 14, 9, 30, 0, 0, time.UTC)
	r.redis.Do("ZADD", "old", packed(83, at), "abe", packed(83, at.Add(time.Second)), "zoe", packed(83, at.Add(time.Second)), "kim",
		packed(-5, at), "low", packed(5_000_000, at), "huge")
	r.create("b", "")
	require.Equal(t, "Imported 5 rows into b.\n", r.must(r.fromSet("b", "old", "composite")...))
	require.Equal(t, []string{"huge,5000000", "abe,83", "zoe,83", "kim,83", "low,-5"}, r.standings("b"))
	require.Contains(t, r.entries("b")[2].AchievedAt, "2024-03-14T09:30:01")
	require.Contains(t, r.entries("b")[4].AchievedAt, "2024-03-14T09:30:00")
}

// The usual conversion script stamps each member with now + position.
func TestFutureTimesMoveIntoThePast(t *testing.T) {
	r := startOnRedis(t)
	converted := time.Now().Add(-10 * time.Minute)
	rows, add := ties(2100), []any{"ZADD", "old", packed(7, time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)), "veteran"}
	for position, row := range rows {
		add = append(add, packed(7, converted.Add(time.Duration(position)*time.Second)), strings.TrimSuffix(row, ",7"))
	}
	r.redis.Do(add...)
	for _, encoding := range []string{"EXACT", "COMPOSITE"} {
		r.create(encoding, "aggregation: SUM encoding: "+encoding)
		said := r.interrupted().fails("interrupted", r.fromSet(encoding, "old", "composite")...)
		require.Contains(t, said, "Moved 2100 rows into the past")
		r.must(r.fromSet(encoding, "old", "composite")...)
		r.submit(encoding, "zzz", 7)
		require.Equal(t, slices.Concat([]string{"veteran,7"}, rows, []string{"zzz,7"}), r.standings(encoding))
		require.Contains(t, r.entries(encoding)[0].AchievedAt, "2024-01-01T00:00:00")
	}
}

func (r rig) attach(board, key string) servertest.Response {
	return r.api.Post(`mutation($name: String!, $key: String) {
		createLeaderboard(input: {name: $name, encoding: COMPOSITE, redisKey: $key}) { name } }`,
		servertest.Vars{"name": board, "key": key})
}

func TestMigrateThenAttachOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	client := cluster.Client()
	server := servertest.Start(t, "--redis-url", cluster.URL(), "--redis-mode", "cluster")
	r := rig{t: t, api: server.Client, url: server.URL, ctx: t.Context()}
	var reader string
	for _, node := range cluster.Nodes {
		reader = node.AddUser("reader", "secret", "~* -@all +@read +cluster|slots")
	}
	for i, key := range []string{"realm.rank.40001", "a}b"} {
		board, set := fmt.Sprint("b", i), []string{"--redis-url", cluster.URL(), "--redis-mode", "cluster", "--key", key}
		require.NoError(t, client.Do(r.ctx, "ZADD", key, 83, "abe", 83, "kim").Err())
		require.Equal(t, ranking.InvalidInput, r.attach(board, key).Code())

		r.must(append([]string{"migrate"}, set...)...)
		r.attach(board, key).JSON()
		r.submit(board, "zoe", 83)
		require.NoError(t, client.Do(r.ctx, "ZADD", key, packed(90, time.Now()), "outsider").Err())
		require.Equal(t, []string{"outsider,90", "kim,83", "abe,83", "zoe,83"}, r.standings(board))
		require.Equal(t, []string{"zoe", "abe", "kim", "outsider"}, client.ZRange(r.ctx, key, 0, -1).Val())

		r.create(board+"-copy", "")
		r.must("import", board+"-copy", "--format", "composite", "--redis-url", reader, "--redis-mode", "cluster", "--key", key)
		require.Equal(t, r.entries(board), r.entries(board+"-copy"))
	}
}

func TestKeysThatCannotBeAttached(t *testing.T) {
	r := startOnRedis(t)
	r.create("own", "encoding: COMPOSITE")
	r.submit("own", "kim", 1)
	causes := map[string]string{"plain": "tiebreak migrate", "hash": "hash", "huge": "tiebreak import", "taken": "attached"}
	for _, key := range r.redis.Client().Keys(t.Context(), "*").Val() {
		causes[key] = "Tiebreak"
	}
	r.redis.Do("ZADD", "plain", 83, "kim")
	r.redis.Do("HSET", "hash", "kim", 83)
	r.redis.Do("ZADD", "huge", packed(5_000_000, time.Now()), "kim")
	r.attach("first", "taken").JSON()
	for key, cause := range causes {
		answer := r.attach("b", key)
		require.Equal(t, ranking.InvalidInput, answer.Code(), key)
		require.Contains(t, answer.Errors[0].Message, cause)
	}
}

func TestMigrateLeavesTheStoresOwnSetsAlone(t *testing.T) {
	r := startOnRedis(t, "--key-prefix", "game")
	r.create("b", "ranks: DENSE schedule: {unit: MONTH, length: 120}")
	r.submit("b", "kim", 1)
	r.api.Must(`mutation { banPlayer(leaderboard: "b", playerId: "cheat") { changed } }`, nil)
	sets, _ := r.redis.Client().ScanType(t.Context(), 0, "*", 1000, "zset").Val()
	sets = slices.DeleteFunc(sets, func(key string) bool { return key == "game:{#jobs}:leases:index" }) // gone in a moment
	require.NotEmpty(t, sets)
	for _, key := range sets {
		r.fails("one of Tiebreak's own keys", "migrate", "--redis-url", r.redis.URL(), "--key", key)
	}
}

func TestAReadOnlyUserCanImportASet(t *testing.T) {
	r := startOnRedis(t)
	r.redis.Do("ZADD", "plain", 83, "kim")
	r.redis.Do("ZADD", "composite", packed(83, time.Now().Add(-time.Hour)), "kim")
	url := "valkey" + strings.TrimPrefix(r.redis.AddUser("reader", "secret", "~* -@all +@read"), "redis")
	for _, format := range []string{"plain", "composite"} {
		r.create(format, "")
		r.must("import", format, "--redis-url", url, "--key", format, "--format", format)
		require.Equal(t, []string{"kim,83"}, r.standings(format))
	}
}
