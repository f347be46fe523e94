package keyspace

import (
	"io"
	"iter"
	"strconv"
)

// pairsPerCommand bounds the memory that writing or replaying a large value takes.
const pairsPerCommand = 500

// Snapshot takes constant time. Its result writes commands that make the keyspace as it is now,
// and may run beside later commands, unless a change from before it is undone.
func (k *Keyspace) Snapshot() func(io.Writer) error {
	frozen := k.keys.copy()
	k.snapshots++
	return func(w io.Writer) error {
		to := &dumper{w: w}
		for key, e := range frozen.all {
			if e.value.dump(key, to); e.expiresAt != 0 {
				to.add("PEXPIREAT", key, strconv.FormatInt(e.expiresAt, 10))
			}
			if to.err != nil {
				break
			}
		}
		return to.err
	}
}

// dumper writes commands, until the first error.
type dumper struct {
	w      io.Writer
	buffer []byte
	err    error
}

func (d *dumper) add(words ...string) {
	if d.err == nil {
		d.buffer = AppendCommand(d.buffer[:0], words...)
		_, d.err = d.w.Write(d.buffer)
	}
}

func (d *dumper) addPairs(command, key string, pairs iter.Seq2[string, string]) {
	words := []string{command, key}
	for first, second := range pairs {
		if len(words) == 2+2*pairsPerCommand {
			if d.add(words...); d.err != nil {
				return
			}
			words = words[:2]
		}
		words = append(words, first, second)
	}
	d.add(words...)
}
