package embedded

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded/disk"
	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// slowDisk makes each append wait for its result.
type slowDisk struct {
	folder
	results chan error
}

func (d *slowDisk) Append(commands []byte) error {
	if err := <-d.results; err != nil {
		return err
	}
	return d.folder.Append(commands)
}

// onSlowDisk runs test in a bubble, with a subscriber of "news" and a client that never sends a command twice.
func onSlowDisk(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		keys, dir := keyspace.New(), t.TempDir()
		opened, err := disk.Open(dir, keys, silent)
		require.NoError(t, err)
		r := &rig{T: t, dir: dir, results: make(chan error), heard: make(chan string, 10)}
		r.store = start(keys, &slowDisk{opened, r.results}, silent)
		options := *r.store.Client().Options()
		options.MaxRetries = -1
		r.client = redis.NewClient(&options)
		r.fillPool()
		subscriber := r.client.Subscribe(t.Context(), "news")
		go func() {
			for message, err := subscriber.ReceiveMessage(t.Context()); err == nil; message, err = subscriber.ReceiveMessage(t.Context()) {
				r.heard <- message.Payload
			}
		}()
		defer func() {
			close(r.results)
			require.NoError(t, errors.Join(subscriber.Close(), r.client.Close(), r.store.Close()))
		}()
		test(r)
	})
}

type rig struct {
	*testing.T
	dir     string
	store   *Store
	client  *redis.Client
	results chan error
	heard   chan string
}

// fillPool makes the connections first, as a new one's handshake waits for the disk like any reply.
func (r *rig) fillPool() {
	for range 8 {
		conn := r.client.Conn()
		defer conn.Close()
		require.NoError(r, conn.Ping(r.Context()).Err())
	}
}

// send returns where the reply, or the error, will be.
func (r *rig) send(command ...any) chan any {
	replies := make(chan any, 1)
	go func() {
		if reply, err := r.client.Do(r.Context(), command...).Result(); err != nil {
			replies <- err
		} else {
			replies <- reply
		}
	}()
	synctest.Wait()
	return replies
}

func (r *rig) score(player string) chan any {
	return r.send("EVAL", "redis.call('ZADD', 'board', 0, ARGV[1]) redis.call('PUBLISH', 'news', ARGV[1]) return 1", 0, player)
}

func (r *rig) read() chan any { return r.send("ZRANGE", "board", 0, -1) }

func (r *rig) endSync(err error) {
	r.results <- err
	synctest.Wait()
}

func TestNothingLeavesBeforeItIsSaved(t *testing.T) {
	onSlowDisk(t, func(r *rig) {
		first, firstRead := r.score("abe"), r.read()
		second, third, secondRead := r.score("kim"), r.score("zoe"), r.read()
		require.Zero(r, len(first)+len(firstRead)+len(r.heard))

		r.endSync(nil)
		require.Equal(r, []any{int64(1), []any{"abe"}, "abe"}, []any{<-first, <-firstRead, <-r.heard})
		require.Zero(r, len(second)+len(third)+len(secondRead)+len(r.heard))

		r.endSync(nil) // one for both
		require.Equal(r, []any{int64(1), int64(1), []any{"abe", "kim", "zoe"}, "kim", "zoe"}, []any{<-second, <-third, <-secondRead, <-r.heard, <-r.heard})
	})
}

func TestAFailedSaveIsUndoneAndWritesWaitForTheDisk(t *testing.T) {
	onSlowDisk(t, func(r *rig) {
		r.score("abe")
		r.endSync(nil)
		require.Equal(r, "abe", <-r.heard)

		waiting := []chan any{r.score("kim"), r.read(), r.send("DEL", "board"), r.score("zoe")}
		r.endSync(syscall.ENOSPC)
		for _, reply := range waiting {
			require.ErrorContains(r, (<-reply).(error), "TRYAGAIN")
		}
		for range 2 {
			require.ErrorContains(r, (<-r.score("max")).(error), "MISCONF")
			require.Equal(r, []any{"abe"}, <-r.read())
			require.Error(r, r.store.Err())
			r.endSync(syscall.ENOSPC)
		}

		r.endSync(nil)
		require.NoError(r, r.store.Err())
		r.score("eve")
		r.endSync(nil)
		require.Equal(r, "eve", <-r.heard)
		require.Equal(r, []any{"abe", "eve"}, do(r.T, open(r.T, crashed(r.T, r.dir)), "ZRANGE", "board", 0, -1))
	})
}

func TestAWriteThatMayBeOnDiskIsNotRefused(t *testing.T) {
	onSlowDisk(t, func(r *rig) {
		reply := r.score("kim")
		r.endSync(fmt.Errorf("%w: %w", disk.ErrUnsure, syscall.EIO))
		require.ErrorIs(r, (<-reply).(error), io.EOF)
		require.Empty(r, <-r.read())
		require.Empty(r, r.heard)
	})
}

func TestADiskThatHangsTimesCallsOutAndThenTurnsThemAway(t *testing.T) {
	onSlowDisk(t, func(r *rig) {
		for _, reply := range []chan any{r.score("kim"), r.read()} {
			require.ErrorIs(r, (<-reply).(error), os.ErrDeadlineExceeded)
		}
		time.Sleep(hungAfter)
		require.ErrorContains(r, (<-r.score("zoe")).(error), "disk does not answer")
		r.endSync(nil)
		require.Equal(r, []any{"kim"}, <-r.read())
	})
}

func TestASnapshotThatFailsCostsNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		s, err := Open(dir, silent)
		require.NoError(t, err)
		obstacle := filepath.Join(dir, "snapshot.db.next")
		require.NoError(t, os.MkdirAll(filepath.Join(obstacle, "not empty"), 0o700))
		for n := range 3 {
			do(t, s, "ZADD", "board", 0, n)
			time.Sleep(snapshotInterval)
		}
		require.ErrorContains(t, s.Close(), "keeps every write, but its backup file is out of date")

		require.NoError(t, os.RemoveAll(obstacle))
		require.EqualValues(t, 3, do(t, open(t, dir), "ZCARD", "board"))
		time.Sleep(tick)
		synctest.Wait()
		journals, err := filepath.Glob(filepath.Join(dir, "journal*"))
		require.NoError(t, err)
		require.Empty(t, journals)
	})
}
