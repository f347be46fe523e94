package keyspace

import (
	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/btree"
)

// dict is a map that is cloned in constant time. It is ordered by a hash of the names, which gives
// a scan a cursor that no change moves, and spares a search from fetching names to compare them.
// The hash needs no seed, as collisions cost a tree nothing, so a snapshot loads in order.
type dict[V any] struct{ slots *btree.BTreeG[slot[V]] }

type slot[V any] struct {
	hash  uint64 // never 0, the cursor that ends a scan
	name  string
	value V
}

func newDict[V any]() dict[V] {
	return dict[V]{newTree(func(a, b slot[V]) bool { return a.hash < b.hash || a.hash == b.hash && a.name < b.name })}
}

func slotOf[V any](name string, value V) slot[V] {
	return slot[V]{xxhash.Sum64String(name) | 1, name, value}
}

func (d dict[V]) len() int { return d.slots.Len() }

func (d dict[V]) copy() dict[V] { return dict[V]{d.slots.Copy()} }

func (d dict[V]) get(name string) (value V, ok bool) {
	found, ok := d.slots.Get(slotOf(name, value))
	return found.value, ok
}

// swap sets the name's value if present, and else deletes the name. Swapping its results back in undoes it.
func (d dict[V]) swap(name string, value V, present bool) (old V, wasPresent bool) {
	change := d.slots.Delete
	if present {
		change = d.slots.Set
	}
	found, wasPresent := change(slotOf(name, value))
	return found.value, wasPresent
}

func (d dict[V]) all(yield func(name string, value V) bool) {
	d.slots.Scan(func(s slot[V]) bool { return yield(s.name, s.value) })
}

// scan visits up to count slots from the cursor on, and returns the next cursor.
func (d dict[V]) scan(cursor uint64, count int, visit func(name string, value V)) (next uint64) {
	d.slots.Ascend(slot[V]{hash: cursor}, func(s slot[V]) bool {
		if count--; count < 0 {
			next = s.hash
			return false
		}
		visit(s.name, s.value)
		return true
	})
	return next
}
