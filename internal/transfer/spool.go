package transfer

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
)

// spool keeps a long list in a temporary file, so that memory stays flat.
type spool[T any] struct {
	file    *os.File
	encoder *gob.Encoder
	batch   []T
	count   int64
}

func newSpool[T any]() (*spool[T], error) {
	file, err := os.CreateTemp("", "tiebreak-import-")
	if err != nil {
		return nil, spoolFailure(err)
	}
	_ = os.Remove(file.Name()) // so that a kill leaves nothing; Windows refuses until close
	return &spool[T]{file: file, encoder: gob.NewEncoder(file)}, nil
}

func (s *spool[T]) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func (s *spool[T]) add(item T) error {
	s.count++
	if s.batch = append(s.batch, item); len(s.batch) < pageSize {
		return nil
	}
	return s.flush()
}

func (s *spool[T]) flush() error {
	if len(s.batch) == 0 {
		return nil
	}
	err := s.encoder.Encode(s.batch)
	s.batch = s.batch[:0]
	return spoolFailure(err)
}

// replay visits the flushed items in order, a request's worth at a time.
func (s *spool[T]) replay(visit func([]T) error) error {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return spoolFailure(err)
	}
	for decoder := gob.NewDecoder(s.file); ; {
		var batch []T
		if err := decoder.Decode(&batch); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return spoolFailure(err)
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
}

func spoolFailure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep the rows in a temporary file (%w): set TMPDIR to a folder with room for them", err)
}
