package keys

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded"
	"github.com/tiebreak/tiebreak/internal/redistest"
)

// A kind that no fixture holds could change its form unnoticed. CONTRIBUTING.md says how to add one.
func TestEveryKindOfKeyIsInAFixture(t *testing.T) {
	for store, open := range map[string]func(t *testing.T, dir string) *redis.Client{
		"redis": func(t *testing.T, dir string) *redis.Client { return redistest.Start(t, "--dir", dir).Client() },
		"embedded": func(t *testing.T, dir string) *redis.Client {
			store, err := embedded.Open(dir, slog.New(slog.DiscardHandler))
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, store.Close()) })
			return store.Client()
		},
	} {
		t.Run(store, func(t *testing.T) {
			folders, err := filepath.Glob("../../../internal/fixture/testdata/*/" + store)
			require.NoError(t, err)
			isHeld := map[*Kind]bool{}
			for _, folder := range folders {
				scratch := t.TempDir()
				require.NoError(t, os.CopyFS(scratch, os.DirFS(folder)))
				stored, err := open(t, scratch).Keys(t.Context(), "tiebreak:*").Result()
				require.NoError(t, err)
				for _, key := range stored {
					e, isKnown := Space{Prefix: "tiebreak"}.Explain(key)
					assert.True(t, isKnown, "%s has %s, which the catalogue does not explain", folder, key)
					isHeld[e.Kind] = true
				}
			}
			for _, kind := range catalogue {
				assert.True(t, isHeld[kind], "no fixture has %+v", *kind)
			}
		})
	}
}
