package released

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

func cacheDir() (string, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(caches, "tiebreak", Commit)
	return dir, os.MkdirAll(dir, 0o700)
}

// exclusively keeps other processes out of the cache meanwhile: go test runs several packages at once.
func exclusively(ctx context.Context, write func() error) error {
	cache, err := cacheDir()
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cache, "lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return write()
}
