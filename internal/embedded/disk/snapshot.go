package disk

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
)

// leastJournaled keeps a small store from being rewritten all the time.
const leastJournaled = 16 << 20

// header begins a snapshot's body. Commands follow.
type header struct {
	// Batch is the number of the last batch that the snapshot covers.
	Batch uint64
	// Released is the checksum of the earlier release's file that the store began with, or zero.
	Released checksum
}

// IsSnapshotBehind reports whether the journals hold a batch that the snapshot lacks.
func (f *Folder) IsSnapshotBehind() bool { return f.snapshotBatch.Load() != f.head.Batch }

// HasOutgrownSnapshot reports whether a new snapshot would cost less to write than the batches since the last cut did.
func (f *Folder) HasOutgrownSnapshot() bool {
	return f.journaled > max(f.snapshotBytes.Load(), leastJournaled)
}

// Cut ends the journal. Its result takes the contents as of that moment, makes them the snapshot
// and deletes the journals before. It may run beside [Folder.Append], but not beside another such result.
func (f *Folder) Cut() func(contents func(io.Writer) error) error {
	f.closeJournal()
	f.journaled = 0
	head := f.head
	return func(contents func(io.Writer) error) error {
		next := f.path(snapshotFile + unfinished)
		defer os.Remove(next) // half a snapshot would keep a disk full
		size, err := writeFrame(next, func(w io.Writer) error { return cmp.Or(binary.Write(w, binary.BigEndian, head), contents(w)) })
		if err == nil {
			err = f.publish(next, snapshotFile)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", f.path(snapshotFile), err)
		}
		f.snapshotBytes.Store(size)
		f.snapshotBatch.Store(head.Batch)
		return f.deleteJournals(head.Batch)
	}
}

func (f *Folder) readSnapshot(into Contents) error {
	path := f.path(snapshotFile)
	read, err := readFrame(path)
	if err != nil {
		return err
	}
	if read.version == releasedVersion {
		return fmt.Errorf("%s is an earlier release's file; put it into an empty folder as %s", path, releasedFile)
	}
	if f.head, err = replaySnapshot(read.body, into); err != nil {
		return damaged(path, err)
	}
	f.snapshotBytes.Store(int64(len(read.body)))
	f.snapshotBatch.Store(f.head.Batch)
	return nil
}

func replaySnapshot(body []byte, into Contents) (head header, err error) {
	size, err := binary.Decode(body, binary.BigEndian, &head)
	if err != nil {
		return head, err
	}
	return head, into.Replay(body[size:])
}
