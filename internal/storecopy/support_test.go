package storecopy

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	registry  = "tiebreak:{#boards}:registry"
	sharedKey = "realm.rank"
)

func run(t *testing.T, from, to string) (string, error) {
	return runCommand(t, Command{From: from, To: to, KeyPrefix: "tiebreak"})
}

func runCommand(t *testing.T, command Command) (string, error) {
	var said strings.Builder
	err := command.Run(t.Context(), &kong.Context{Kong: &kong.Kong{Stdout: &said, Stderr: &said}})
	return said.String(), err
}

// with lends a client of a folder or a URL.
func with(t *testing.T, where string, use func(redis.UniversalClient)) {
	t.Helper()
	client, closer, err := place(where).open(t.Context(), io.Discard)
	require.NoError(t, err)
	defer func() { require.NoError(t, closer()) }()
	use(client)
}

func storeOn(t *testing.T, client redis.UniversalClient, prefix string) *store.Store {
	s, err := store.New(client, store.Config{Prefix: prefix, Logger: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// populate makes three boards: one with runs and events, one attached, and a plain one.
func populate(t *testing.T, client redis.UniversalClient, prefix string) *store.Store {
	s := storeOn(t, client, prefix)
	for _, settings := range []ranking.Settings{
		{Name: "arcade", KeepRuns: true, Events: &ranking.EventRules{Kinds: []ranking.EventKind{ranking.LeaderChanged}}},
		{Name: "shared", Encoding: ranking.Composite, RedisKey: new(sharedKey)},
		{Name: "plain"},
	} {
		_, err := s.Create(t.Context(), settings)
		require.NoError(t, err)
		for i, player := range []string{"kim", "abe", "zoe"} {
			submit(t, s, settings.Name, player, 10+i)
		}
	}
	// The second is a player's, though it looks like a scratch key.
	for _, player := range []string{"kim", "a}:check:b"} {
		require.NoError(t, client.Set(t.Context(), prefix+":{@"+player+"}:profile", "\"Name\"\n", 0).Err())
	}
	return s
}

func submit(t *testing.T, s *store.Store, board, player string, score int) {
	t.Helper()
	_, err := s.Submit(t.Context(), store.Submission{
		Board: board, PlayerID: player, Score: ranking.Whole(int64(score)), IdempotencyKey: fmt.Sprint(player, score),
	})
	require.NoError(t, err)
}

// baseOf returns what the keys of a board start with.
func baseOf(t *testing.T, client redis.UniversalClient, board string) string {
	tag, incarnation, ok := strings.Cut(client.HGet(t.Context(), registry, board).Val(), " ")
	require.True(t, ok)
	return "tiebreak:{" + tag + "}:" + incarnation + ":"
}

type stored struct {
	Value   any
	Expires bool
}

// contentOf reads every key whole, in other ways than a copy does.
func contentOf(t *testing.T, client redis.UniversalClient) map[string]stored {
	t.Helper()
	ctx, names, pipe := t.Context(), keysOf(t, client), client.Pipeline()
	for _, key := range names {
		pipe.Type(ctx, key)
	}
	types, err := pipe.Exec(ctx)
	require.NoError(t, err)
	readers := map[string]func() stored{}
	for i, key := range names {
		var value func() any
		switch types[i].(*redis.StatusCmd).Val() {
		case "hash":
			value = valueOf(pipe.HGetAll(ctx, key).Val)
		case "zset":
			value = valueOf(pipe.ZRangeWithScores(ctx, key, 0, -1).Val)
		case "stream":
			value = valueOf(pipe.XRange(ctx, key, "-", "+").Val)
		default:
			value = valueOf(pipe.Get(ctx, key).Val)
		}
		life := pipe.PTTL(ctx, key)
		readers[key] = func() stored { return stored{value(), life.Val() > 0} }
	}
	_, err = pipe.Exec(ctx)
	require.NoError(t, err)
	content := map[string]stored{}
	for key, read := range readers {
		content[key] = read()
	}
	return content
}

func valueOf[T any](get func() T) func() any { return func() any { return get() } }

func keysOf(t *testing.T, client redis.UniversalClient) (all []string) {
	cluster, ok := client.(*redis.ClusterClient)
	if !ok {
		all, err := client.Keys(t.Context(), "*").Result()
		require.NoError(t, err)
		return all
	}
	var mu sync.Mutex
	require.NoError(t, cluster.ForEachMaster(t.Context(), func(ctx context.Context, master *redis.Client) error {
		some, err := master.Keys(ctx, "*").Result()
		mu.Lock()
		defer mu.Unlock()
		all = append(all, some...)
		return err
	}))
	return all
}

// copyWith calls midway once, after the first keys have been read and before they are written.
func copyWith(ctx context.Context, from, to redis.UniversalClient, midway func()) error {
	once := sync.OnceFunc(midway)
	_, _, err := store.Copy(ctx, from, to, "", func(int) { once() })
	return err
}

// expireLease does what 10 s would to the lease of a copy that is dead or silent.
func expireLease(t *testing.T, target redis.UniversalClient) {
	if holder, _, ok := strings.Cut(target.HGet(t.Context(), registry, "#copy").Val(), " "); ok {
		require.NoError(t, target.HSet(t.Context(), registry, "#copy", holder+" 1").Err())
	}
}

// spy is a hook that sees each command once it has been answered.
type spy func(redis.Cmder)

func (spy) DialHook(next redis.DialHook) redis.DialHook { return next }

func (s spy) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		defer s(cmd)
		return next(ctx, cmd)
	}
}

func (s spy) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := next(ctx, cmds)
		for _, cmd := range cmds {
			s(cmd)
		}
		return err
	}
}
