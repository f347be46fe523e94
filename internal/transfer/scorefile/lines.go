package scorefile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const maxRowBytes = 1 << 20

// lines splits the input at LF, CRLF or CR, and bounds the size of a row.
type lines struct {
	scanner *bufio.Scanner
	// number is that of the line last returned.
	number   int
	hasEnded bool

	rowStart, rowBytes int
	unread             []byte
	buffer             []byte
}

func newLines(input io.Reader) *lines {
	scanner := bufio.NewScanner(input)
	scanner.Buffer(make([]byte, 64<<10), maxRowBytes)
	scanner.Split(splitLines)
	return &lines{scanner: scanner}
}

func splitLines(data []byte, atEOF bool) (advance int, text []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0, data[end] == '\r' && end == len(data)-1 && !atEOF:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	}
	return end + 1, data[:end], nil
}

// next returns a line, valid until the next call, or [io.EOF].
func (l *lines) next() ([]byte, error) {
	if l.scanner.Scan() {
		l.number++
		return l.scanner.Bytes(), nil
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than the limit of 1 MiB: put each score on its own line", l.number+1)
	case err != nil:
		return nil, err
	}
	l.hasEnded = true
	return nil, io.EOF
}

func (l *lines) nextWithText() ([]byte, error) {
	for {
		if text, err := l.next(); err != nil || len(bytes.TrimSpace(text)) > 0 {
			return text, err
		}
	}
}

func (l *lines) startRow() { l.rowStart, l.rowBytes = l.number+1, 0 }

// Read hands encoding/csv at most a line at a time, so that it never reads past its row.
func (l *lines) Read(p []byte) (int, error) {
	if len(l.unread) == 0 {
		text, err := l.next()
		if err != nil {
			return 0, err
		}
		if l.rowBytes == 0 && len(text) == 0 {
			l.startRow()
		} else if l.rowBytes += len(text) + 1; l.rowBytes > maxRowBytes {
			return 0, fmt.Errorf("line %d: the row runs past the limit of 1 MiB: close the quote that it opens", l.rowStart)
		}
		l.buffer = append(append(l.buffer[:0], text...), '\n')
		l.unread = l.buffer
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}
