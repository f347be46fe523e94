package embedded_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// forms has each command with each of its options. A lower-case word stands for a random one of that kind.
// Those that add are repeated, so that keys have something in them.
var forms = slices.Concat([]string{
	"DBSIZE", "DEL key", "EXISTS key key", "KEYS pattern", "PERSIST key", "PEXPIRE key millis", "PEXPIREAT key instant", "PING", "PTTL key",
	"RENAME hash hash", "RENAME zset zset", "RENAME stream stream", "RENAME key spare", "SCAN 0", "SCAN 0 MATCH pattern COUNT count", "TIME",
	"TYPE key", "UNLINK spare key",

	"GET string", "GETRANGE string 0 2", "MGET key string", "SET string word", "SET string word PX millis", "SET spare word PXAT future",

	"HDEL hash word word", "HEXISTS hash word", "HGET hash word", "HGETALL hash", "HINCRBY hash word integer", "HMGET hash word word",
	"HSCAN hash 0 COUNT count", "HSETNX hash word word", "HVALS hash",

	"ZCARD zset", "ZCOUNT zset bound bound", "ZLEXCOUNT lex edge edge", "ZMSCORE zset word word", "ZSCORE lex word",
	"ZRANGE zset index index", "ZRANGE zset index index REV WITHSCORES", "ZRANGE lex edge edge BYLEX",
	"ZRANGE lex edge edge BYLEX REV LIMIT offset index", "ZRANGE lex edge edge BYLEX LIMIT offset index",
	"ZRANGE zset bound bound BYSCORE REV LIMIT offset index WITHSCORES", "ZRANGEBYSCORE zset bound bound",
	"ZRANGEBYSCORE zset bound bound WITHSCORES LIMIT offset index", "ZRANK zset word", "ZRANK lex word", "ZREM zset word word",
	"ZREM lex word", "ZREVRANGE zset index index WITHSCORES", "ZREVRANK zset word",

	"XADD stream MINID id newid word word", "XADD stream MAXLEN offset newid word word", "XLEN stream", "XRANGE stream - idbound",
	"XRANGE stream idbound + COUNT count", "XREVRANGE stream idbound idbound COUNT count", "XTRIM stream MINID id", "XTRIM stream MAXLEN offset",
	"XADD stream MINID ~ 0 newid word word", // Redis chooses how much a ~ keeps, unless it is all.
}, slices.Repeat([]string{
	"HSET hash word word word integer", "ZADD zset score word score word", "ZADD lex 0 word 0 word", "XADD stream newid word word word word",
}, 4))

func TestTheGrammarHasEveryCommand(t *testing.T) {
	var names []string
	for _, form := range forms {
		names = append(names, strings.Fields(form)[0])
	}
	slices.Sort(names)
	require.Equal(t, keyspace.Commands(), slices.Compact(names))
}

type grammar struct {
	*rand.Rand
	lastID int
}

func newGrammar(random *rand.Rand) *grammar { return &grammar{Rand: random, lastID: 10} }

func (g *grammar) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g *grammar) command() (form string, words []string) {
	form = g.pick(forms...)
	for kind := range strings.FieldsSeq(form) {
		words = append(words, g.word(kind))
	}
	return form, words
}

// mangle drops, doubles or spoils a word after the key.
func (g *grammar) mangle(words []string) []string {
	if len(words) < 3 {
		return append(words, "extra")
	}
	switch i := 2 + g.IntN(len(words)-2); {
	case g.IntN(2) == 0 && words[0] != "RENAME" && !slices.Contains(words, "~"):
		words[i] = g.pick("", "nan", "1.5x", "(", "99999999999999999999x")
		return words
	case g.IntN(2) == 0:
		return words[:len(words)-1]
	default:
		return append(words, "extra")
	}
}

func (g *grammar) word(kind string) string {
	switch kind {
	case "key":
		return g.word(g.pick("string", "hash", "zset", "lex", "stream", "spare"))
	case "string", "hash", "zset", "stream":
		if g.IntN(20) == 0 {
			return "spare" // of any type
		}
		return kind + g.pick("", "*[\x00")
	case "pattern":
		return g.pick("*", "s*", "?ash*", `*\*\[?`, "lex")
	case "word":
		return g.pick("", "a", "ab", "b", "B", "c", "\x00", "\xff", "a\r\n", "é", "7")
	case "score":
		// Releases of Redis print alike only what is short and exact in binary.
		return g.pick("0", "0", "1", "1", "-1", "0.5", "-2.25", "1e3", "9007199254740991", "+inf", "-inf")
	case "bound":
		return g.pick("", "(") + g.word("score")
	case "edge":
		return g.pick("-", "+", "["+g.word("word"), "("+g.word("word"))
	case "index":
		return fmt.Sprint(g.IntN(16) - 6)
	case "offset":
		return fmt.Sprint(g.IntN(5))
	case "count":
		return fmt.Sprint(1 + g.IntN(4))
	case "integer":
		return g.pick("1", "0", "-7", "4503599627370")
	case "millis":
		return g.pick("-1", "0", "3600000", "3600000", "7200000", "7200000")
	case "instant":
		return g.pick("1", g.word("future"), g.word("future"))
	case "future": // Redis would count a key that is set to have expired, until it is read.
		return fmt.Sprint(time.Now().Add(time.Duration(1+g.IntN(5)) * time.Hour).UnixMilli())
	case "newid":
		g.lastID += g.IntN(3)
		return fmt.Sprintf("%d-%d", g.lastID, g.IntN(2))
	case "id":
		return fmt.Sprint(g.lastID-g.IntN(10)) + g.pick("", "-0", "-1")
	case "idbound":
		return g.pick("-", "+", g.word("id"), fmt.Sprintf("(%d-1", g.lastID-g.IntN(10)))
	}
	return kind
}
