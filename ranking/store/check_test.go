package store

import (
	"context"
	"encoding"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func loggedIn(t *testing.T, url string) *world {
	options, err := redis.ParseURL(url)
	require.NoError(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { client.Close() })
	return newWorld(t, client)
}

func TestChecksAtOnceLeaveNothing(t *testing.T) {
	each(t, func(w *world) {
		var servers sync.WaitGroup
		for range 8 {
			other := w.otherServer()
			servers.Go(func() { assert.NoError(w, other.Check(w.Context())) })
		}
		servers.Wait()
		require.Empty(w, w.contents())
	})
}

func TestTheKeysOfACheckThatIsKilledExpire(t *testing.T) {
	each(t, func(w *world) {
		// The last call is the only one with the keys of both the registry and the board.
		w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
			if text := fmt.Sprint(commands[0].Args()...); strings.Contains(text, ":registry") && strings.Contains(text, ":order") {
				return redis.ErrClosed
			}
			return nil
		}))
		require.NoError(w, w.Check(w.Context()))
		left := w.contents()
		require.Contains(w, fmt.Sprint(left), ":order")
		for key := range left {
			assert.Regexp(w, `^tiebreak:\{\d+\}:check:`, key)
			assert.InDelta(w, 5, w.client.PTTL(w.Context(), key).Val().Seconds(), 5, key)
		}
		require.Zero(w, w.client.Exists(w.Context(), string(w.boards.Keys.Registry())).Val(), "so no listing shows the scratch board")
	})
}

// withLua runs each script after a prelude, which stands for a Redis whose Lua differs.
func withLua(prelude string) hook {
	return func(_ context.Context, commands ...redis.Cmder) error {
		args := commands[0].Args()
		if script, ok := args[min(1, len(args)-1)].(encoding.BinaryMarshaler); ok && args[0] == "eval" {
			source, _ := script.MarshalBinary()
			args[1] = prelude + "\n" + string(source)
		}
		return nil
	}
}

func TestALuaThatWouldCorruptScoresIsRefused(t *testing.T) {
	t.Parallel()
	for want, prelude := range map[string]string{
		"32-bit": `local string = setmetatable({ format = function(text, n, ...)
			return string.format(text, math.abs(n) < 2^31 and n or -2^31, ...) end }, { __index = string })`,
		"gave back other scores": `local redis = setmetatable({ call = function(name, ...)
			return (name ~= 'HSET' or not string.find((...), ':keys$')) and redis.call(name, ...) end }, { __index = redis })`,
		"no concat": `local table = { concat = function() error('no concat') end }`,
	} {
		t.Run(want, func(t *testing.T) {
			redistest.EachStandalone(t, func(t *testing.T, connect func() *redis.Client) {
				client := connect()
				client.AddHook(withLua(prelude))
				w := newWorld(t, client)
				err := w.Check(t.Context())
				assert.Equal(t, ranking.Internal, ranking.CodeOf(err), want)
				assert.ErrorContains(t, err, want)
				assert.Empty(t, w.contents(), want)
			})
		})
	}
}

func TestCheckPassesARedisThatTakesNoWritesForNow(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	s, err := New(server.Client(), Config{Replicas: 1, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	require.NoError(t, s.Check(t.Context()), "with no replica yet")
	for _, setting := range []string{"maxmemory", "min-replicas-to-write"} {
		server.Do("CONFIG", "SET", setting, 1)
		require.NoError(t, s.Check(t.Context()), setting)
		require.Empty(t, server.Do("KEYS", "*"), setting)
		server.Do("CONFIG", "SET", setting, 0)
	}
}

func TestCheckReachesEveryMaster(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	w := newWorld(t, cluster.Client())
	for _, node := range cluster.Nodes {
		node.Do("ACL", "SETUSER", "default", "-xadd")
		require.ErrorContains(t, w.Check(t.Context()), node.Addr+": Redis refused this user XADD")
		node.Do("ACL", "SETUSER", "default", "+xadd")
	}
	require.NoError(t, w.Check(t.Context()))
	require.Empty(t, w.contents())
}

func TestAMasterThatCheckMissedGetsNoWriteUntilItPasses(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0, "--cluster-node-timeout", "60000")
	w := newWorld(t, cluster.Client())
	ownerOf := func(key string) *redistest.Server { return cluster.Owner(cluster.Slot(key)) }
	for w.name == "" || ownerOf(w.name) == ownerOf(string(w.boards.Keys.Registry())) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
	}
	missed := ownerOf(w.name)
	missed.Do("ACL", "SETUSER", "default", "-xadd")

	missed.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	require.NoError(t, w.Check(ctx))
	missed.Thaw()

	require.Equal(t, ranking.Unavailable, codeOf(w.try(Submission{PlayerID: "kim", Score: ranking.Whole(5)})))
	w.requireRows()
	missed.Do("ACL", "SETUSER", "default", "+xadd")
	w.submit("kim", 5)
	w.requireRows("1 kim 5")
}

func TestARedisThatComesAfterCheckGetsNoWriteUntilItPasses(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := server.Client()
	client.AddHook(spying)
	w := newWorld(t, client)
	w.start(ranking.Settings{Aggregation: ranking.Sum})
	server.Do("ACL", "SETUSER", "default", "-@stream")

	absent := &spy{cutAt: "hmget"}
	require.Equal(t, ranking.Unavailable, ranking.CodeOf(w.Check(absent.on(t.Context()))))
	require.Equal(t, ranking.Unavailable, codeOf(w.try(Submission{PlayerID: "kim", Score: ranking.Whole(5)})))
	w.requireRows()
}

func TestARedisKeyOutsideTheACLIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	const own = "~tiebreak:* &* +@all"
	w := loggedIn(t, server.AddUser("game", "secret", own))
	settings := ranking.Settings{Name: "realm", Encoding: ranking.Composite, RedisKey: new("realm.rank")}
	requireRefused := func() {
		_, err := w.Create(t.Context(), settings)
		require.Equal(t, ranking.InvalidInput, ranking.CodeOf(err))
		require.Regexp(t, `^redisKey: is outside the ACL .* ~realm\.rank$`, err.Error())
		require.Empty(t, server.Do("KEYS", "*"))
	}
	requireRefused()
	// From Redis 7 on, a key can be allowed for reading alone.
	if server.Client().Do(t.Context(), "ACL", "SETUSER", "game", "%R~realm.*").Err() == nil {
		requireRefused()
	}

	server.AddUser("game", "secret", own+" ~realm.rank")
	w.name = must(w.Create(t.Context(), settings)).Settings.Name
	w.submit("kim", 1)

	server.AddUser("game", "secret", own)
	for _, err := range []error{errOf(w.try(Submission{PlayerID: "kim"})), errOf(w.Table(t.Context(), w.name))} {
		require.Equal(t, ranking.Unavailable, ranking.CodeOf(err))
		require.Regexp(t, "outside the ACL .* redisKey", err.Error())
	}

	other, reader := w.otherServer(), w.otherServer()
	require.Error(t, errOf(reader.Table(t.Context(), w.name)))
	must(other.Delete(t.Context(), w.name))
	must(other.Create(t.Context(), ranking.Settings{Name: w.name}))
	w.submit("zoe", 2)
	require.Equal(t, 1, must(reader.Table(t.Context(), w.name)).Total)
}

func TestARedisThatEvictsTheScratchBoardPasses(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	w := newWorld(t, server.Client())
	server.Do("EVAL", "for i = 1, 20000 do redis.call('SET', 'other' .. i, i) end return 1", 0)
	server.Do("CONFIG", "SET", "maxmemory-policy", "volatile-lru")
	for margin := 0; margin < 200_000; margin += 4000 {
		server.Do("SCRIPT", "FLUSH")
		used := must(strconv.Atoi(server.Client().InfoMap(t.Context(), "memory").Item("Memory", "used_memory")))
		server.Do("CONFIG", "SET", "maxmemory", used+margin)
		require.NoError(t, w.Check(t.Context()), margin)
	}
	require.NotContains(t, server.Do("INFO", "stats"), "evicted_keys:0")
}
