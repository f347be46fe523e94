package disk

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"strconv"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// record is a key of file format 1, whose body is a list of them in gob. The names and types are part of that format.
type record struct {
	Key       string
	Type      string // as TYPE names it
	ExpiresAt int64  // Unix milliseconds, or 0 for never

	Text    string             // string
	Fields  map[string]string  // hash
	Scores  map[string]float64 // zset
	Entries []struct {         // stream
		ID     string
		Values []string
	}
}

// readReleased replays the file if there is one, and returns its checksum. It may be a backup that was given the old name.
func readReleased(path string, into Contents) (checksum, error) {
	if !exists(path) {
		return checksum{}, nil
	}
	read, err := readFrame(path)
	switch {
	case err != nil:
		return checksum{}, err
	case read.version == releasedVersion:
		err = replayRecords(read.body, into)
	default:
		_, err = replaySnapshot(read.body, into)
	}
	if err != nil {
		return checksum{}, damaged(path, err)
	}
	return read.sum, nil
}

// checkReleased refuses a released file that was restored, or that an earlier release wrote, after the snapshot took over.
func (f *Folder) checkReleased() error {
	path := f.path(releasedFile)
	if !exists(path) {
		return nil
	}
	if read, err := readFrame(path); err != nil || read.sum != f.head.Released {
		return fmt.Errorf("%s is not the file that %s began with, so the folder holds two stores; "+
			"move %s away to go on with the other, or into an empty folder to use it", path, snapshotFile, releasedFile)
	}
	return nil
}

func replayRecords(body []byte, into Contents) error {
	var records []record
	if err := gob.NewDecoder(bytes.NewReader(body)).Decode(&records); err != nil {
		return err
	}
	for _, r := range records {
		commands, err := r.commands()
		if err == nil {
			err = into.Replay(commands)
		}
		if err != nil {
			return fmt.Errorf("key %q: %w", r.Key, err)
		}
	}
	return nil
}

func (r record) commands() (commands []byte, err error) {
	add := func(command string, args ...string) {
		commands = keyspace.AppendCommand(commands, append([]string{command, r.Key}, args...)...)
	}
	switch r.Type {
	case "string":
		add("SET", r.Text)
	case "hash":
		for field, value := range r.Fields {
			add("HSET", field, value)
		}
	case "zset":
		for member, score := range r.Scores {
			add("ZADD", keyspace.FormatScore(score), member)
		}
	case "stream":
		for _, entry := range r.Entries {
			add("XADD", append([]string{entry.ID}, entry.Values...)...)
		}
	default:
		return nil, fmt.Errorf("unknown type %q", r.Type)
	}
	if r.ExpiresAt != 0 {
		add("PEXPIREAT", strconv.FormatInt(r.ExpiresAt, 10))
	}
	return commands, nil
}
