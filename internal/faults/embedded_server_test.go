package faults

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	snapshotFile = "snapshot.db"
	// glance is the pause between looks for a state that lasts only milliseconds.
	glance = time.Millisecond
)

var buildDir string

// builtServer is the binary that users run. Unlike the stand-in it shuts down on a signal, and without the race
// detector it starts fast enough to be killed a hundred times.
var builtServer = sync.OnceValues(func() (binary string, err error) {
	if buildDir, err = os.MkdirTemp("", "tiebreak-faults"); err != nil {
		return "", err
	}
	binary = filepath.Join(buildDir, "tiebreak.exe") // Windows needs the ending, and the others ignore it.
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../..").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the server: %w: %s", err, out)
	}
	return binary, nil
})

func removeBuiltServer() { _ = os.RemoveAll(buildDir) }

func newEmbeddedServer(t *testing.T, dir string) *server {
	t.Helper()
	binary, err := builtServer()
	require.NoError(t, err)
	return newServerOf(t, binary, []string{"--data-dir", dir})
}

func startEmbeddedServer(t *testing.T, dir string) *server {
	t.Helper()
	s := newEmbeddedServer(t, dir)
	s.reopen()
	return s
}

// reopen sends SIGKILL if the server runs, and requires that a new one opens the folder.
func (s *server) reopen() {
	s.t.Helper()
	s.spawn()
	spinUntil(s.t, "the server is ready", func() bool { return s.isReady() || !s.process.Running() })
	require.True(s.t, s.process.Running(), "the server did not open its folder")
}

func (s *server) isReady() bool {
	resp, err := httpClient.Get("http://" + s.addr + "/readyz")
	return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
}

func (s *server) beginShutdown() {
	s.t.Helper()
	// A shutdown waits for a connection that was dialled and never used.
	httpClient.CloseIdleConnections()
	process, err := os.FindProcess(s.process.Pid())
	require.NoError(s.t, err)
	require.NoError(s.t, process.Signal(syscall.SIGTERM))
}

func (s *server) shutDown() {
	s.t.Helper()
	s.beginShutdown()
	spinUntil(s.t, "the server has ended", func() bool { return !s.process.Running() })
}

func spinUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(glance) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until "+what)
	}
}

// fileWatch returns a check of whether the file has been created or written since this call, and is still there.
func fileWatch(path string) (isNew func() bool) {
	before, _ := os.Stat(path)
	return func() bool {
		now, err := os.Stat(path)
		return err == nil && (before == nil || !now.ModTime().Equal(before.ModTime()))
	}
}
