package disk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"slices"

	"go.etcd.io/bbolt"
)

// A journal is a bbolt file that is named for its first batch. Its one bucket maps each batch's number to a CRC-32C
// and the commands, and its sequence is the last number. Only the run that created a journal writes to it.
const (
	journalName = "journal-%020d.db"
	pageSize    = 4096
)

var (
	bucketName = []byte("batches")
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// ErrUnsure marks a failure after which the batch may be found at the next start, unless another is appended first.
var ErrUnsure = errors.New("the disk did not confirm a write")

// Append returns once the commands are on disk, as one batch.
func (f *Folder) Append(commands []byte) error {
	number := f.head.Batch + 1
	if f.journal == nil {
		if err := f.startJournal(number); err != nil {
			return err
		}
	}
	err := f.journal.Update(func(tx *bbolt.Tx) error {
		batches := tx.Bucket(bucketName)
		batches.FillPercent = 1
		value := slices.Concat(binary.BigEndian.AppendUint32(nil, crc32.Checksum(commands, castagnoli)), commands)
		return errors.Join(batches.SetSequence(number), batches.Put(binary.BigEndian.AppendUint64(nil, number), value))
	})
	if err != nil {
		if f.journalReached(number) {
			err = fmt.Errorf("%w: %w", ErrUnsure, err)
		}
		f.closeJournal() // after a failed sync, a later one proves nothing of the file
		return err
	}
	f.head.Batch = number
	f.journaled += int64(len(commands))
	return nil
}

// journalReached tells a commit that failed in its last sync from one that failed before it could count.
func (f *Folder) journalReached(number uint64) (reached bool) {
	_ = f.journal.View(func(tx *bbolt.Tx) error { // fails only if the file could not be mapped, which comes before any write
		reached = tx.Bucket(bucketName).Sequence() == number
		return nil
	})
	return reached
}

func (f *Folder) startJournal(first uint64) error {
	next, name := f.path("journal"+unfinished), fmt.Sprintf(journalName, first)
	_ = os.Remove(next) // if one is left and stays, creating the bucket fails
	defer os.Remove(next)
	journal, err := openToWrite(next)
	if err != nil {
		return err
	}
	err = journal.Update(func(tx *bbolt.Tx) error {
		batches, err := tx.CreateBucket(bucketName)
		if err != nil {
			return err
		}
		return batches.SetSequence(first - 1)
	})
	if err := errors.Join(err, journal.Close()); err != nil { // Windows renames no open file
		return err
	}
	if err := f.publish(next, name); err != nil {
		return err
	}
	f.journal, err = openToWrite(f.path(name))
	return err
}

func openToWrite(path string) (*bbolt.DB, error) {
	return bbolt.Open(path, 0o600, &bbolt.Options{PageSize: pageSize, NoFreelistSync: true, NoStatistics: true, FreelistType: bbolt.FreelistMapType})
}

func (f *Folder) closeJournal() {
	if f.journal != nil {
		_ = f.journal.Close() // every batch that counts has been synced
		f.journal = nil
	}
}

// journals returns the number of each one's first batch, in order.
func (f *Folder) journals() (firsts []uint64, err error) {
	files, err := os.ReadDir(f.dir)
	for _, file := range files {
		var first uint64
		if _, err := fmt.Sscanf(file.Name(), journalName, &first); err == nil && file.Name() == fmt.Sprintf(journalName, first) {
			firsts = append(firsts, first)
		}
	}
	return firsts, err
}

func (f *Folder) journalPath(first uint64) string { return f.path(fmt.Sprintf(journalName, first)) }

// deleteJournals deletes those that a snapshot of that batch covers.
func (f *Folder) deleteJournals(through uint64) error {
	firsts, err := f.journals()
	for _, first := range firsts {
		if first <= through {
			err = errors.Join(err, os.Remove(f.journalPath(first)))
		}
	}
	return err
}
