package migrate

import (
	"context"
	"fmt"
	"io"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/sortedset"
	"github.com/tiebreak/tiebreak/ranking"
)

const key = "realm.rank.40001"

func run(ctx context.Context, command Command) (string, error) {
	var said strings.Builder
	err := command.Run(ctx, &kong.Context{Kong: &kong.Kong{Stdout: &said, Stderr: &said}})
	return said.String(), err
}

func on(url string) Command { return Command{Set: sortedset.Flags{RedisURL: url, Key: key}} }

// fill makes a plain set that takes several steps, with ties across their edges, and returns it best first.
func fill(t *testing.T, client redis.UniversalClient, key string) []redis.Z {
	members := []redis.Z{{Member: "top", Score: 900_719}, {Member: "bottom", Score: -900_719}}
	for i := range 2500 {
		members = append(members, redis.Z{Member: fmt.Sprint("p", i), Score: float64(i%7 - 3)})
	}
	require.NoError(t, client.ZAdd(t.Context(), key, members...).Err())
	return read(t, client, key)
}

func read(t *testing.T, client redis.UniversalClient, key string) []redis.Z {
	members, err := client.ZRevRangeWithScores(t.Context(), key, 0, -1).Result()
	require.NoError(t, err)
	return members
}

func requireConverted(t *testing.T, plain, converted []redis.Z) {
	t.Helper()
	require.Len(t, converted, len(plain))
	for i, member := range converted {
		score, at := ranking.DecodeComposite(int64(member.Score))
		require.Equal(t, plain[i], redis.Z{Member: member.Member, Score: float64(score)})
		require.WithinRange(t, at, time.Now().Add(-time.Hour), time.Now().Add(-clockMargin))
	}
}

func keys(t *testing.T, client *redis.Client) []string { return client.Keys(t.Context(), "*").Val() }

func TestConvertsOnceAndCanBeUndone(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client, ctx := server.Client(), t.Context()
	plain := fill(t, client, key)
	client.Expire(ctx, key, time.Hour)
	client.Set(ctx, "{"+key+"}:plain:1", "an earlier backup", 0)

	dry := on(server.URL())
	dry.DryRun = true
	said, err := run(ctx, dry)
	require.NoError(t, err)
	require.Contains(t, said, "All 2502 members")
	require.Equal(t, plain, read(t, client, key))

	instructions, err := run(ctx, on(server.URL()))
	require.NoError(t, err)
	converted := read(t, client, key)
	requireConverted(t, plain, converted)
	require.Equal(t, plain, read(t, client, "{"+key+"}:plain:2"))
	require.InDelta(t, 3600, client.TTL(ctx, key).Val().Seconds(), 120)

	said, err = run(ctx, on(server.URL()))
	require.NoError(t, err)
	require.Contains(t, said, "already COMPOSITE")
	require.Equal(t, converted, read(t, client, key))
	require.ElementsMatch(t, []string{key, "{" + key + "}:plain:1", "{" + key + "}:plain:2"}, keys(t, client))

	newcomer, _ := ranking.EncodeComposite(3, time.Now())
	client.ZAdd(ctx, key, redis.Z{Member: "zzz", Score: float64(newcomer)})
	require.EqualValues(t, 1+357, client.ZRevRank(ctx, key, "zzz").Val(), "behind the leader and all 357 ties")

	typeInRedisCLI(t, server, instructions)
	require.Equal(t, plain, read(t, client, key))
}

func TestGoingBackWithoutTheOriginalKeepsTheSet(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := server.Client()
	plain := fill(t, client, key)
	instructions, err := run(t.Context(), on(server.URL()))
	require.NoError(t, err)
	client.Unlink(t.Context(), "{"+key+"}:plain:1")

	typeInRedisCLI(t, server, instructions)
	requireConverted(t, plain, read(t, client, key))
}

func TestFutureTimesGetAWarning(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for name, ahead := range map[string]time.Duration{"now": 0, "later": time.Hour} {
		value, _ := ranking.EncodeComposite(50, time.Now().Add(ahead))
		server.Do("ZADD", key, value, name)
	}
	said, err := run(t.Context(), on(server.URL()))
	require.NoError(t, err)
	require.Regexp(t, `future times: "later" = \d+\. .tiebreak import`, said)
}

func typeInRedisCLI(t *testing.T, server *redistest.Server, instructions string) {
	_, commands, _ := strings.Cut(instructions, "\n\n")
	cli := exec.CommandContext(t.Context(), "redis-cli", "-u", server.URL())
	cli.Stdin = strings.NewReader(commands)
	output, err := cli.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

func TestAnyKeyOnACluster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	client := cluster.Client()
	for _, key := range []string{key, "game:{7}:rank", "a}b", "a{}b{c}", "a{b", "say \"hi\"\\\n"} {
		plain := fill(t, client, key)
		command := Command{Set: sortedset.Flags{RedisURL: cluster.URL(), RedisMode: "cluster", Key: key}}
		instructions, err := run(t.Context(), command)
		require.NoError(t, err, key)
		requireConverted(t, plain, read(t, client, key))

		typeInRedisCLI(t, cluster.Owner(cluster.Slot(key)), instructions)
		require.Equal(t, plain, read(t, client, key))
	}

	for _, node := range cluster.Nodes {
		if node != cluster.Owner(cluster.Slot(key)) {
			_, err := run(t.Context(), on(node.URL()))
			require.ErrorContains(t, err, "pass --redis-mode cluster")
		}
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client, ctx := server.Client(), t.Context()
	composite, _ := ranking.EncodeComposite(5, time.Now())
	for cause, odd := range map[string]redis.Z{
		`"big" = 900720; correct them`:   {Member: "big", Score: 900_720},
		`"half" = 0.5; correct them`:     {Member: "half", Score: 0.5},
		`"all" = +Inf; correct them`:     {Member: "all", Score: math.Inf(1)},
		`composite ones ("done" = 5`:     {Member: "done", Score: float64(composite)},
		`characters): "\x00\x01" = 1; c`: {Member: "\x00\x01", Score: 1},
	} {
		client.Del(ctx, key)
		client.ZAdd(ctx, key, odd)
		before := fill(t, client, key)
		_, err := run(ctx, on(server.URL()))
		require.ErrorContains(t, err, cause)
		require.ErrorContains(t, err, "nothing was changed")
		require.Equal(t, before, read(t, client, key))
		require.Equal(t, []string{key}, keys(t, client))
	}

	client.Del(ctx, key)
	_, err := run(ctx, on(server.URL()))
	require.ErrorContains(t, err, "there is no key")

	client.HSet(ctx, key, "kim", 1)
	_, err = run(ctx, on(server.URL()))
	require.ErrorContains(t, err, "is a hash, not a sorted set")

	_, err = run(ctx, on("redis://:hunter2@"+redistest.FreeAddr(t)))
	require.ErrorContains(t, err, "check --redis-url")
	require.NotContains(t, err.Error(), "hunter2")
}

func TestRedisThatRefusesTheWork(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := server.Client()
	plain := fill(t, client, key)

	_, err := run(t.Context(), on(server.AddUser("ops", "secret", "~* +@all -rename")))
	require.ErrorContains(t, err, "needs RENAME")

	server.Do("CONFIG", "SET", "maxmemory", "1")
	_, err = run(t.Context(), on(server.URL()))
	require.ErrorContains(t, err, "OOM")

	require.Equal(t, plain, read(t, client, key))
	require.Equal(t, []string{key}, keys(t, client))
}

func TestAWriteMeanwhileIsKept(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client, ctx := server.Client(), t.Context()
	for _, write := range [][]any{{"ZINCRBY", key, 1, "p5"}, {"ZADD", key, 1, "new"}, {"ZREM", key, "p5"}} {
		fill(t, client, key)
		var written []redis.Z
		command := on(server.URL())
		err := sortedset.Watch(ctx, command.Set, func(set *sortedset.Watched) error {
			server.Do(write...)
			written = read(t, client, key)
			return command.migrate(ctx, set, io.Discard, io.Discard)
		})
		require.ErrorIs(t, err, sortedset.ErrChanged)
		require.Equal(t, written, read(t, client, key))
		require.Equal(t, []string{key}, keys(t, client))
	}
}

// To Redis, a killed process is a connection that ends.
func TestEndedAtAnyStep(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := server.Client()
	for _, step := range []string{"zrevrange", "sadd", "zadd", "top", "exists", "PTTL", "rename"} {
		for _, reachesRedis := range []bool{false, true} {
			t.Run(fmt.Sprint(step, " ", reachesRedis), func(t *testing.T) {
				server.Do("FLUSHALL")
				plain := fill(t, client, key)
				proxy := redistest.NewProxy(t, server.Addr)
				if reachesRedis {
					proxy.DropReply(step)
				} else {
					proxy.DropRequest(step)
				}

				_, err := run(t.Context(), on(proxy.URL()))
				if step == "rename" {
					require.ErrorIs(t, err, errSwapUnsure)
				} else {
					require.ErrorContains(t, err, "nothing was changed")
				}
				if step == "rename" && reachesRedis {
					requireConverted(t, plain, read(t, client, key))
				} else {
					require.Equal(t, plain, read(t, client, key))
				}

				_, err = run(t.Context(), on(server.URL()))
				require.NoError(t, err)
				requireConverted(t, plain, read(t, client, key))
				require.ElementsMatch(t, []string{key, "{" + key + "}:plain:1"}, keys(t, client))
			})
		}
	}
}

func TestARedisThatNoServerWouldTakeIsLeftAlone(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--rename-command", "ZMSCORE", "")
	client := server.Client()
	plain := fill(t, client, key)
	_, err := run(t.Context(), on(server.URL()))
	require.Regexp(t, "older than 6.2.*nothing was changed", err)
	require.Equal(t, plain, read(t, client, key))
	require.Equal(t, []string{key}, keys(t, client))
}

func TestTheUserNeedsNoneOfAServersRights(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	plain := fill(t, server.Client(), key)
	_, err := run(t.Context(), on(server.AddUser("ops", "secret", "~*realm* +@all -@scripting")))
	require.NoError(t, err)
	requireConverted(t, plain, read(t, server.Client(), key))
}
