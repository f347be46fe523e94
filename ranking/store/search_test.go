package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// byIndex makes a table of two rows too large to go through.
var byIndex = searchLimits{page: 1, candidates: 100}

// eachSearch runs a test on searches that go through the rows, and on those that use the index.
func eachSearch(t *testing.T, test func(w *world)) {
	each(t, func(w *world) {
		test(w)
		w.flush()
		w.searchLimits = byIndex
		w.passIndex()
		test(w)
	})
}

// passIndex has another server start, and run until it has been through the index. It returns what that sent.
func (w *world) passIndex() string {
	w.client.Del(w.Context(), string(w.boards.Keys.IndexChecked()))
	other, seen := over(w.boards, w.logger), &spy{}
	ctx, stop := context.WithCancel(seen.on(w.Context()))
	var server sync.WaitGroup
	server.Go(func() { other.names.Keep(ctx, w.logger) })
	require.Eventually(w, func() bool { return must(other.names.IsWhole(w.Context())) }, patience, time.Millisecond)
	stop()
	server.Wait()
	return seen.sent.String()
}

// cast takes "id=name", and puts those players on the board in that order.
func (w *world) cast(players ...string) {
	for i, player := range players {
		id, name, _ := strings.Cut(player, "=")
		w.submit(id, int64(1000-i))
		require.NoError(w, w.rename(id, name))
	}
}

// found prints each entry as "rank:player", and then "..." unless the result is complete.
func found(table *Table, text string, first int) string {
	result := must(table.Search(context.Background(), text, first))
	var words []string
	for _, e := range result.Entries {
		words = append(words, fmt.Sprint(e.Rank, ":", e.PlayerID))
	}
	if !result.Complete {
		words = append(words, "...")
	}
	return strings.Join(words, " ")
}

func (w *world) requireFound(text, want string) {
	w.Helper()
	require.Equal(w, want, found(w.table(), text, 10), "%q with %+v", text, w.searchLimits)
}

func TestSearchFindsIDsAndTheStartsOfWordsBestFirst(t *testing.T) {
	eachSearch(t, func(w *world) {
		for _, settings := range []ranking.Settings{{}, {Encoding: ranking.Composite}, {Encoding: ranking.Composite, RedisKey: new("shared")}} {
			w.start(settings)
			require.NoError(w, w.rename("absent", "Kim Absent"))
			w.requireFound("kim", "")
			w.cast("z=Kim Park", "a}b=Zoë Kimura", "m=Пётр 김민수 🔥", "b=Park Kim Kimball", "kim=Nobody", " =")
			for text, want := range map[string]string{
				"kim": "1:z 2:a}b 4:b 5:kim", "KIM": "1:z 2:a}b 4:b", "park ki": "1:z 4:b", "zoe": "2:a}b", "a}b": "2:a}b",
				"ПЕТ": "3:m", "김": "3:m", "🔥": "3:m", "imura": "", "kim lee": "", "*": "", " ": "6: ", "  ": "",
			} {
				w.requireFound(text, want)
			}
			require.Equal(w, "1:z 2:a}b 4:b 5:kim", found(w.table(), "kim", 4))
			require.Equal(w, "1:z 2:a}b 4:b ...", found(w.table(), "kim", 3))
			require.Equal(w, "1:z ...", found(w.table(), "kim", 1))
			zoe := must(w.table().Search(w.Context(), "zoe", 1)).Entries[0]
			require.True(w, zoe.Same(w.entry("a}b")))
			require.Equal(w, "Zoë Kimura", *must(zoe.Player(w.Context())).Name)

			must(w.Ban(w.Context(), w.name, "kim", nil))
			must(w.Ban(w.Context(), w.name, "z", nil))
			w.requireFound("kim", "1:a}b 3:b")
		}
	})
}

func TestSearchKeepsToItsTable(t *testing.T) {
	eachSearch(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily, Segments: byClan(ranking.TeamRules{})})
		w.travel(monday)
		for i, clan := range []string{"owls", "foxes", "owls", "foxes"} {
			w.submitIn("clan", clan, fmt.Sprint("p", i), int64(10-i))
		}
		must(w.UpdatePlayers(w.Context(), named("Night Watch", "p1", "p2", "clan:foxes", "owls")))
		require.Equal(w, "2:p2", found(w.in(ranking.Scope{Segment: "clan", Value: "owls"}), "night", 10))
		for text, want := range map[string]string{"night": "2:foxes", "owls": "1:owls", "clan:owls": "1:owls", "p1": ""} {
			require.Equal(w, want, found(w.in(clans), text, 10), text)
		}

		w.travel(monday.Add(day))
		w.submit("p0", 2)
		w.submit("p2", 1)
		w.requireFound("watch", "2:p2")
		require.Equal(w, "2:p1 3:p2", found(must(w.table().PeriodsAgo(w.Context(), 1)), "watch", 10))
	})
}

func TestSearchSaysWhenItHasLookedAtOnlySome(t *testing.T) {
	each(t, func(w *world) {
		w.searchLimits = searchLimits{page: 3, candidates: 16}
		w.start(ranking.Settings{})
		var players []string
		for i := range 40 {
			players = append(players, fmt.Sprintf("p%d=Player %c%d", i, "ab"[min(i/10, 1)], i))
		}
		w.cast(players[:16]...)
		w.requireFound("b15", "16:p15")
		w.cast(players...)
		w.requireFound("b39", "40:p39 ...")

		w.passIndex()
		w.requireFound("player b39", "40:p39")
		require.Equal(w, "1:p0 2:p1 ...", found(w.table(), "player", 2), "the top rows give the best of too many")
		require.Regexp(w, `^(\d+:p[123]\d ){5}\.\.\.$`, found(w.table(), "b", 5), "else the index gives some")
		require.Regexp(w, `^(\d+:p[123]\d ){1,16}\.\.\.$`, found(w.table(), "b", 100))

		w.start(ranking.Settings{})
		w.cast(players[10:14]...)
		w.requireFound("b", "1:p10 2:p11 3:p12 4:p13") // complete, as the table has fewer rows than a search may read
	})
}

func TestSearchIsUnsureOfARowThatClimbsBetweenItsPages(t *testing.T) {
	each(t, func(w *world) {
		w.searchLimits = searchLimits{page: 2, candidates: 10}
		w.start(ranking.Settings{})
		w.cast("abe=Abe", "zoe=Zoe", "max=Max", "kim=Climber")
		climb := sync.OnceFunc(func() { w.submit("kim", 2000) })
		w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
			if strings.Contains(plainText(commands[0].Args()), ":profile") {
				climb()
			}
			return nil
		}))
		w.requireFound("climber", "...")
		w.requireFound("climber", "1:kim")
	})
}

func TestSearchNamesWhatIsWrongWithItsArguments(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		for _, c := range []struct {
			text    string
			first   int
			code    ranking.Code
			message string
		}{
			{"", 1, ranking.InvalidInput, "text: must not be empty"},
			{"a\x00", 1, ranking.InvalidInput, "control character"},
			{"a\xff", 1, ranking.InvalidInput, "text: is not valid UTF-8"},
			{strings.Repeat("a", 257), 1, ranking.LimitExceeded, "text: is 257 bytes, and the limit is 256"},
			{"a", 0, ranking.InvalidInput, "first: must be at least 1"},
			{"a", 101, ranking.LimitExceeded, "first: is 101, and the limit is 100"},
		} {
			err := errOf(w.table().Search(w.Context(), c.text, c.first))
			require.Equal(w, c.code, ranking.CodeOf(err), c.message)
			require.ErrorContains(w, err, c.message)
		}
		require.Empty(w, found(w.table(), strings.Repeat("a", 256), 100))
	})
}
