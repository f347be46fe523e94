package embedded

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// crashed returns a copy of the folder of an idle store.
func crashed(t *testing.T, dir string) string {
	copied := t.TempDir()
	require.NoError(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// contents joins all the files of an idle store.
func contents(t *testing.T, dir string) (all string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all += string(content)
		return err
	}))
	return all
}

func TestKeysExpireWhileRunningAndWhileStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		do(t, s, "HSET", "renewed", "old", 1)
		do(t, s, "PEXPIRE", "renewed", 1000)
		do(t, s, "HSET", "prolonged", "old", 1)
		do(t, s, "PEXPIRE", "prolonged", 1000)
		do(t, s, "SET", "stopped", "v", "PX", 5000)
		time.Sleep(time.Second)
		require.EqualValues(t, 1, do(t, s, "PERSIST", "prolonged"))
		time.Sleep(time.Millisecond)
		do(t, s, "HSET", "renewed", "new", 1)
		require.EqualValues(t, 3999, do(t, s, "PTTL", "stopped"))
		afterCrash := crashed(t, dir)
		require.NoError(t, s.Close())

		time.Sleep(time.Hour)
		for _, s := range []*Store{open(t, dir), open(t, afterCrash)} {
			require.Equal(t, []any{"new", "1"}, do(t, s, "HGETALL", "renewed"))
			require.Equal(t, []any{"old", "1"}, do(t, s, "HGETALL", "prolonged"))
			require.EqualValues(t, 0, do(t, s, "EXISTS", "stopped"))
		}
	})
}

func TestAChangeReachesTheBackupFileWithinItsInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s := open(t, dir)
		do(t, s, "HSET", "players", "erased-soon", 1, "kim", 2)
		time.Sleep(snapshotInterval + tick)
		do(t, s, "HDEL", "players", "erased-soon")
		require.Contains(t, contents(t, dir), "erased-soon")
		time.Sleep(snapshotInterval + tick)
		synctest.Wait()
		require.NotContains(t, contents(t, dir), "erased-soon")

		backup, err := os.ReadFile(filepath.Join(dir, "snapshot.db"))
		require.NoError(t, err)
		restored := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(restored, "snapshot.db"), backup, 0o600))
		require.Equal(t, []any{"kim", "2"}, do(t, open(t, restored), "HGETALL", "players"))
	})
}

func TestRewritesDoNotGrowTheFolderWithoutEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock stands still, so no snapshot is due by time
		dir := t.TempDir()
		s := open(t, dir)
		for range 10 {
			for range 8 {
				do(t, s, "SET", "key", strings.Repeat("x", 1<<20))
			}
			synctest.Wait()
			require.Less(t, len(contents(t, dir)), 60<<20)
		}
		require.NoError(t, s.Close())
		require.Less(t, len(contents(t, dir)), 1<<20+1000)
	})
}

func TestReadingWritesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := open(t, dir)
	before := contents(t, dir)
	do(t, s, "EVAL", "redis.call('HDEL', KEYS[1], 'none') return redis.call('ZCARD', KEYS[1])", 1, "board")
	require.NoError(t, s.Close())
	require.Equal(t, before, contents(t, dir))
}

func TestAScriptThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	dir, ctx := t.TempDir(), t.Context()
	s := open(t, dir)
	subscriber := s.Client().Subscribe(ctx, "news")
	defer subscriber.Close()
	do(t, s, "ZADD", "board", 1, "kim")
	const script = "redis.call('ZADD', 'board', 2, 'kim', 3, 'zoe') redis.call('PUBLISH', 'news', 'half') redis.call('HSET', 'board', 'a', 1)"
	require.ErrorContains(t, s.Client().Eval(ctx, script, nil).Err(), "WRONGTYPE")

	do(t, s, "PUBLISH", "news", "next")
	message, err := subscriber.ReceiveMessage(ctx)
	require.NoError(t, err)
	require.Equal(t, "next", message.Payload)
	do(t, s, "SET", "later", 1)
	for _, s := range []*Store{s, open(t, crashed(t, dir))} {
		require.Equal(t, []any{"kim", "1"}, do(t, s, "ZRANGE", "board", 0, -1, "WITHSCORES"))
	}
}

func TestALongPipelineIsAnsweredInOrder(t *testing.T) {
	t.Parallel()
	pipe := open(t, t.TempDir()).Client().Pipeline()
	for range 20_000 {
		pipe.HIncrBy(t.Context(), "counts", "n", 1)
	}
	replies, err := pipe.Exec(t.Context())
	require.NoError(t, err)
	for i, reply := range replies {
		require.EqualValues(t, i+1, reply.(*redis.IntCmd).Val())
	}
}

func TestASubscriberThatStopsReadingIsCutOff(t *testing.T) {
	t.Parallel()
	s, ctx := open(t, t.TempDir()), t.Context()
	subscriber := s.Client().Subscribe(ctx, "news")
	defer subscriber.Close()
	const messages = 20
	for range messages {
		do(t, s, "PUBLISH", "news", strings.Repeat("x", mostUnread/(messages-2)))
	}
	var err error
	for received := 0; err == nil; received++ {
		require.Less(t, received, messages)
		_, err = subscriber.ReceiveMessage(ctx)
	}
	require.ErrorIs(t, err, io.EOF)
}

func TestAFolderServesOneStoreAtATime(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new", "folder")
	require.False(t, Holds(dir))
	first := open(t, dir)
	require.True(t, Holds(dir))
	_, err := Open(dir, silent)
	require.ErrorContains(t, err, "in use by another server")
	require.NoError(t, first.Close())
	open(t, dir)
}

func TestAFileInPlaceOfTheFolderIsRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, err := Open(file, silent)
	require.ErrorContains(t, err, "not a directory")
}
