package released

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

// SourceFor is [Source] for a test. Without the history the test is skipped, or with CI=true fails.
func SourceFor(t testing.TB) string {
	t.Helper()
	source, err := Source(t.Context())
	skipOrFail(t, err)
	return source
}

// BinaryFor returns the path of the release's server. It skips or fails the test as [SourceFor] does.
func BinaryFor(t testing.TB) string {
	t.Helper()
	SourceFor(t)
	binary, err := cachedBinary()
	skipOrFail(t, err)
	return binary
}

var cachedBinary = sync.OnceValues(func() (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	binary := filepath.Join(cache, "tiebreak.exe") // Windows needs the ending, and the others ignore it.
	return binary, Build(context.Background(), binary)
})

func skipOrFail(t testing.TB, err error) {
	t.Helper()
	switch {
	case errors.Is(err, ErrNoHistory) && os.Getenv("CI") != "true":
		t.Skip(err)
	case err != nil:
		t.Fatal(err)
	}
}
