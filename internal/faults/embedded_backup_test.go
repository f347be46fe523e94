package faults

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEmbeddedSnapshotCopiedUnderLoadIsAConsistentStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	snapshot := filepath.Join(dir, snapshotFile)
	s := startEmbeddedServer(t, dir)
	l := newLedger(s)
	stopScores := l.write(s)
	l.awaitAcknowledged(100)
	stopBallast := churnBallast(s)

	var backups []string
	backUp := func() {
		backups = append(backups, t.TempDir())
		require.NoError(t, os.WriteFile(filepath.Join(backups[len(backups)-1], snapshotFile), contentOf(t, snapshot), 0o600))
	}
	spinUntil(t, "there is a snapshot with scores", fileWatch(snapshot))
	isSnapshotting, isReplaced := fileWatch(snapshot+".next"), fileWatch(snapshot)
	spinUntil(t, "the next snapshot is begun", func() bool { return isSnapshotting() || isReplaced() })
	backUp()
	spinUntil(t, "it is in place", isReplaced)
	backUp()
	stopBallast()
	stopScores()

	for _, backup := range backups {
		restored := startEmbeddedServer(t, backup)
		require.NotEmpty(t, restored.agreedLedger())
		l.requireRunsSoFar(restored)
		require.Equal(t, int64(1), restored.add(ledgerBoard, "newcomer", 1).Entry.Score)
	}
}

func TestEmbeddedSnapshotHoldsEverythingAfterACleanShutdown(t *testing.T) {
	t.Parallel()
	dir, backup := t.TempDir(), t.TempDir()
	s := startEmbeddedServer(t, dir)
	l := newLedger(s)
	stop := l.write(s)
	l.awaitAcknowledged(200)
	s.shutDown()
	stop()

	journals, err := filepath.Glob(filepath.Join(dir, "journal*"))
	require.NoError(t, err)
	require.Empty(t, journals)
	require.NoError(t, os.Rename(filepath.Join(dir, snapshotFile), filepath.Join(backup, snapshotFile)))
	l.requireKept(startEmbeddedServer(t, backup))
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return content
}
