package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// startServing starts cmd, and returns a client of it and a function that waits for a line of its log.
func startServing(t *testing.T, cmd *exec.Cmd) (_ *servertest.Client, awaitLog func(text string) string) {
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context has killed it
	lines := bufio.NewScanner(stderr)
	awaitLog = func(text string) string {
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		require.FailNow(t, "the log ended without "+text)
		return ""
	}
	return servertest.NewClient(t, regexp.MustCompile(`http://[\d.:]+`).FindString(awaitLog("listening"))), awaitLog
}

func TestSIGHUPReloadsTheKeysFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "keys.yaml")
	write := func(text string) { require.NoError(t, os.WriteFile(file, []byte(text), 0o600)) }
	write("keys: [{name: ops, role: admin, key: " + servertest.AdminKey + "}]")
	cmd := program(t, nil, "--listen", "127.0.0.1:0", "--keys-file", file)
	anonymous, awaitLog := startServing(t, cmd)
	ops := anonymous.As(servertest.AdminKey)
	socket := ops.Connect(servertest.WS)
	const create = `mutation { createLeaderboard(input: {name: "arcade"}) { name } }`

	write("")
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	assert.Contains(t, awaitLog("cannot reload"), "the file is empty")
	ops.Must(create, nil)

	write("keys: []")
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	assert.Contains(t, awaitLog("reloaded"), "keys=0 withdrawn=[ops]")
	assert.Equal(t, 4403, socket.Receive().CloseCode)
	assert.Equal(t, http.StatusUnauthorized, ops.Post(create, nil).Status)
	assert.EqualValues(t, "UNAUTHENTICATED", anonymous.Post(create, nil).Code(), "no keys are left, but the server is not open")

	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, cmd.Wait())
}

func TestSIGHUPEndsAServerWithoutAKeysFile(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("the server would inherit that SIGHUP is ignored, as under nohup")
	}
	cmd := program(t, nil, "--listen", "127.0.0.1:0")
	startServing(t, cmd)
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	assert.EqualError(t, cmd.Wait(), "signal: hangup")
}
