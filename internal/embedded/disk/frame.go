package disk

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// A framed file is the magic text, the format's version (4 bytes, big-endian), a body, and the SHA-256
// of all that. Later formats must keep this frame, so that older servers can name them.
const (
	magic           = "tiebreak embedded store\n"
	releasedVersion = 1
	fileVersion     = 2
	bodyStart       = len(magic) + 4
)

type checksum = [sha256.Size]byte

type frame struct {
	version uint32
	body    []byte
	sum     checksum
}

func readFrame(path string) (frame, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return frame{}, fmt.Errorf("cannot read the embedded store: %w", err)
	}
	end := len(content) - sha256.Size
	if end < bodyStart || !bytes.HasPrefix(content, []byte(magic)) {
		return frame{}, damaged(path, "it does not begin as a store does")
	}
	read := frame{binary.BigEndian.Uint32(content[len(magic):]), content[bodyStart:end], checksum(content[end:])}
	if sha256.Sum256(content[:end]) != read.sum {
		return frame{}, damaged(path, "its checksum does not match")
	}
	if read.version > fileVersion {
		return frame{}, fmt.Errorf("%s has file format %d and this server reads up to %d; upgrade tiebreak", path, read.version, fileVersion)
	}
	return read, nil
}

// writeFrame syncs the file, and returns its size.
func writeFrame(path string, writeBody func(io.Writer) error) (size int64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	sum := sha256.New()
	w := bufio.NewWriterSize(io.MultiWriter(file, sum), 1<<18)
	_, _ = w.Write(binary.BigEndian.AppendUint32([]byte(magic), fileVersion)) // Flush reports any failure
	if err := cmp.Or(writeBody(w), w.Flush()); err != nil {
		return 0, err
	}
	if _, err := file.Write(sum.Sum(nil)); err != nil {
		return 0, err
	}
	size, err = file.Seek(0, io.SeekCurrent)
	return size, cmp.Or(err, file.Sync())
}
