// Package disk keeps the embedded store in a folder: a snapshot, and journals of the numbered batches
// of changes since. Both hold Redis commands.
package disk

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"
)

const (
	lockFile     = "lock"
	snapshotFile = "snapshot.db"
	releasedFile = "store.db"
	// unfinished ends the name of a file until it is whole. The next one replaces what a crash left.
	unfinished = ".next"
)

// Folder is not safe for concurrent use, but for the result of [Folder.Cut].
type Folder struct {
	dir  string
	lock *flock.Flock
	// head has the last batch that is saved.
	head    header
	journal *bbolt.DB // nil until a batch needs one
	// journaled counts the bytes of batches since the last cut.
	journaled     int64
	snapshotBytes atomic.Int64
	snapshotBatch atomic.Uint64
}

// HoldsStore reports whether a store has been saved in dir, by this release or an earlier one.
func HoldsStore(dir string) bool {
	return exists(filepath.Join(dir, snapshotFile)) || exists(filepath.Join(dir, releasedFile))
}

// Contents is what a folder saves.
type Contents interface {
	Replay(commands []byte) error
	Snapshot() func(io.Writer) error
}

// Open locks dir, which it creates if need be, and replays it into contents. It changes no file that it refuses.
func Open(dir string, contents Contents, logger *slog.Logger) (*Folder, error) {
	if err := makeFolder(dir); err != nil {
		return nil, fmt.Errorf("cannot create the data folder: %w", err)
	}
	f := &Folder{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the data folder %s is in use by another server; stop that one or choose another folder", dir)
	}
	load := f.load
	if !exists(f.path(snapshotFile)) {
		load = f.create
	}
	if err := load(contents); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	if exists(f.path(releasedFile)) {
		logger.Warn("an earlier release's "+releasedFile+" has been read, and is no longer written or erased from; "+
			"back up "+snapshotFile+" instead, and delete the old file when you need no way back", "folder", dir)
	}
	return f, nil
}

func (f *Folder) load(contents Contents) error {
	if err := f.readSnapshot(contents); err != nil {
		return err
	}
	if err := f.checkReleased(); err != nil {
		return err
	}
	return f.readJournals(contents)
}

// create writes the first snapshot, of an earlier release's file if there is one.
func (f *Folder) create(contents Contents) (err error) {
	if journals, err := f.journals(); err != nil || len(journals) > 0 {
		return errors.Join(err, fmt.Errorf("%s is missing, and its journals are of no use without it; %s", f.path(snapshotFile), adviceOnDamage))
	}
	// Numbers of its own keep this store from taking another's journals for its sequel.
	f.head.Batch = uint64(time.Now().UnixNano())
	if f.head.Released, err = readReleased(f.path(releasedFile), contents); err != nil {
		return err
	}
	return f.Cut()(contents.Snapshot())
}

// Close unlocks the folder.
func (f *Folder) Close() error {
	f.closeJournal()
	return f.lock.Unlock()
}

func (f *Folder) path(name string) string { return filepath.Join(f.dir, name) }

// publish gives a whole and synced file its name, for good.
func (f *Folder) publish(from, name string) error {
	if err := os.Rename(from, f.path(name)); err != nil {
		return err
	}
	return syncFolder(f.dir)
}

func makeFolder(dir string) error {
	if exists(dir) {
		return nil
	}
	parent := filepath.Dir(filepath.Clean(dir))
	if err := makeFolder(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncFolder(parent)
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" { // which has no such call
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// exists is also true of a file that cannot be looked at, so that reading it names the cause.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, os.ErrNotExist)
}

const adviceOnDamage = "put a backup into an empty folder, or use an empty folder to start anew"

func damaged(path string, cause any) error {
	return fmt.Errorf("%s is damaged (%v); %s", path, cause, adviceOnDamage)
}
