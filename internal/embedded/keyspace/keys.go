package keyspace

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/match"
	"github.com/tidwall/redcon"
)

func ping(*Keyspace, []string) any { return redcon.SimpleString("PONG") }

func clock(k *Keyspace, _ []string) any {
	return []any{strconv.FormatInt(k.now.Unix(), 10), strconv.Itoa(k.now.Nanosecond() / 1000)}
}

func dbsize(k *Keyspace, _ []string) any { return integer(k.keys.len()) }

func typeOf(k *Keyspace, args []string) any {
	if v := k.entry(args[0]).value; v != nil {
		return redcon.SimpleString(v.kind())
	}
	return redcon.SimpleString("none")
}

func exists(k *Keyspace, args []string) any {
	var found integer
	for _, key := range args {
		found += oneIf(k.entry(key).value != nil)
	}
	return found
}

func del(k *Keyspace, args []string) any {
	var deleted integer
	for _, key := range args {
		if k.entry(key).value != nil {
			k.put(key, entry{})
			deleted++
		}
	}
	return deleted
}

var errNoKey = errors.New("ERR no such key")

func rename(k *Keyspace, args []string) any {
	e := k.entry(args[0])
	require(e.value != nil, errNoKey)
	k.put(args[0], entry{})
	k.put(args[1], e)
	return done
}

func pexpire(k *Keyspace, args []string) any {
	return k.expire(args[0], k.now.UnixMilli()+parseInt(args[1]))
}

func pexpireat(k *Keyspace, args []string) any { return k.expire(args[0], parseInt(args[1])) }

func (k *Keyspace) expire(key string, at int64) integer {
	e := k.entry(key)
	switch {
	case e.value == nil:
		return 0
	case at <= k.now.UnixMilli():
		k.drop(key)
	default:
		e.expiresAt = at
		k.put(key, e)
		k.log("PEXPIREAT", key, strconv.FormatInt(at, 10))
	}
	return 1
}

func persist(k *Keyspace, args []string) any {
	e := k.entry(args[0])
	expires := e.expiresAt != 0
	if expires {
		e.expiresAt = 0
		k.put(args[0], e)
	}
	return oneIf(expires)
}

func pttl(k *Keyspace, args []string) any {
	switch e := k.entry(args[0]); {
	case e.value == nil:
		return integer(-2)
	case e.expiresAt == 0:
		return integer(-1)
	default:
		return integer(e.expiresAt - k.now.UnixMilli())
	}
}

func keys(k *Keyspace, args []string) any {
	found, _ := k.matching(args[0], 0, math.MaxInt)
	return found
}

func scan(k *Keyspace, args []string) any {
	pattern, rest := "*", options(args[1:])
	if rest.take("MATCH") {
		pattern = rest.next()
	}
	return scanReply(k.matching(pattern, parseCursor(args[0]), scanCount(rest)))
}

func (k *Keyspace) matching(pattern string, cursor uint64, count int) (found []any, next uint64) {
	require(strings.Count(pattern, "[") == strings.Count(pattern, `\[`), errSyntax) // match knows no classes
	next = k.keys.scan(cursor, count, func(key string, _ entry) {
		if match.Match(key, pattern) {
			found = append(found, key)
		}
	})
	return found, next
}

func parseCursor(text string) uint64 {
	cursor, err := strconv.ParseUint(text, 10, 64)
	require(err == nil, errNumber)
	return cursor
}

func scanCount(rest options) int {
	count := int64(10)
	if rest.take("COUNT") {
		count = parseInt(rest.next())
	}
	rest.end()
	require(count > 0, errSyntax)
	return int(count)
}

func scanReply(found []any, next uint64) any { return []any{strconv.FormatUint(next, 10), found} }
