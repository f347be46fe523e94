package embedded

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/tiebreak/tiebreak/internal/embedded/disk"
	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

const (
	// tick is how often an idle store deletes what has expired, and a failing one tries its disk again.
	tick = 250 * time.Millisecond
	// snapshotInterval is how old a change may be before a snapshot, which is also the backup, is begun for it.
	snapshotInterval = time.Minute
)

// errCannotSave has Redis's code for the same state.
var errCannotSave = errors.New("MISCONF the embedded store cannot save to its disk")

// folder is a [disk.Folder]. Tests put faults in between.
type folder interface {
	Append(commands []byte) error
	IsSnapshotBehind() bool
	HasOutgrownSnapshot() bool
	Cut() func(contents func(io.Writer) error) error
	Close() error
}

// saver takes an engine's changes to disk. Those that come during one sync share the next.
type saver struct {
	engine  *engine
	folder  folder
	logger  *slog.Logger
	failing bool

	// snapshotDone is nil unless a snapshot is being written.
	snapshotDone   chan error
	snapshotDue    time.Time
	snapshotFailed bool
}

func newSaver(e *engine, to folder, logger *slog.Logger) *saver {
	s := &saver{engine: e, folder: to, logger: logger}
	if !to.IsSnapshotBehind() {
		s.snapshotDue = time.Now().Add(snapshotInterval)
	}
	return s
}

func (s *saver) run(stop <-chan struct{}) error {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-s.engine.changed:
		case <-ticker.C:
		case err := <-s.snapshotDone:
			s.endSnapshot(err)
		case <-stop:
			return errors.Join(s.finish(), s.folder.Close())
		}
		s.save(s.isSnapshotDue())
	}
}

func (s *saver) isSnapshotDue() bool {
	return s.snapshotDone == nil && s.folder.IsSnapshotBehind() &&
		(!time.Now().Before(s.snapshotDue) || s.folder.HasOutgrownSnapshot() && !s.snapshotFailed)
}

// save appends the changes so far, and may then begin a snapshot that ends with them.
func (s *saver) save(withSnapshot bool) {
	var contents func(io.Writer) error
	e := s.engine
	e.mu.Lock()
	e.keys.SetTime(time.Now())
	changes, writes := e.keys.TakeChanges(), e.outputs.writes
	if withSnapshot {
		contents = e.keys.Snapshot()
	}
	e.mu.Unlock()

	if len(changes.Log) > 0 || s.failing {
		if err := s.folder.Append(changes.Log); err != nil {
			s.fail(changes, err)
			return
		}
		s.confirm(writes)
	}
	if withSnapshot {
		write, done := s.folder.Cut(), make(chan error, 1)
		s.snapshotDone, s.snapshotDue = done, time.Now().Add(snapshotInterval)
		go func() { done <- write(contents) }()
	}
}

func (s *saver) confirm(writes uint64) {
	if s.failing {
		s.failing = false
		s.logger.Info("the embedded store saves again")
	}
	e := s.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	e.keys.WriteError = nil
	e.outputs.release(writes)
}

// fail returns the engine to what is saved, and has it refuse writes.
func (s *saver) fail(unsaved keyspace.Changes, err error) {
	if !s.failing {
		s.failing = true
		s.logger.Error("the embedded store cannot save, and refuses writes until it can", "error", err)
	}
	e := s.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	e.keys.TakeChanges().Undo()
	unsaved.Undo()
	e.keys.WriteError = errCannotSave
	e.outputs.cancel(errors.Is(err, disk.ErrUnsure))
}

func (s *saver) endSnapshot(err error) {
	s.snapshotDone, s.snapshotFailed = nil, err != nil
	if err != nil {
		s.logger.Error("the embedded store's backup file is out of date, and its journals grow", "error", err)
	}
}

// finish leaves the snapshot as the folder's only data.
func (s *saver) finish() error {
	if s.snapshotDone != nil {
		s.endSnapshot(<-s.snapshotDone)
	}
	if s.save(false); !s.folder.IsSnapshotBehind() {
		return nil
	}
	err := errCannotSave
	if s.save(true); s.snapshotDone != nil {
		err = <-s.snapshotDone
	}
	if err != nil {
		return fmt.Errorf("the folder keeps every write, but its backup file is out of date: %w", err)
	}
	return nil
}
