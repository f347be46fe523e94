package embedded_test

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded"
	"github.com/tiebreak/tiebreak/internal/redistest"
)

// comparison is the two stores, which are sent the same commands.
type comparison struct {
	*testing.T
	dir   string
	ours  *embedded.Store
	redis *redis.Client
}

func compareWithRedis(t *testing.T) *comparison {
	c := &comparison{T: t, redis: redis.NewClient(&redis.Options{Addr: redistest.Start(t).Addr, Protocol: 2})}
	t.Cleanup(func() { require.NoError(t, c.redis.Close()) })
	c.open(t.TempDir())
	return c
}

func (c *comparison) open(dir string) {
	store, err := embedded.Open(dir, slog.New(slog.DiscardHandler))
	require.NoError(c, err)
	c.dir, c.ours = dir, store
	c.Cleanup(func() { require.NoError(c, store.Close()) })
}

// restart goes on from the snapshot of a clean stop, or from the journal that a crash would leave.
func (c *comparison) restart(isCrash bool) {
	dir := c.dir
	if isCrash {
		dir = c.TempDir()
		require.NoError(c, os.CopyFS(dir, os.DirFS(c.dir)))
	}
	require.NoError(c, c.ours.Close())
	c.open(dir)
}

// failure stands for an error. Only its code is the same in every Redis.
type failure string

func (c *comparison) ask(client *redis.Client, words ...string) any {
	args := make([]any, len(words))
	for i, word := range words {
		args[i] = word
	}
	reply, err := client.Do(c.Context(), args...).Result()
	if err == nil || errors.Is(err, redis.Nil) {
		return reply
	}
	require.ErrorAs(c, err, new(redis.Error))
	if strings.Contains(err.Error(), "WRONGTYPE") { // Redis 6.2 puts words of its own before a script's error
		return failure("WRONGTYPE")
	}
	return failure(strings.Fields(err.Error())[0])
}

// answer sends a command, and leaves out of its reply what Redis does not promise.
func (c *comparison) answer(client *redis.Client, via, words []string) any {
	send := func(words ...string) any { return c.ask(client, slices.Concat(via, words)...) }
	reply := send(words...)
	if _, failed := reply.(failure); failed {
		return reply
	}
	switch name := strings.ToUpper(words[0]); name {
	case "KEYS", "HVALS":
		return unordered(reply.([]any), 1)
	case "HGETALL":
		return unordered(reply.([]any), 2)
	case "SCAN", "HSCAN":
		cursor, found := slices.Index([]string{"", "SCAN", "HSCAN"}, name), reply.([]any)[1].([]any)
		for words = slices.Clone(words); reply.([]any)[0] != "0"; {
			words[cursor] = reply.([]any)[0].(string)
			reply = send(words...)
			found = append(found, reply.([]any)[1].([]any)...)
		}
		return slices.Compact(unordered(found, cursor))
	case "TIME":
		seconds, _ := strconv.ParseInt(reply.([]any)[0].(string), 10, 64)
		micros, _ := strconv.ParseInt(reply.([]any)[1].(string), 10, 64)
		return micros < 1e6 && time.Since(time.Unix(seconds, 0)).Abs() < time.Minute
	case "PTTL":
		if millis := reply.(int64); millis > 0 {
			return (time.Duration(millis) * time.Millisecond).Round(time.Hour)
		}
	}
	return reply
}

func unordered(items []any, size int) (sorted []string) {
	for group := range slices.Chunk(items, size) {
		sorted = append(sorted, fmt.Sprintf("%q", group))
	}
	slices.Sort(sorted)
	return sorted
}

func TestRandomCommandsGetTheRepliesOfRedis(t *testing.T) {
	t.Parallel()
	inScript := []string{"EVAL", "return redis.call(unpack(ARGV))", "0"}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			c, g := compareWithRedis(t), newGrammar(rand.New(rand.NewPCG(seed, 0)))
			answered := map[string]bool{}
			for step := range 6000 {
				if step%500 == 499 {
					c.restart(step%1000 == 499) // in turn, as a crash is followed by a snapshot that the next copy could race
				}
				var via []string
				if g.IntN(3) == 0 {
					via = inScript
				}
				form, words := g.command()
				isMangled := g.IntN(10) == 0 && !strings.Contains(form, "SCAN")
				if isMangled {
					words = g.mangle(words)
				}
				got := c.answer(c.ours.Client(), via, words)
				_, failed := got.(failure)
				if failed && isMangled {
					continue // It may refuse more than Redis, and later replies show that it then changed nothing.
				}
				require.Equal(t, c.answer(c.redis, via, words), got, "step %d: %q %q", step, via, words)
				answered[form] = answered[form] || !failed && got != nil && got != int64(0) && fmt.Sprint(got) != "[]"
			}
			maps.DeleteFunc(answered, func(_ string, hadContent bool) bool { return hadContent })
			require.Empty(t, answered, "these only ever met nothing")
		})
	}
}

func TestScriptsGetTheRepliesOfRedis(t *testing.T) {
	t.Parallel()
	c := compareWithRedis(t)
	for _, source := range []string{
		"return", "return true", "return false", "return 3.9", "return -3.9", "return 2^53", "return {}", "return '\\0\\255'",
		"return {1, false, true, {'a', {}}, nil, 2}", "return {ok = 'FINE'}", "return {err = 'MINE own'}",
		"return {KEYS, ARGV}", "return redis.sha1hex(ARGV[1])", "return redis.call('SET', KEYS[1], 1)",
		"return redis.call('SET', KEYS[1], 1).ok", "return type(redis.call('GET', 'none'))",
		"redis.call('SET', KEYS[1], 9007199254740991) return redis.call('GET', KEYS[1])",
		"redis.call('SET', KEYS[1], 0.1) return redis.call('GET', KEYS[1])",
		"return redis.pcall('HGET', KEYS[1], 'f')", "return type(redis.pcall('NOTHING').err)", "return redis.call('NOTHING')",
		"return redis.call()", "return redis.call('GET', {})", "return redis.call('GET', false)", "return redis.call('EVAL', 'return 1', 0)",
		"return unknown", "leaked = 1", "return (", "error('stop')", "return redis.call('PUBLISH', 'nobody', 'x')",
		"return {tonumber('1e+3'), tonumber('010'), tonumber(' 7 '), tonumber('-inf') == -math.huge, tonumber('x') or 'no', tonumber(false) or 'no'}",
		"return {tonumber(string.match('a', '%d')) or 'no', select('#', string.match('a', 'b')), string.match('a 12', '(%a) (%d+)')}",
		"return string.format('%d %010d %.0f %s', 2^53 - 1, 12, -9007199254740991, 'a')",
		"local t = {} for i = 1, 50000 do t[i] = 'x' end return #table.concat(t, ',')",
		"local t = {} for i = 1, 7000 do t[i] = 'k' .. i end return redis.call('EXISTS', unpack(t))",
	} {
		for _, words := range [][]string{{"EVAL", source, "1", "key", "a", ""}, {"EVALSHA", redis.NewScript(source).Hash(), "2", "key", "b", "c"}} {
			require.Equal(t, c.ask(c.redis, words...), c.ask(c.ours.Client(), words...), "%s of %s", words[0], source)
		}
	}
	for _, words := range [][]string{{"EVAL", "return 1"}, {"EVAL", "return 1", "1"}, {"EVAL", "return 1", "-1"}, {"EVALSHA", "0", "0"}} {
		require.Equal(t, c.ask(c.redis, words...), c.ask(c.ours.Client(), words...), "%q", words)
	}
}

func TestSubscribersHearWhatTheyWouldOfRedis(t *testing.T) {
	t.Parallel()
	c := compareWithRedis(t)
	transcript := func(client *redis.Client) (heard []any) {
		random, ctx := rand.New(rand.NewPCG(1, 0)), c.Context()
		subscribers := []*redis.PubSub{client.Subscribe(ctx, "a"), client.Subscribe(ctx, "a")}
		drain := func(s *redis.PubSub) {
			require.NoError(t, s.Ping(ctx))
			for last := any(nil); last == nil; {
				received, err := s.ReceiveTimeout(ctx, time.Minute)
				require.NoError(t, err)
				if heard = append(heard, received); fmt.Sprint(received) == "Pong" {
					last = received
				}
			}
		}
		for _, s := range subscribers {
			defer s.Close()
			drain(s)
		}
		for step := range 300 {
			s, channel, other := subscribers[random.IntN(2)], string(rune('b'+random.IntN(3))), string(rune('b'+random.IntN(3)))
			switch random.IntN(4) {
			case 0:
				require.NoError(t, s.Subscribe(ctx, channel, other))
			case 1:
				require.NoError(t, s.Unsubscribe(ctx, channel, other))
			case 2:
				heard = append(heard, c.ask(client, "PUBLISH", channel, strconv.Itoa(step)))
			default:
				heard = append(heard, c.ask(client, "EVAL", "return {redis.call('PUBLISH', ARGV[1], '\\0'), redis.call('PUBLISH', 'a', '')}", "0", channel))
			}
			drain(s)
		}
		return heard
	}
	require.Equal(t, transcript(c.redis), transcript(c.ours.Client()))
}

func TestWhatItLacksFailsLoudly(t *testing.T) {
	t.Parallel()
	client := redistest.Embedded(t)
	for command, cause := range map[string]string{
		"SADD set member":       `unknown command "SADD"`,
		"MULTI":                 `unknown command "MULTI"`,
		"ZADD set GT 1 member":  "an option that the embedded store does not have (in ZADD)",
		"SET key value NX":      "an option that the embedded store does not have (in SET)",
		"SET key value PX 9 NX": "an option that the embedded store does not have (in SET)",
		"PEXPIRE key 9 GT":      "PEXPIRE does not take 3 arguments",
		"XADD log * a b":        "the stream ID is invalid",
		"SCAN 0 TYPE zset":      "an option that the embedded store does not have (in SCAN)",
		"KEYS [ab]":             "an option that the embedded store does not have (in KEYS)",
	} {
		var words []any
		for word := range strings.FieldsSeq(command) {
			words = append(words, word)
		}
		require.ErrorContains(t, client.Do(t.Context(), words...).Err(), cause)
		require.ErrorContains(t, client.Eval(t.Context(), "redis.call(unpack(ARGV))", nil, words...).Err(), cause)
	}
	require.Zero(t, client.DBSize(t.Context()).Val())
}
