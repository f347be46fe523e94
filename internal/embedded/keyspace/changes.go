package keyspace

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/redcon"
)

// Changes is what commands have changed.
type Changes struct {
	// Log is commands that repeat the changes at any later time, for [Keyspace.Replay].
	Log  []byte
	undo []func()
}

// Undo takes the changes back. All later ones must have been undone.
func (c Changes) Undo() {
	for _, undo := range slices.Backward(c.undo) {
		undo()
	}
}

func (k *Keyspace) onUndo(undo func()) { k.changes.undo = append(k.changes.undo, undo) }

func (k *Keyspace) log(words ...string) { k.changes.Log = AppendCommand(k.changes.Log, words...) }

// TakeChanges returns the changes since it was last called.
func (k *Keyspace) TakeChanges() (taken Changes) {
	taken, k.changes = k.changes, Changes{}
	return taken
}

// Mark is a point among the changes that have not been taken.
type Mark struct{ log, undo int }

// Mark returns the present point. Two are equal if nothing changed between them.
func (k *Keyspace) Mark() Mark { return Mark{len(k.changes.Log), len(k.changes.undo)} }

// UndoTo takes back the changes since the mark.
func (k *Keyspace) UndoTo(mark Mark) {
	Changes{undo: k.changes.undo[mark.undo:]}.Undo()
	k.changes = Changes{k.changes.Log[:mark.log], k.changes.undo[:mark.undo]}
}

// Replay runs logged commands, for good. It must come before [Keyspace.SetTime], as the log says when keys expired.
func (k *Keyspace) Replay(log []byte) error {
	for len(log) > 0 {
		words, rest, err := NextCommand(log)
		if len(words) == 0 {
			return cmp.Or(err, errors.New("a command is cut short"))
		}
		if err, failed := k.Do(words).(error); failed {
			return err
		}
		log, k.changes = rest, Changes{k.changes.Log[:0], k.changes.undo[:0]}
	}
	k.changes = Changes{}
	return nil
}

// AppendCommand writes a command in Redis's protocol.
func AppendCommand(to []byte, words ...string) []byte {
	to = redcon.AppendArray(to, len(words))
	for _, word := range words {
		to = redcon.AppendBulkString(to, word)
	}
	return to
}

// NextCommand returns no words if input does not start with a whole command. Each word is a copy, so it keeps nothing else alive.
func NextCommand(input []byte) (words []string, rest []byte, err error) {
	_, raw, _, rest, err := redcon.ReadNextCommand(input, make([][]byte, 0, 64))
	words = make([]string, len(raw))
	for i, word := range raw {
		words[i] = string(word)
	}
	return words, rest, err
}
