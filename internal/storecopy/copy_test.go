package storecopy

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// addAwkwardKeys adds a key of each type that takes several pages, with bytes and doubles that text would spoil.
func addAwkwardKeys(t *testing.T, client redis.UniversalClient) {
	ctx, base, random := t.Context(), baseOf(t, client, "plain"), rand.New(rand.NewPCG(1, 2))
	members, fields := []redis.Z{}, []string{}
	for i, score := range []float64{math.Inf(1), math.Inf(-1), math.MaxFloat64, 1<<53 - 1, 0.1 + 0.2, 1e-300} {
		members = append(members, redis.Z{Score: score, Member: fmt.Sprint("edge", i)})
	}
	for i := range 4200 {
		name := fmt.Sprint("\x00\xff\r\n", i)
		members, fields = append(members, redis.Z{Score: random.NormFloat64(), Member: name}), append(fields, name, name[:i%4])
	}
	_, err := client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.ZAdd(ctx, base+"7:order", members...)
		pipe.HSet(ctx, base+"7:keys", fields)
		pipe.Expire(ctx, base+"7:keys", time.Hour)
		for i := range 120 {
			pipe.XAdd(ctx, &redis.XAddArgs{Stream: base + "later", ID: fmt.Sprintf("%d-%d", 1+i/50, i), Values: []string{"m", "\x00\xfe"}})
		}
		return nil
	})
	require.NoError(t, err)
}

// addProfiles adds more keys than one step takes.
func addProfiles(t *testing.T, client redis.UniversalClient) {
	_, err := client.Pipelined(t.Context(), func(pipe redis.Pipeliner) error {
		for i := range 1100 {
			pipe.Set(t.Context(), fmt.Sprintf("tiebreak:{@p%d}:profile", i), "\n{}", 0)
		}
		return nil
	})
	require.NoError(t, err)
}

func TestEveryKeyArrivesInEveryDirection(t *testing.T) {
	t.Parallel()
	folder := func() string { return filepath.Join(t.TempDir(), "new") }
	server := redistest.Start(t)
	database := func(n int) string { return fmt.Sprintf("redis://%s/%d", server.Addr, n) }
	route := []string{
		database(0), database(1), folder(), folder(), database(2),
		"redis://" + redistest.StartCluster(t, 0).Nodes[1].Addr, folder(), redistest.StartCluster(t, 0).URL(), database(3),
	}
	populate(t, server.Client(), "tiebreak")
	addAwkwardKeys(t, server.Client())
	addProfiles(t, server.Client())
	for _, key := range server.Client().Keys(t.Context(), "*:reply:*").Val() {
		server.Do("EXPIRE", key, 3600) // their minute could end on a busy machine
	}
	want, expiring := contentOf(t, server.Client()), baseOf(t, server.Client(), "plain")+"7:keys"
	require.Contains(t, want, "tiebreak:{#jobs}:leases:announce")
	require.Contains(t, want, sharedKey)

	for i, to := range route[1:] {
		said, err := run(t, route[i], to)
		require.NoError(t, err, to)
		require.Equal(t, fmt.Sprintf("Copied 3 boards and %d keys.\n", len(want)), said)
		with(t, to, func(target redis.UniversalClient) {
			require.Equal(t, want, contentOf(t, target), to)
			require.InDelta(t, 55, target.PTTL(t.Context(), expiring).Val().Minutes(), 5)
		})
	}
	require.Equal(t, want, contentOf(t, server.Client()), "the source is only read")
}

func TestSentinelIsKnownByItsURL(t *testing.T) {
	t.Parallel()
	source, sentinel := redistest.Start(t), redistest.StartSentinel(t)
	populate(t, source.Client(), "tiebreak")
	_, err := run(t, source.URL(), "redis://"+sentinel.Sentinels[0].Addr)
	require.ErrorContains(t, err, "master_name")
	_, err = run(t, source.URL(), sentinel.URL())
	require.NoError(t, err)
	require.Equal(t, contentOf(t, source.Client()), contentOf(t, sentinel.Master.Client()))
}

func TestOnlyThePrefixIsCopiedOrCleared(t *testing.T) {
	t.Parallel()
	const prefix = `g*[a]?\`
	source, target := redistest.Start(t), redistest.Start(t)
	populate(t, source.Client(), prefix)
	want := contentOf(t, source.Client())
	others := []string{"gaax:{#boards}:registry", prefix + ":eu:{@kim}:profile", prefix + ":other", prefix + ":{0}:check:ABC:{#boards}:registry"}
	for _, key := range others {
		source.Do("SET", key, "the source's")
		target.Do("SET", key, "the target's")
	}
	maps.Copy(want, contentOf(t, target.Client()))

	// The user of docs/redis.md is enough.
	const rules = "~g* ~" + sharedKey + " +@all -@dangerous +info +cluster|slots"
	_, err := runCommand(t, Command{From: source.AddUser("game", "secret", rules), To: target.AddUser("game", "secret", rules), KeyPrefix: prefix})
	require.NoError(t, err)
	require.Equal(t, want, contentOf(t, target.Client()))
}

func TestABackupReplacesWhatDeletedBoardsLeft(t *testing.T) {
	t.Parallel()
	server, backup := redistest.Start(t), t.TempDir()
	client := server.Client()
	s := populate(t, client, "tiebreak")
	want := contentOf(t, client)
	_, err := run(t, server.URL(), backup)
	require.NoError(t, err)

	for _, board := range []string{"arcade", "shared", "plain"} {
		_, err := s.Delete(t.Context(), board)
		require.NoError(t, err)
	}
	server.Do("DEL", sharedKey)
	server.Do("SET", "tiebreak:{@newcomer}:profile", "\n{}")
	server.Do("ZADD", "tiebreak:{#jobs}:leases:erase", 1, "kim")
	laterClock := client.HGet(t.Context(), registry, "#clock").Val()
	require.Greater(t, laterClock, want[registry].Value.(map[string]string)["#clock"])
	want[registry].Value.(map[string]string)["#clock"] = laterClock

	_, err = run(t, backup, server.URL())
	require.NoError(t, err)
	require.Equal(t, want, contentOf(t, client))
	submit(t, s, "plain", "kim", 99)
}

func TestAStoreOfProfilesAloneIsCopied(t *testing.T) {
	t.Parallel()
	source := redistest.Start(t)
	source.Do("SET", "tiebreak:{@kim}:profile", "\n{}")
	said, err := run(t, source.URL(), t.TempDir())
	require.NoError(t, err)
	require.True(t, strings.HasPrefix(said, "Copied 0 boards"), said)
}

func TestLeftoversOfSeveralPagesAreClearedFromAFolder(t *testing.T) {
	t.Parallel()
	source, folder := redistest.Start(t), t.TempDir()
	populate(t, source.Client(), "tiebreak")
	with(t, folder, func(target redis.UniversalClient) { addProfiles(t, target) })
	_, err := run(t, source.URL(), folder)
	require.NoError(t, err)
	with(t, folder, func(target redis.UniversalClient) {
		require.Equal(t, contentOf(t, source.Client()), contentOf(t, target))
	})
}
