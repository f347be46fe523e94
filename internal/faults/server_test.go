package faults

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/released"
	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

const (
	// patience bounds the waits for which nothing is promised.
	patience = time.Minute
	poll     = 20 * time.Millisecond

	beServer = "TIEBREAK_TEST_BE_SERVER"
)

// TestMain lets this binary stand in for the server's, which saves a build and keeps the race detector on.
func TestMain(m *testing.M) {
	if os.Getenv(beServer) == "" {
		// These tests mostly wait, so by default more of them run at once than there are cores.
		_ = flag.Set("test.parallel", "4")
		m.Run()
		removeBuiltServer()
		return
	}
	var command serve.Command
	kong.Parse(&command)
	if err := command.Run(context.Background(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// server is an open server in a process of its own. It keeps its address and its log across restarts.
type server struct {
	*servertest.Client
	process *redistest.Process

	t       *testing.T
	binary  string
	addr    string
	flags   []string
	env     []string
	logPath string
}

// startServer runs a server and waits until its store answers.
func startServer(t *testing.T, flags ...string) *server {
	t.Helper()
	s := newServer(t, flags...)
	s.restart()
	s.AwaitReady()
	return s
}

// startReleasedServer is startServer with the last release's binary.
func startReleasedServer(t *testing.T, flags ...string) *server {
	t.Helper()
	s := newReleasedServer(t, flags...)
	s.restart()
	s.AwaitReady()
	return s
}

func newReleasedServer(t *testing.T, flags ...string) *server {
	return newServerOf(t, released.BinaryFor(t), flags)
}

func newServer(t *testing.T, flags ...string) *server {
	self, err := os.Executable()
	require.NoError(t, err)
	return newServerOf(t, self, flags)
}

func newServerOf(t *testing.T, binary string, flags []string) *server {
	s := &server{t: t, binary: binary, addr: redistest.FreeAddr(t), flags: flags, logPath: filepath.Join(t.TempDir(), "log")}
	s.Client = servertest.NewClient(t, "http://"+s.addr)
	t.Cleanup(func() {
		log := s.log()
		assert.NotContains(t, log, "DATA RACE")
		assert.NotContains(t, log, "panic")
		if t.Failed() {
			t.Logf("the log of %s:\n%s", s.addr, log)
		}
	})
	return s
}

// restart sends SIGKILL if the server runs, and waits until a new one listens.
func (s *server) restart() {
	s.t.Helper()
	s.spawn()
	require.Eventually(s.t, func() bool {
		conn, err := net.Dial("tcp", s.addr)
		return err == nil && conn.Close() == nil || !s.process.Running()
	}, patience, poll)
	require.True(s.t, s.process.Running(), "the server ended")
}

// refusal runs a server that must not start, and returns what it printed.
func (s *server) refusal() string {
	s.t.Helper()
	s.spawn()
	require.Eventually(s.t, func() bool { return !s.process.Running() }, patience, poll, "the server runs")
	return s.log()
}

func (s *server) spawn() {
	s.t.Helper()
	if s.process != nil {
		s.process.Kill()
	}
	log, err := os.OpenFile(s.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(s.t, err)
	defer log.Close()

	cmd := exec.Command(s.binary, append([]string{"--listen", s.addr}, s.flags...)...)
	cmd.Env = append(append(os.Environ(), beServer+"=1"), s.env...)
	cmd.Stdout, cmd.Stderr = log, log
	s.process = redistest.Spawn(s.t, cmd)
}

func (s *server) log() string {
	log, err := os.ReadFile(s.logPath)
	require.NoError(s.t, err)
	return string(log)
}
