package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Index replaces the words of distinct players of one shard, and moves their fences.
// It replies with the players whom it passed by, as their fences had moved.
type Index struct {
	keys.IndexShard
	// NeedsRoom lets a full Redis refuse the call.
	NeedsRoom bool
	Players   []IndexedPlayer
}

// IndexedPlayer leaves the index if it has no words.
type IndexedPlayer struct {
	ID string
	// Count is what the field Fence held before the name was read, or nothing.
	Fence, Count string
	NewWords     []string
}

// Overwrite sets a short string, even on a full Redis.
type Overwrite struct {
	Key   keys.Key
	Value string
}
