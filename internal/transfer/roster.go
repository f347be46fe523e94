package transfer

import "hash/maphash"

// roster remembers on which line each player first stood. It keeps 64 bits of an id, so that millions fit in memory.
type roster struct {
	seed maphash.Seed
	// The halves of a hash leave no padding beside a line's number.
	lines map[[2]uint32]uint32
}

func newRoster() *roster { return &roster{seed: maphash.MakeSeed(), lines: map[[2]uint32]uint32{}} }

func (r *roster) keyOf(playerID string) [2]uint32 {
	hash := maphash.String(r.seed, playerID)
	return [2]uint32{uint32(hash), uint32(hash >> 32)}
}

// add returns the player's earlier line, if there is one.
func (r *roster) add(playerID string, line int) (earlier int, isRepeat bool) {
	key := r.keyOf(playerID)
	first, isRepeat := r.lines[key]
	if !isRepeat {
		r.lines[key] = uint32(line)
	}
	return int(first), isRepeat
}

func (r *roster) has(playerID string) bool {
	_, found := r.lines[r.keyOf(playerID)]
	return found
}
