package disk

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// tape is contents that are only what was replayed.
type tape struct{ strings.Builder }

func (t *tape) Replay(commands []byte) error {
	_, err := t.Write(commands)
	return err
}

func (t *tape) Snapshot() func(io.Writer) error { return writing(t.String()) }

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

var silent = slog.New(slog.DiscardHandler)

func open(t *testing.T, dir string, batches ...string) *Folder {
	f, err := Open(dir, &tape{}, silent)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, f.Close()) })
	for _, batch := range batches {
		require.NoError(t, f.Append([]byte(batch)))
	}
	return f
}

// run leaves the batches in a journal, as a crash does, and returns its path.
func run(t *testing.T, dir string, batches ...string) string {
	f := open(t, dir, batches...)
	require.NoError(t, f.Close())
	return f.journalPath(f.head.Batch + 1 - uint64(len(batches)))
}

func read(dir string) (string, error) {
	var contents tape
	f, err := Open(dir, &contents, silent)
	if err != nil {
		return "", err
	}
	return contents.String(), f.Close()
}

func requireHolds(t *testing.T, dir, want string) {
	t.Helper()
	got, err := read(dir)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func files(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	all := map[string]string{}
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		require.NoError(t, err)
		all[entry.Name()] = string(content)
	}
	delete(all, lockFile)
	return all
}

func requireRefused(t *testing.T, dir, cause string) {
	t.Helper()
	before := files(t, dir)
	_, err := read(dir)
	require.ErrorContains(t, err, cause)
	require.Equal(t, before, files(t, dir))
}

func write(t *testing.T, path, content string) {
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
}

func framed(version uint32, body []byte) string {
	content := append(binary.BigEndian.AppendUint32([]byte(magic), version), body...)
	sum := sha256.Sum256(content)
	return string(content) + string(sum[:])
}

func TestACrashAtAnyStepOfASnapshotLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	covered := run(t, dir, "a", "b")
	f := open(t, dir, "c")
	snapshot := f.Cut()
	require.NoError(t, f.Append([]byte("d")))
	before := files(t, dir)
	require.NoError(t, snapshot(writing("abc")))
	require.NoFileExists(t, covered)
	require.True(t, f.IsSnapshotBehind())
	require.NoError(t, f.Close())
	requireHolds(t, dir, "abcd")

	after := files(t, dir)
	for name, content := range before {
		write(t, filepath.Join(dir, name), content)
	}
	write(t, filepath.Join(dir, snapshotFile+unfinished), "half")
	write(t, filepath.Join(dir, "journal"+unfinished), "half")
	requireHolds(t, dir, "abcd")

	write(t, filepath.Join(dir, snapshotFile), after[snapshotFile])
	run(t, dir, "e")
	requireHolds(t, dir, "abcde")
}

func TestABatchThatFailedIsReplacedByTheNext(t *testing.T) {
	t.Parallel()
	for _, saved := range [][]string{{}, {"a"}} {
		dir := t.TempDir()
		f := open(t, dir, append(saved, "unconfirmed")...)
		require.True(t, f.journalReached(f.head.Batch))
		require.False(t, f.journalReached(f.head.Batch+1))
		f.head.Batch-- // as if its last sync had failed
		f.closeJournal()
		require.NoError(t, f.Append([]byte("b")))
		require.NoError(t, f.Close())
		requireHolds(t, dir, strings.Join(saved, "")+"b")
	}
}

func TestAnyChangeOfTheSnapshotIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	f := open(t, dir, "a")
	require.NoError(t, f.Cut()(writing("a")))
	require.NoError(t, f.Close())
	whole := files(t, dir)[snapshotFile]
	for i := range len(whole) {
		for _, content := range []string{whole[:i], whole[:i] + string([]byte{whole[i] ^ 1}) + whole[i+1:]} {
			write(t, f.path(snapshotFile), content)
			requireRefused(t, dir, "snapshot.db is damaged")
		}
	}
	write(t, f.path(snapshotFile), framed(fileVersion+1, nil))
	requireRefused(t, dir, "has file format 3 and this server reads up to 2; upgrade")
}

// Most of a journal's bytes are spare, so damage may also do no harm.
func TestADamagedJournalIsRefusedOrReadWhole(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var batches []string
	for n := range 12 {
		batches = append(batches, strings.Repeat(fmt.Sprint(n), 100*n))
	}
	path := run(t, dir, batches...)
	whole, refusals := files(t, dir)[filepath.Base(path)], 0
	try := func(content string) {
		write(t, path, content)
		if got, err := read(dir); err == nil {
			require.Equal(t, strings.Join(batches, ""), got)
		} else {
			require.ErrorContains(t, err, "is damaged")
			require.True(t, content == files(t, dir)[filepath.Base(path)])
			refusals++
		}
	}
	for page := 0; page < len(whole); page += pageSize {
		try(whole[:page])
		if strings.Trim(whole[page:page+pageSize], "\x00") == "" {
			continue
		}
		try(whole[:page] + strings.Repeat("\x00", pageSize) + whole[page+pageSize:])
		for i := page; i < page+96; i++ { // where bbolt has its own numbers
			try(whole[:i] + string([]byte{whole[i] ^ 1<<(i%5)}) + whole[i+1:])
		}
	}
	require.Greater(t, refusals, 200)
}

func TestFilesThatDoNotBelongTogetherAreRefused(t *testing.T) {
	t.Parallel()
	dir, other := t.TempDir(), t.TempDir()
	run(t, other, "x", "y")
	first := run(t, dir, "a")
	run(t, dir, "b")
	all := files(t, dir)

	require.NoError(t, os.Remove(first))
	requireRefused(t, dir, "one is missing or was replaced")
	write(t, first, all[filepath.Base(first)])

	write(t, filepath.Join(dir, snapshotFile), files(t, other)[snapshotFile])
	requireRefused(t, dir, "one is missing or was replaced")

	require.NoError(t, os.Remove(filepath.Join(dir, snapshotFile)))
	requireRefused(t, dir, "snapshot.db is missing")
}

func releasedContent(t *testing.T, records ...record) string {
	var body bytes.Buffer
	require.NoError(t, gob.NewEncoder(&body).Encode(records))
	return framed(releasedVersion, body.Bytes())
}

// The fixture of format 1 has a file that the release wrote.
func TestAReleasedFileIsReadOnceAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path, content := filepath.Join(dir, releasedFile), releasedContent(t, record{Key: "key", Type: "string", Text: "v", ExpiresAt: 7})
	want := string(keyspace.AppendCommand(keyspace.AppendCommand(nil, "SET", "key", "v"), "PEXPIREAT", "key", "7"))

	write(t, path, content[:len(content)-1])
	requireRefused(t, dir, "store.db is damaged")
	write(t, path, releasedContent(t, record{Key: "key", Type: "list"}))
	requireRefused(t, dir, `key "key": unknown type "list"`)

	write(t, path, content)
	run(t, dir, "later")
	requireHolds(t, dir, want+"later")
	require.Equal(t, content, files(t, dir)[releasedFile])

	write(t, path, releasedContent(t))
	requireRefused(t, dir, "the folder holds two stores")
	require.NoError(t, os.Remove(path))
	requireHolds(t, dir, want+"later")
}

func TestABackupOpensUnderTheOldNameToo(t *testing.T) {
	t.Parallel()
	dir, restored := t.TempDir(), t.TempDir()
	require.NoError(t, open(t, dir, "a").Cut()(writing("a")))
	write(t, filepath.Join(restored, releasedFile), files(t, dir)[snapshotFile])
	requireHolds(t, restored, "a")
}
