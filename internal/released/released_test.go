package released_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/released"
)

func TestCallersAtOnceGetTheWholeCommit(t *testing.T) {
	released.SourceFor(t)
	want, err := exec.Command("git", "show", released.Commit+":go.mod").Output()
	require.NoError(t, err)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())

	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			source, err := released.Source(t.Context())
			assert.NoError(t, err)
			got, err := os.ReadFile(filepath.Join(source, "go.mod"))
			assert.NoError(t, err)
			assert.Equal(t, string(want), string(got))
		})
	}
	callers.Wait()
}

// verdict records how a test would have ended.
type verdict struct {
	testing.TB
	text string
}

func (v *verdict) Skip(args ...any)  { v.end("skipped: ", args) }
func (v *verdict) Fatal(args ...any) { v.end("failed: ", args) }

func (v *verdict) end(how string, args []any) {
	v.text = how + fmt.Sprint(args...)
	runtime.Goexit()
}

func TestWithoutHistoryATestIsSkippedButFailsInCI(t *testing.T) {
	archive, otherHistory := t.TempDir(), t.TempDir()
	released.SourceFor(t) // A filled cache must not hide that the history is missing.
	require.NoError(t, exec.Command("git", "init", otherHistory).Run())

	for _, dir := range []string{archive, otherHistory} {
		t.Chdir(dir)
		for ci, want := range map[string]string{"": "skipped: ", "true": "failed: "} {
			t.Setenv("CI", ci)
			v := &verdict{TB: t}
			var test sync.WaitGroup
			test.Go(func() { released.BinaryFor(v) })
			test.Wait()
			assert.Contains(t, v.text, want+released.ErrNoHistory.Error())
		}
	}
}
