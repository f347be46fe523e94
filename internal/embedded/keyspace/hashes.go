package keyspace

import (
	"slices"
	"strconv"
)

type hash struct{ dict[string] }

func newHash() hash { return hash{newDict[string]()} }

func (hash) kind() string { return "hash" }

func (h hash) clone() value { return hash{h.copy()} }

func (h hash) dump(key string, to *dumper) {
	to.addPairs("HSET", key, h.all)
}

// reply returns a field's value, or nil.
func (h hash) reply(field string) any {
	if found, ok := h.get(field); ok {
		return found
	}
	return nil
}

// swapField returns 1 if the field has come or gone.
func (k *Keyspace) swapField(h hash, field, content string, present bool) integer {
	old, wasPresent := h.swap(field, content, present)
	if present || wasPresent {
		k.onUndo(func() { h.swap(field, old, wasPresent) })
	}
	return oneIf(present != wasPresent)
}

func hset(k *Keyspace, args []string) any {
	require(len(args)%2 == 1, errSyntax)
	h := toChange(k, args[0], newHash)
	var added integer
	for pair := range slices.Chunk(args[1:], 2) {
		both, cut := pair[0]+pair[1], len(pair[0]) // one object for the collector to mark
		added += k.swapField(h, both[:cut], both[cut:], true)
	}
	return added
}

func hsetnx(k *Keyspace, args []string) any {
	if hget(k, args) != nil {
		return integer(0)
	}
	return hset(k, args)
}

func hincrby(k *Keyspace, args []string) any {
	step, before := parseInt(args[2]), int64(0)
	h := toChange(k, args[0], newHash)
	if old, ok := h.get(args[1]); ok {
		before = parseInt(old)
	}
	sum := before + step
	require((sum > before) == (step > 0), errNumber)
	k.swapField(h, args[1], strconv.FormatInt(sum, 10), true)
	return integer(sum)
}

func hdel(k *Keyspace, args []string) any {
	var deleted integer
	if k.entry(args[0]).value == nil {
		return deleted
	}
	h := toChange(k, args[0], newHash)
	for _, field := range args[1:] {
		deleted += k.swapField(h, field, "", false)
	}
	if h.len() == 0 {
		k.put(args[0], entry{})
	}
	return deleted
}

func hget(k *Keyspace, args []string) any { return toRead(k, args[0], newHash).reply(args[1]) }

func hexists(k *Keyspace, args []string) any { return oneIf(hget(k, args) != nil) }

func hmget(k *Keyspace, args []string) any {
	h, found := toRead(k, args[0], newHash), make([]any, len(args)-1)
	for i, field := range args[1:] {
		found[i] = h.reply(field)
	}
	return found
}

func hgetall(k *Keyspace, args []string) any {
	var found []any
	for field, content := range toRead(k, args[0], newHash).all {
		found = append(found, field, content)
	}
	return found
}

func hvals(k *Keyspace, args []string) any {
	var found []any
	for _, content := range toRead(k, args[0], newHash).all {
		found = append(found, content)
	}
	return found
}

func hscan(k *Keyspace, args []string) any {
	var found []any
	cursor := parseCursor(args[1])
	next := toRead(k, args[0], newHash).scan(cursor, scanCount(args[2:]), func(field, content string) { found = append(found, field, content) })
	return scanReply(found, next)
}
