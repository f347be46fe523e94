package store

import (
	"context"
	"encoding"
	"fmt"
	"maps"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// clocks moves the store's clock and the server's, each by itself.
type clocks struct {
	store, server atomic.Int64 // how far each is ahead
	// jumpAt, if set, moves the store's clock a month ahead just as a command with that text is sent.
	jumpAt atomic.Pointer[string]
}

const month = 30 * day

// refusedByRedis passes for an answer of Redis.
type refusedByRedis string

func (e refusedByRedis) Error() string { return string(e) }
func (refusedByRedis) RedisError()     {}

// takeClocks must come before the world's first call. Redis cannot be told the time, so each script is edited on its way.
func (w *world) takeClocks() *clocks {
	c := &clocks{}
	w.boards.Clock.Now = func() time.Time { return time.Now().Add(time.Duration(c.server.Load())) }
	w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
		args := commands[0].Args()
		if text := c.jumpAt.Load(); text != nil && strings.Contains(fmt.Sprintln(args...), *text) {
			c.store.Store(int64(month))
		}
		switch args[0] {
		case "evalsha":
			for _, cmd := range commands {
				cmd.SetErr(refusedByRedis("NOSCRIPT"))
			}
			return refusedByRedis("NOSCRIPT")
		case "eval":
			args[1] = shiftedScript{args[1].(encoding.BinaryMarshaler), c}
		}
		return nil
	}))
	return c
}

// shiftedScript is a script's source, made to read the store's clock as it is set when the script is sent.
type shiftedScript struct {
	source encoding.BinaryMarshaler
	clocks *clocks
}

func (s shiftedScript) MarshalBinary() ([]byte, error) {
	const micros = "tonumber(clock[2])"
	shifted := fmt.Sprintf("%s + %d", micros, time.Duration(s.clocks.store.Load()).Microseconds())
	return []byte(strings.Replace(string(must(s.source.MarshalBinary())), micros, shifted, 1)), nil
}

func (c *clocks) set(store, server time.Duration) {
	c.jumpAt.Store(nil)
	c.store.Store(int64(store))
	c.server.Store(int64(server))
}

// keepsOneDay has no period end near the present.
func keepsOneDay() ranking.Settings {
	return ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(1), Anchor: time.Now().Add(-12 * time.Hour).Truncate(time.Hour)}}
}

// everyWrite has a call of each kind, for a board on which kim has an entry.
func (w *world) everyWrite() map[string]func() error {
	ctx := w.Context()
	return map[string]func() error{
		"submit":  func() error { return errOf(w.try(Submission{PlayerID: "abe"})) },
		"correct": func() error { return errOf(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "kim"})) },
		"remove":  func() error { return errOf(w.Remove(ctx, Removal{Board: w.name, PlayerID: "kim"})) },
		"tick":    func() error { return w.board().Tick(ctx) },
		"ban":     func() error { return errOf(w.Ban(ctx, w.name, "kim", nil)) },
		"unban":   func() error { return errOf(w.Unban(ctx, w.name, "kim")) },
		"reset":   func() error { return errOf(w.Reset(ctx, w.name)) },
		"create":  func() error { return errOf(w.Create(ctx, ranking.Settings{Name: "new"})) },
		"delete":  func() error { return errOf(w.Delete(ctx, w.name)) },
		"rename":  func() error { return w.rename("kim", "Kim") },
		"renames": func() error { return errOf(w.UpdatePlayers(ctx, named("Kim", "kim", "zoe"))) },
		"erase":   func() error { return errOf(w.Erase(ctx, "kim")) },
		"update": func() error {
			return errOf(w.Update(ctx, w.name, func(s *ranking.Settings) { s.Visibility = ranking.Private }))
		},
	}
}

func (w *world) requireClockRefusal(err error, call string) {
	w.Helper()
	require.Equal(w, ranking.Unavailable, ranking.CodeOf(err), call)
	require.Regexp(w, `the store's clock says 2\S+ and this server's clock says 2\S+;`, err.Error(), call)
}

func TestNothingIsWrittenWhileTheClocksDisagree(t *testing.T) {
	each(t, func(w *world) {
		c := w.takeClocks()
		w.start(keepsOneDay())
		for _, ahead := range [][2]time.Duration{{month, 0}, {-month, 0}, {0, month}, {0, -month}, {6 * time.Minute, 0}, {-6 * time.Minute, 0}} {
			w.submit("kim", 1)
			before, period := w.contents(), w.table().Period
			for call, write := range w.everyWrite() {
				c.set(ahead[0], ahead[1])
				w.requireClockRefusal(write(), call) // under rules from before the jump
				w.requireClockRefusal(write(), call) // and from during it
				w.requireRows("1 kim 1")
				require.Equal(w, period, w.table().Period)
				c.set(0, 0)
				require.False(w, w.submit("kim", 1).Changed)
			}
			require.Equal(w, withoutReplies(before), withoutReplies(w.contents()))
		}
		require.WithinDuration(w, time.Now(), w.submit("abe", 2).Entry.AchievedAt, time.Minute)
		require.WithinDuration(w, time.Now(), time.UnixMicro(must(w.Create(w.Context(), ranking.Settings{Name: "new"})).Version), time.Minute)
	})
}

func TestAJumpJustBeforeAScriptMovesNoClock(t *testing.T) {
	each(t, func(w *world) {
		c := w.takeClocks()
		w.start(keepsOneDay())
		w.submit("kim", 1)
		k, version := w.board().Keys, w.table().Version
		for call, text := range map[string]string{"submit": ":reply:", "ban": string(k.BannedIDs()), "delete": string(k.BannedIDs()), "create": ":names:", "rename": ":profile"} {
			c.jumpAt.Store(&text)
			w.requireClockRefusal(w.everyWrite()[call](), call)
			c.set(0, 0)
		}
		require.Equal(w, version, w.table().Version)

		c.jumpAt.Store(new(string(w.boards.Keys.Profile("abe"))))
		require.ErrorContains(w, errOf(w.Erase(w.Context(), "abe")), "the store's clock says")
		for _, kind := range []string{"ban", "erase", "delete"} {
			leases := w.client.ZRangeWithScores(w.Context(), string(w.boards.Keys.Jobs(kind).Leases), 0, -1).Val()
			require.Len(w, leases, 1, kind)
			require.WithinDuration(w, time.Now(), time.UnixMicro(int64(leases[0].Score)), time.Minute, kind)
		}
		c.set(0, 0)
		w.resumeJobs()
		w.requireRows("1 kim 1")
	})
}

func TestAFeedSitsOutAJump(t *testing.T) {
	each(t, func(w *world) {
		c := w.takeClocks()
		w.start(keepsOneDay())
		w.submit("kim", 1)
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		for i, ahead := range []time.Duration{month, -month} {
			before := feed.Table()
			c.set(ahead, 0)
			require.Empty(w, must(feed.Check(w.Context())))
			joined := must(w.Follow(w.Context(), w.name))
			joined.Close()
			for _, table := range []*Table{feed.Table(), joined.Table()} {
				require.Equal(w, []any{before.ID(), before.Version, 1}, []any{table.ID(), table.Version, table.Total})
			}
			c.set(0, 0)
			w.submit("kim", int64(2+i))
			require.Equal(w, []ChangeKind{Moved}, kindsOf(must(feed.Check(w.Context()))))
		}

		// A period that ends during a jump is announced after it.
		c.set(month, day)
		require.Empty(w, must(feed.Check(w.Context())))
		require.Zero(w, feed.Table().Total)
		c.set(day, day)
		require.Equal(w, []ChangeKind{Reset}, kindsOf(must(feed.Check(w.Context()))))
		require.Equal(w, []string{"1 kim 3"}, w.rowsAgo(1))
	})
}

func kindsOf(changes []*Change) (kinds []ChangeKind) {
	for _, c := range changes {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}

func TestClocksThatAgreeMayMoveAnyDistance(t *testing.T) {
	each(t, func(w *world) {
		c := w.takeClocks()
		w.start(keepsOneDay())
		for _, ahead := range []time.Duration{-4 * time.Minute, 4 * time.Minute} {
			c.set(ahead, 0)
			w.submit("kim", 1)
		}
		c.set(month, month)
		require.WithinDuration(w, time.Now().Add(month), w.submit("abe", 2).Entry.AchievedAt, time.Minute)
		w.requireRows("1 abe 2")
		require.NotContains(w, fmt.Sprint(w.lasting()), "kim", "the old table has expired")
		require.True(w, must(w.Delete(w.Context(), w.name)))
	})
}

// withoutReplies leaves out what even a write that changes nothing leaves.
func withoutReplies(contents map[string]string) map[string]string {
	maps.DeleteFunc(contents, func(key, _ string) bool { return strings.Contains(key, ":reply:") })
	return contents
}
