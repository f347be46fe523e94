package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

// hostCommand returns the start command of the docs, in a shell that finds the program as tiebreak.
func hostCommand(t *testing.T, env ...string) *exec.Cmd {
	page, err := os.ReadFile("docs/operations.md")
	require.NoError(t, err)
	line := regexp.MustCompile(`(?m)^.*tiebreak --listen .*PORT.*$`).Find(page)
	require.NotEmpty(t, line)
	bin := t.TempDir()
	cmd := program(t, append(env, "PATH="+bin, "TIEBREAK_ADMIN_KEY="+servertest.AdminKey))
	require.NoError(t, os.Symlink(cmd.Path, filepath.Join(bin, "tiebreak")))
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", string(line)}
	return cmd
}

func TestTheStartCommandForHostsInTheDocs(t *testing.T) {
	redis, address := redistest.Start(t), redistest.FreeAddr(t)
	_, port, err := net.SplitHostPort(address)
	require.NoError(t, err)
	cmd := hostCommand(t, "PORT="+port, "REDIS_URL="+redis.URL())
	startServing(t, cmd)
	servertest.NewClient(t, "http://"+address).As(servertest.AdminKey).Must(`mutation { createLeaderboard(input: {name: "arcade"}) { name } }`, nil)
	keys, err := redis.Client().Keys(t.Context(), "*arcade*").Result()
	require.NoError(t, err)
	assert.NotEmpty(t, keys)
	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.NoError(t, cmd.Wait(), "the signal reaches the server, not a shell")

	for unset, other := range map[string]string{"PORT": "REDIS_URL=" + redis.URL(), "REDIS_URL": "PORT=" + port} {
		said, err := hostCommand(t, other).CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(said), unset+": parameter")
	}
}

func TestAHostsVariablesAreNotReadUnasked(t *testing.T) {
	cmd := program(t, []string{"TIEBREAK_LISTEN=127.0.0.1:0", "PORT=none", "REDIS_URL=none"})
	startServing(t, cmd)
	assert.DirExists(t, filepath.Join(cmd.Dir, "tiebreak-data"))
}
