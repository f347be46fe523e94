package storecopy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestARefusalWritesNothing(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	for want, prepare := range map[string]func(){
		`the source: the store has format 2`:          func() { source.Do("HSET", registry, "#format", 2) },
		`the target: the store has format 2`:          func() { target.Do("HSET", registry, "#format", 2) },
		`the source: a copy into this store did not`:  func() { source.Do("HSET", registry, "#format", "unfinished-copy") },
		`no store under the prefix.*--key-prefix`:     func() { source.Do("FLUSHALL"); populate(t, source.Client(), "other") },
		`already holds leaderboards, such as "arcade`: func() { populate(t, target.Client(), "tiebreak") },
		`already has the key "realm.rank".*"shared"`:  func() { target.Do("ZADD", sharedKey, 1, "theirs") },
		`already has the key "realm.rank"`: func() {
			source.Do("DEL", sharedKey)
			target.Do("HSET", registry, "#format", "unfinished-copy", "#attached", `["another"]`)
			target.Do("SET", sharedKey, "theirs")
		},
	} {
		source.Do("FLUSHALL")
		target.Do("FLUSHALL")
		populate(t, source.Client(), "tiebreak")
		prepare()
		before := contentOf(t, target.Client())
		said, err := run(t, source.URL(), target.URL())
		require.Regexp(t, want, err)
		require.Empty(t, said)
		require.Equal(t, before, contentOf(t, target.Client()), want)
	}
}

func TestAStoreIsNotCopiedOntoItself(t *testing.T) {
	t.Parallel()
	server, folder, link := redistest.Start(t), t.TempDir(), filepath.Join(t.TempDir(), "link")
	alias := redistest.NewProxy(t, server.Addr).URL()
	requireRefused := func(from, to string) {
		before := contentOf(t, server.Client())
		_, err := run(t, from, to)
		require.ErrorContains(t, err, "the same store")
		require.Equal(t, before, contentOf(t, server.Client()))
	}
	server.Do("SET", "tiebreak:{@kim}:profile", "\n{}")
	requireRefused(server.URL(), alias) // with no board to refuse it for
	populate(t, server.Client(), "tiebreak")
	requireRefused(server.URL(), alias)
	requireRefused(server.URL(), server.URL())

	_, err := run(t, server.URL(), folder)
	require.NoError(t, err)
	require.NoError(t, os.Symlink(folder, link))
	requireRefused(folder, link)
}

func TestAFolderMustHoldAStoreAndBeFree(t *testing.T) {
	t.Parallel()
	server, empty, used := redistest.Start(t), t.TempDir(), t.TempDir()
	for _, from := range []string{empty, filepath.Join(empty, "absent")} {
		_, err := run(t, from, filepath.Join(empty, "target"))
		require.ErrorContains(t, err, "no store in the folder")
	}
	made, err := os.ReadDir(empty)
	require.NoError(t, err)
	require.Empty(t, made)

	with(t, used, func(client redis.UniversalClient) { populate(t, client, "tiebreak") })
	with(t, used, func(redis.UniversalClient) {
		_, err := run(t, used, server.URL())
		require.Regexp(t, "^--from: .*(in use|using)", err)
		_, err = run(t, server.URL(), used)
		require.Regexp(t, "^--to: .*(in use|using)", err)
	})
}

func TestNoErrorShowsAPassword(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	server.AddUser("game", "right", "~* +@all")
	for _, form := range []string{
		"redis://game:hunter2@%s", "redis:/game:hunter2@%s", "game:hunter2@%s", "http://:hunter2@%s", "redis://:hunter2/x@%s",
		"redis://%s?password=hunter2", "redis://:hunter2@%s?nonsense=1", "%s",
	} {
		url := fmt.Sprintf(form, server.Addr)
		for flag, sides := range map[string][2]string{"--from": {url, server.URL()}, "--to": {server.URL(), url}} {
			_, err := run(t, sides[0], sides[1])
			require.Regexp(t, "^"+flag+": ", err, url)
			require.NotRegexp(t, "hunter2|--redis-mode", err)
			require.NoDirExists(t, url)
		}
	}
}

func TestBoardsAreNotCopiedIntoTheTargetsFuture(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	populate(t, source.Client(), "tiebreak")
	shifted := func(server *redistest.Server, by time.Duration) *redis.Client {
		client := server.Client()
		client.AddHook(spy(func(cmd redis.Cmder) {
			if answer, ok := cmd.(*redis.TimeCmd); ok {
				answer.SetVal(answer.Val().Add(by))
			}
		}))
		return client
	}
	_, _, err := store.Copy(t.Context(), source.Client(), shifted(target, -time.Hour), "", nil)
	require.ErrorContains(t, err, "stuck in the future")
	require.Empty(t, keysOf(t, target.Client()))

	_, _, err = store.Copy(t.Context(), shifted(source, time.Hour), target.Client(), "", nil)
	require.NoError(t, err, "no board has taken the source's wrong time")

	target.Do("FLUSHALL")
	source.Do("HSET", baseOf(t, source.Client(), "plain")+"state", "version", "9"+strings.Repeat("0", 15))
	_, err = run(t, source.URL(), target.URL())
	require.NoError(t, err, "a board that is stuck already can be backed up")
}
