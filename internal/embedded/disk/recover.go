package disk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"math"
	"os"
	"runtime/debug"

	"go.etcd.io/bbolt"
)

func (f *Folder) readJournals(into Contents) error {
	firsts, err := f.journals()
	if err != nil {
		return fmt.Errorf("cannot read the data folder: %w", err)
	}
	for i, first := range firsts {
		// A batch that failed may be in its journal all the same. The next journal then begins with its number.
		before := uint64(math.MaxUint64)
		if i+1 < len(firsts) {
			before = firsts[i+1]
		}
		switch path := f.journalPath(first); {
		case first <= f.snapshotBatch.Load(): // every snapshot ends a journal, so this one was about to be deleted
		case first != f.head.Batch+1:
			return fmt.Errorf("%s does not follow on from the files before it, so one is missing or was replaced; %s", path, adviceOnDamage)
		default:
			if err := f.readJournal(path, before, into); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Folder) readJournal(path string, before uint64, into Contents) (err error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err == nil {
		defer file.Close()
		err = file.Sync() // a run that was killed may not have, and what is read now will be served
	}
	if err != nil {
		return fmt.Errorf("cannot read the embedded store: %w", err)
	}
	// bbolt trusts its pages, so damage can make it panic, or read outside the file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
		if err != nil {
			err = damaged(path, err)
		}
	}()
	if err := checkMetaPages(file); err != nil {
		return err
	}
	journal, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer journal.Close()
	return journal.View(func(tx *bbolt.Tx) error { return f.replayBatches(tx.Bucket(bucketName), before, into) })
}

func (f *Folder) replayBatches(batches *bbolt.Bucket, before uint64, into Contents) error {
	if batches == nil {
		return errors.New("it has no batches")
	}
	for f.head.Batch < min(batches.Sequence(), before-1) {
		number := f.head.Batch + 1
		value := batches.Get(binary.BigEndian.AppendUint64(nil, number))
		if len(value) < crc32.Size || binary.BigEndian.Uint32(value) != crc32.Checksum(value[crc32.Size:], castagnoli) {
			return errors.New("a batch is missing, or its checksum does not match")
		}
		if err := into.Replay(value[crc32.Size:]); err != nil {
			return err
		}
		f.head.Batch = number
		f.journaled += int64(len(value))
	}
	if last, _ := batches.Cursor().Last(); last != nil && binary.BigEndian.Uint64(last) != batches.Sequence() {
		return errors.New("its count of batches is wrong")
	}
	return nil
}

// checkMetaPages wants both of bbolt's to be whole. Given one, bbolt would quietly go back a commit.
// A crash tears neither, as what counts of each lies within one sector.
func checkMetaPages(file io.ReaderAt) error {
	const start, end = 16, 72 // of the fields that the checksum after them covers
	for page := range int64(2) {
		var meta [end + 8]byte
		if _, err := file.ReadAt(meta[:], page*pageSize); err != nil {
			return err
		}
		sum := fnv.New64a()
		sum.Write(meta[start:end])
		if sum.Sum64() != binary.NativeEndian.Uint64(meta[end:]) {
			return errors.New("its header's checksum does not match")
		}
	}
	return nil
}
