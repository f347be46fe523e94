package redistest

import (
	"os/exec"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Process is a child process that does not outlive its test.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}
	frozen bool
}

// Spawn starts cmd and kills it when the test ends. On Linux it also dies with the test binary,
// which a panic or a timeout ends without cleaning up.
func Spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := spawn(t, cmd)
	t.Cleanup(p.Kill)
	return p
}

func spawn(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, exited: make(chan struct{})}
	dieWithParent(cmd)
	started := make(chan error)
	go func() {
		defer close(p.exited)
		// To Linux the parent is the thread, so this one must last as long as the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // It ends by being killed.
		}
	}()
	require.NoError(t, <-started)
	return p
}

// Kill ends the process with SIGKILL and waits until it is gone.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have ended already.
	<-p.exited
}

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Running reports whether the process has not ended.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Freeze stops the process where it is, with its connections open.
func (p *Process) Freeze() {
	require.NoError(p.t, p.cmd.Process.Signal(freezeSignal))
	p.frozen = true
}

// Thaw lets a frozen process go on.
func (p *Process) Thaw() {
	require.NoError(p.t, p.cmd.Process.Signal(thawSignal))
	p.frozen = false
}
