package apply

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// rig is a real server, and the command line that calls it.
type rig struct {
	t *testing.T
	*servertest.Server
}

func start(t *testing.T, flags ...string) rig {
	t.Parallel()
	return rig{t, servertest.Start(t, flags...)}
}

// list returns a file with one board on each line from the second, each given as the inside of a flow mapping.
func list(boards ...string) string {
	return "leaderboards:\n- {" + strings.Join(boards, "}\n- {") + "}\n"
}

func save(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "boards.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// apply returns stdout and stderr as a terminal shows them.
func (r rig) apply(text string, flags ...string) (string, error) {
	var command Command
	var out strings.Builder
	parser := kong.Must(&command, kong.Writers(&out, &out), kong.BindTo(r.t.Context(), (*context.Context)(nil)))
	parsed, err := parser.Parse(append([]string{save(r.t, text), "--url", r.URL}, flags...))
	require.NoError(r.t, err)
	err = parsed.Run()
	return out.String(), err
}

// converge applies a file, and requires that doing so again writes nothing. It returns what the first run said.
func (r rig) converge(text string) string {
	r.t.Helper()
	first, err := r.apply(text)
	require.NoError(r.t, err)
	before := r.versions()
	second, err := r.apply(text)
	require.NoError(r.t, err)
	require.Regexp(r.t, `^Done: 0 created, 0 updated, \d+ unchanged\.\n$`, second)
	require.Equal(r.t, before, r.versions())
	return first
}

func (r rig) versions() string {
	return r.Must(`{ leaderboards { nodes { name version } } }`, nil)
}

// settings returns some of a board's as JSON.
func (r rig) settings(name, fields string) string {
	data := r.Must(`query($name: String!) { leaderboard(name: $name) { settings `+fields+` } }`, servertest.Vars{"name": name})
	return strings.TrimSuffix(strings.TrimPrefix(data, `{"leaderboard":{"settings":`), "}}")
}
