// Package keyspace holds Redis's types of data in memory, and runs the commands that Tiebreak sends to them.
// It logs each change as a command that repeats it, and can undo what is not yet saved.
package keyspace

import (
	"cmp"
	"time"

	"github.com/tidwall/btree"
)

// Keyspace is not safe for concurrent use.
type Keyspace struct {
	// WriteError, if set, is the reply to every command that may write.
	WriteError error

	keys     dict[entry]
	expiries *btree.BTreeG[expiry]
	now      time.Time
	// snapshots counts the calls of Snapshot.
	snapshots int
	changes   Changes
}

// entry is what a key holds. The zero entry is none.
type entry struct {
	value     value
	expiresAt int64 // Unix milliseconds, or 0 for never
	// snapshots is the keyspace's count when value was made. If that has risen since, a snapshot may be reading value.
	snapshots int
}

type value interface {
	// kind is what TYPE answers.
	kind() string
	// clone returns a value that changes independently, without copying every item.
	clone() value
	// dump adds the commands that make the value.
	dump(key string, to *dumper)
}

type expiry struct {
	at  int64
	key string
}

// New returns an empty keyspace, in which nothing expires before the first [Keyspace.SetTime].
func New() *Keyspace {
	return &Keyspace{keys: newDict[entry](), now: time.UnixMilli(0), expiries: newTree(func(a, b expiry) bool {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.key, b.key)) < 0
	})}
}

func newTree[Item any](less func(a, b Item) bool) *btree.BTreeG[Item] {
	return btree.NewBTreeGOptions(less, btree.Options{NoLocks: true})
}

// SetTime sets the clock for the next commands, and deletes what has expired. No command need look at an expiry then.
func (k *Keyspace) SetTime(now time.Time) {
	k.now = now
	for first, ok := k.expiries.Min(); ok && first.at < now.UnixMilli(); first, ok = k.expiries.Min() {
		k.drop(first.key)
	}
}

// drop deletes a key whose time has come.
func (k *Keyspace) drop(key string) {
	k.put(key, entry{})
	k.log("DEL", key)
}

func (k *Keyspace) entry(key string) entry {
	e, _ := k.keys.get(key)
	return e
}

// put is the one way in which a key gets or loses its entry.
func (k *Keyspace) put(key string, e entry) {
	old := k.swap(key, e)
	k.onUndo(func() { k.swap(key, old) })
}

func (k *Keyspace) swap(key string, e entry) (old entry) {
	old, _ = k.keys.swap(key, e, e.value != nil)
	if old.expiresAt != 0 {
		k.expiries.Delete(expiry{old.expiresAt, key})
	}
	if e.expiresAt != 0 {
		k.expiries.Set(expiry{e.expiresAt, key})
	}
	return old
}

// toRead returns the key's value, or else an empty one.
func toRead[V value](k *Keyspace, key string, empty func() V) V {
	e := k.entry(key)
	if e.value == nil {
		return empty()
	}
	v, ok := e.value.(V)
	require(ok, errWrongType)
	return v
}

// toChange returns a value of the key that no snapshot shares. If the key has none, it gets an empty one.
func toChange[V value](k *Keyspace, key string, empty func() V) V {
	e := k.entry(key)
	if e.value == nil || e.snapshots != k.snapshots {
		e.value, e.snapshots = toRead(k, key, empty).clone(), k.snapshots
		k.put(key, e)
	}
	v, ok := e.value.(V)
	require(ok, errWrongType)
	return v
}
