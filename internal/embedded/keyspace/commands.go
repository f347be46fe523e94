package keyspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/redcon"
)

// command is one of Redis's, with only the options that Tiebreak uses.
type command struct {
	// run takes the words after the name.
	run func(k *Keyspace, args []string) any
	// arity counts the name too. As in Redis, a negative one is the least.
	arity  int
	writes bool
}

const reads, writes = false, true

var commands = map[string]command{
	"DBSIZE":    {dbsize, 1, reads},
	"DEL":       {del, -2, writes},
	"EXISTS":    {exists, -2, reads},
	"KEYS":      {keys, 2, reads},
	"PERSIST":   {persist, 2, writes},
	"PEXPIRE":   {pexpire, 3, writes},
	"PEXPIREAT": {pexpireat, 3, writes},
	"PING":      {ping, 1, reads},
	"PTTL":      {pttl, 2, reads},
	"RENAME":    {rename, 3, writes},
	"SCAN":      {scan, -2, reads},
	"TIME":      {clock, 1, reads},
	"TYPE":      {typeOf, 2, reads},
	"UNLINK":    {del, -2, writes},

	"GET":      {get, 2, reads},
	"GETRANGE": {getrange, 4, reads},
	"MGET":     {mget, -2, reads},
	"SET":      {set, -3, writes},

	"HDEL":    {hdel, -3, writes},
	"HEXISTS": {hexists, 3, reads},
	"HGET":    {hget, 3, reads},
	"HGETALL": {hgetall, 2, reads},
	"HINCRBY": {hincrby, 4, writes},
	"HMGET":   {hmget, -3, reads},
	"HSCAN":   {hscan, -3, reads},
	"HSET":    {hset, -4, writes},
	"HSETNX":  {hsetnx, 4, writes},
	"HVALS":   {hvals, 2, reads},

	"ZADD":          {zadd, -4, writes},
	"ZCARD":         {zcard, 2, reads},
	"ZCOUNT":        {zcount(scoreBound), 4, reads},
	"ZLEXCOUNT":     {zcount(memberBound), 4, reads},
	"ZMSCORE":       {zmscore, -3, reads},
	"ZRANGE":        {zrange(), -4, reads},
	"ZRANGEBYSCORE": {zrange("BYSCORE"), -4, reads},
	"ZRANK":         {zrank(forwards), 3, reads},
	"ZREM":          {zrem, -3, writes},
	"ZREVRANGE":     {zrange("REV"), -4, reads},
	"ZREVRANK":      {zrank(backwards), 3, reads},
	"ZSCORE":        {zscore, 3, reads},

	"XADD":      {xadd, -5, writes},
	"XLEN":      {xlen, 2, reads},
	"XRANGE":    {xrange(forwards), -4, reads},
	"XREVRANGE": {xrange(backwards), -4, reads},
	"XTRIM":     {xtrim, -4, writes},
}

// Commands returns the names of all the commands.
func Commands() []string { return slices.Sorted(maps.Keys(commands)) }

// Do runs a command, wholly or not at all. The reply is nil, a string, a [redcon.SimpleInt],
// a [redcon.SimpleString], an error or a []any of those.
func (k *Keyspace) Do(words []string) (reply any) {
	name := strings.ToUpper(words[0])
	c, known := commands[name]
	switch {
	case !known:
		return fmt.Errorf("ERR unknown command %q: the embedded store does not have it", words[0])
	case len(words) != c.arity && (c.arity > 0 || len(words) < -c.arity):
		return fmt.Errorf("ERR the embedded store's %s does not take %d arguments", name, len(words)-1)
	case c.writes && k.WriteError != nil:
		return k.WriteError
	}
	start := k.Mark()
	defer func() {
		if thrown := recover(); thrown != nil {
			k.UndoTo(start)
			reply = fmt.Errorf("%v (in %s)", thrown, name)
		}
	}()
	reply = c.run(k, words[1:])
	// A command whose effect depends on the clock has logged one that does not.
	if end := k.Mark(); end.undo > start.undo && end.log == start.log {
		k.log(words...)
	}
	return reply
}

type integer = redcon.SimpleInt

const done = redcon.SimpleString("OK")

const forwards, backwards = false, true

var (
	errWrongType = errors.New("WRONGTYPE Operation against a key holding the wrong kind of value")
	errSyntax    = errors.New("ERR syntax error, or an option that the embedded store does not have")
	errNumber    = errors.New("ERR value is not a valid number, or is out of range")
)

// require ends the command with that error unless it holds. [Keyspace.Do] catches the panic.
func require(holds bool, otherwise error) {
	if !holds {
		panic(otherwise)
	}
}

func parseInt(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	require(err == nil, errNumber)
	return n
}

func oneIf(holds bool) integer {
	if holds {
		return 1
	}
	return 0
}

// options is the words that follow a command's fixed arguments.
type options []string

// take removes the next word if it is that option.
func (o *options) take(option string) bool {
	found := len(*o) > 0 && strings.EqualFold((*o)[0], option)
	if found {
		*o = (*o)[1:]
	}
	return found
}

func (o *options) next() (word string) {
	require(len(*o) > 0, errSyntax)
	word, *o = (*o)[0], (*o)[1:]
	return word
}

func (o *options) end() { require(len(*o) == 0, errSyntax) }
