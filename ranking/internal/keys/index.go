package keys

import (
	"hash/crc32"
	"strconv"
)

// The name index's layout is part of the stored format.
const (
	// IndexShards spreads the index over a cluster's masters. A search asks them all.
	IndexShards    = 8
	fencesPerShard = 2048
)

// IndexJob is the kind of the job that holds the name index against the profiles.
const IndexJob = "index"

// IndexShard is one slot's part of the name index.
type IndexShard struct {
	// Words is a sorted set of a word, a zero byte and a player. Indexed is a hash of each player's words.
	Words, Indexed Key
	// Fences is a hash that counts the writes to each group of players.
	Fences Key
}

// IndexShard returns the keys of a shard, from 0.
func (s Space) IndexShard(shard int) IndexShard {
	base := s.base(indexTag + strconv.Itoa(shard))
	return IndexShard{Words: words.under(base), Indexed: indexed.under(base), Fences: fences.under(base)}
}

// PlaceInIndex returns a player's shard, and their field of its fences. Many share that, so it may outlive an erasure.
func PlaceInIndex(playerID string) (shard int, fence string) {
	hash := int(crc32.ChecksumIEEE([]byte(playerID)) % (IndexShards * fencesPerShard))
	return hash % IndexShards, strconv.Itoa(hash / IndexShards)
}

// IndexChecked holds how and when the last pass over the name index ended.
func (s Space) IndexChecked() Key { return checked.under(s.base(indexTag)) }

// IsOfIndex reports whether key is the name index's or its job's, and so follows from the profiles.
func (s Space) IsOfIndex(key string) bool {
	e, isKnown := s.Explain(key)
	job := s.Jobs(IndexJob)
	return isKnown && e.Owner == OfIndex || Key(key) == job.Leases || Key(key) == job.Progress
}

// ProfilePattern makes SCAN find the store's profiles.
func (s Space) ProfilePattern() string {
	return string(Space{Prefix: globEscaper.Replace(s.Prefix)}.Profile("*"))
}
