package keyspace

import (
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/tidwall/btree"
)

// zset is a sorted set.
type zset struct {
	order *btree.BTreeG[scored]
	// scores leaves out those that are 0, which saves an EXACT board a second copy of its order.
	scores dict[float64]
}

type scored struct {
	score  float64
	member string
}

func (a scored) isBefore(b scored) bool {
	return a.score < b.score || a.score == b.score && a.member < b.member
}

func newZset() *zset { return &zset{newTree(scored.isBefore), newDict[float64]()} }

func (*zset) kind() string { return "zset" }

func (z *zset) clone() value { return &zset{z.order.Copy(), z.scores.copy()} }

func (z *zset) dump(key string, to *dumper) {
	to.addPairs("ZADD", key, func(yield func(score, member string) bool) {
		z.order.Scan(func(s scored) bool { return yield(FormatScore(s.score), s.member) })
	})
}

// placeOf returns the item that the set has, if it has the member.
func (z *zset) placeOf(member string) scored {
	score, _ := z.scores.get(member)
	return scored{score, member}
}

func (z *zset) at(index int) scored {
	item, _ := z.order.GetAt(index)
	return item
}

// countWhile returns how many items from the start it holds of. The tree finds an item by its index, but not the reverse.
func (z *zset) countWhile(holds func(scored) bool) int {
	return sort.Search(z.order.Len(), func(i int) bool { return !holds(z.at(i)) })
}

// swap is like a dict's.
func (z *zset) swap(member string, score float64, present bool) (old float64, wasPresent bool) {
	old, _ = z.scores.swap(member, score, present && score != 0)
	var deleted, replaced bool
	if !present || old != score {
		_, deleted = z.order.Delete(scored{old, member})
	}
	if present {
		_, replaced = z.order.Set(scored{score, member})
	}
	return old, deleted || replaced
}

// swapMember returns 1 if the member has come or gone.
func (k *Keyspace) swapMember(z *zset, member string, score float64, present bool) integer {
	old, wasPresent := z.swap(member, score, present)
	if present != wasPresent || old != score {
		k.onUndo(func() { z.swap(member, old, wasPresent) })
	}
	return oneIf(present != wasPresent)
}

func zadd(k *Keyspace, args []string) any {
	require(len(args)%2 == 1, errSyntax)
	z := toChange(k, args[0], newZset)
	var added integer
	for pair := range slices.Chunk(args[1:], 2) {
		added += k.swapMember(z, pair[1], parseScore(pair[0]), true)
	}
	return added
}

func zrem(k *Keyspace, args []string) any {
	var removed integer
	if k.entry(args[0]).value == nil {
		return removed
	}
	z := toChange(k, args[0], newZset)
	for _, member := range args[1:] {
		removed += k.swapMember(z, member, 0, false)
	}
	if z.order.Len() == 0 {
		k.put(args[0], entry{})
	}
	return removed
}

func zcard(k *Keyspace, args []string) any { return integer(toRead(k, args[0], newZset).order.Len()) }

func (z *zset) scoreReply(member string) any {
	if item, ok := z.order.Get(z.placeOf(member)); ok {
		return FormatScore(item.score)
	}
	return nil
}

func zscore(k *Keyspace, args []string) any { return toRead(k, args[0], newZset).scoreReply(args[1]) }

func zmscore(k *Keyspace, args []string) any {
	z, found := toRead(k, args[0], newZset), make([]any, len(args)-1)
	for i, member := range args[1:] {
		found[i] = z.scoreReply(member)
	}
	return found
}

func zrank(reversed bool) func(*Keyspace, []string) any {
	return func(k *Keyspace, args []string) any {
		z := toRead(k, args[0], newZset)
		place := z.placeOf(args[1])
		rank := z.countWhile(func(s scored) bool { return s.isBefore(place) })
		switch {
		case rank == z.order.Len() || z.at(rank) != place:
			return nil
		case reversed:
			return integer(z.order.Len() - 1 - rank)
		default:
			return integer(rank)
		}
	}
}

func parseScore(text string) float64 {
	score, err := strconv.ParseFloat(text, 64)
	require(err == nil && !math.IsNaN(score), errNumber)
	return score
}

// FormatScore prints a number so that it parses back exactly, and a whole one of up to 17 digits in full, as Redis does.
func FormatScore(score float64) string {
	switch {
	case math.IsInf(score, 1):
		return "inf"
	case math.IsInf(score, -1):
		return "-inf"
	case score == math.Trunc(score) && math.Abs(score) < 1e17:
		return strconv.FormatInt(int64(score), 10)
	default:
		return strconv.FormatFloat(score, 'g', 17, 64)
	}
}
