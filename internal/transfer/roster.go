package transfer

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

const repeatsNamed = 5

// roster holds the input's player ids. It keeps 64 bits of each, so that millions fit in memory.
type roster struct {
	seed maphash.Seed
	// shards are by a hash's last byte. One long list would need twice its memory each time that it grew.
	shards [256][]uint64
}

func newRoster() *roster { return &roster{seed: maphash.MakeSeed()} }

func (r *roster) add(playerID string) {
	hash := maphash.String(r.seed, playerID)
	r.shards[byte(hash)] = append(r.shards[byte(hash)], hash)
}

// seal readies the roster for questions, and counts the ids that were added again.
func (r *roster) seal() (repeats int) {
	for _, hashes := range r.shards {
		slices.Sort(hashes)
		for i := 1; i < len(hashes); i++ {
			if hashes[i] == hashes[i-1] {
				repeats++
			}
		}
	}
	return repeats
}

func (r *roster) find(playerID string) (isListed, isRepeated bool) {
	hash := maphash.String(r.seed, playerID)
	hashes := r.shards[byte(hash)]
	at, isListed := slices.BinarySearch(hashes, hash)
	return isListed, at+1 < len(hashes) && hashes[at+1] == hash
}

// firstRepeats names the first few ids that are repeated, each with its first two lines.
func (r *roster) firstRepeats(rows *checkedRows) (string, error) {
	var ids []string
	positions := map[string][]scorefile.Position{}
	err := rows.replay(func(batch []input) error {
		for _, in := range batch {
			known := positions[in.PlayerID]
			if !in.IsListed || len(known) == 2 || known == nil && len(ids) == repeatsNamed {
				continue
			}
			if _, isRepeated := r.find(in.PlayerID); isRepeated {
				if positions[in.PlayerID] = append(known, in.Position); known == nil {
					ids = append(ids, in.PlayerID)
				}
			}
		}
		return nil
	})
	var named []string
	for _, id := range ids {
		if at := positions[id]; len(at) == 2 { // unless two ids share a hash
			named = append(named, fmt.Sprintf("%.40q on %s and %s", id, at[0], at[1]))
		}
	}
	return strings.Join(named, ", "), err
}
