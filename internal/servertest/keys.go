package servertest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The keys that WithNamedKeys adds. Those of levels have the prefix "level:".
const (
	ModeratorKey    = "moderator-key-for-tests-0123456789abcdef"
	LevelsAdminKey  = "levels-admin-key-for-tests-0123456789abcdef"
	LevelsServerKey = "levels-server-key-for-tests-0123456789abcdef"
)

// WithNamedKeys returns the flags of Secured, and a keys file.
func WithNamedKeys(t testing.TB) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys.yaml")
	require.NoError(t, os.WriteFile(path, fmt.Appendf(nil, `keys:
  - {name: support, role: moderator, key: %s}
  - {name: level-editor, role: admin, prefix: "level:", key: %s}
  - {name: level-server, role: server, prefix: "level:", key: %s}
`, ModeratorKey, LevelsAdminKey, LevelsServerKey), 0o600))
	return Secured("--keys-file", path)
}
