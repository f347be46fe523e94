package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// pages follows a query to its end, and returns each page's names.
func (w *world) pages(q TableQuery) (pages [][]string) {
	for {
		page := must(w.List(w.Context(), q))
		names := []string{}
		for _, table := range page.Tables {
			names = append(names, table.Settings.Name)
		}
		if pages = append(pages, names); !page.HasNext {
			return pages
		}
		require.Greater(w, page.End, q.After)
		q.After = page.End
	}
}

func TestFilteredListingsMatchAPlainFilter(t *testing.T) {
	each(t, func(w *world) {
		random := rand.New(rand.NewPCG(1, 1))
		names := []string{"-", "0", "Z", "a", "a-", "a:", "a:1", "a:2", "a:z", "a:zz", "aa", "az", "b", "b:1", "z", "zz"}
		visibility, hasKim := map[string]ranking.Visibility{}, map[string]bool{}
		for i, name := range names {
			visibility[name], hasKim[name] = pick(random, keys.Visibilities...), random.IntN(3) > 0
			settings := []ranking.Settings{
				{}, {Schedule: daily}, {Encoding: ranking.Composite}, {Encoding: ranking.Composite, RedisKey: &name}, {KeepRuns: true},
			}[i%5]
			settings.Name, settings.Visibility, w.name = name, visibility[name], name
			must(w.Create(w.Context(), settings))
			w.submit(map[bool]string{true: "kim", false: "zoe"}[hasKim[name]], 1)
		}
		for range 60 {
			q := TableQuery{
				First: 1 + random.IntN(4), Reach: pick(random, keys.Visibilities...), PlayerID: pick(random, nil, new("kim")),
				OwnPrefix: pick(random, "", "a", "a:", "a:z", "-", "z"), Prefix: pick(random, "", "", "a", "a:", "a:z", "zz", "0", "a b", "é"),
			}
			want := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
				isReadable := visibility[name].AtLeast(q.Reach) || q.OwnPrefix != "" && strings.HasPrefix(name, q.OwnPrefix)
				return !isReadable || !strings.HasPrefix(name, q.Prefix) || q.PlayerID != nil && !hasKim[name]
			})
			pages := w.pages(q)
			require.Equal(w, want, append([]string{}, slices.Concat(pages...)...), "%+v", q)
			require.Len(w, pages, max(1, (len(want)+q.First-1)/q.First), "%+v", q)
		}
	})
}

func TestAPlayersBoardsAreFoundAThousandAtATime(t *testing.T) {
	each(t, func(w *world) {
		// Names without a board stand in for the many that do not list the player.
		names := make([]redis.Z, 2500)
		for i := range names {
			names[i].Member = fmt.Sprintf("b%04d", i)
		}
		w.client.ZAdd(w.Context(), string(w.boards.Keys.Names(ranking.Public)), names...)
		for _, w.name = range []string{"b0000", "b0500", "b0999", "b1999", "b2499"} {
			must(w.Create(w.Context(), ranking.Settings{Name: w.name}))
			w.submit(map[bool]string{true: "zoe", false: "kim"}[strings.HasSuffix(w.name, "999")], 1)
		}
		q := TableQuery{First: 10, Reach: ranking.Public, PlayerID: new("kim")}
		require.Equal(w, [][]string{{"b0000", "b0500"}, {}, {"b2499"}}, w.pages(q))

		must(w.Delete(w.Context(), "b0999"))
		w.createHidden("b0999")
		require.Equal(w, "b0500", must(w.List(w.Context(), q)).End, "a cursor must not name a hidden board")
	})
}

func TestBoardsThatDoNotListThePlayerAreNotRead(t *testing.T) {
	each(t, func(w *world) {
		for i := range 10 {
			w.start(ranking.Settings{})
			w.start(ranking.Settings{Encoding: ranking.Composite, RedisKey: new(fmt.Sprint("set", i))})
			w.start(ranking.Settings{Schedule: daily})
			w.submit("kim", 1)
			w.travel(monday)
		}
		w.start(ranking.Settings{})
		w.submit("kim", 1)
		other, q := w.otherServer(), TableQuery{First: 50, Reach: ranking.Public, PlayerID: new("kim")}
		require.Equal(w, [][]string{{w.name}}, other.pages(q))
		require.Nil(w, other.boards.Cached("b"))

		var roundTrips atomic.Int64
		w.client.AddHook(hook(func(context.Context, ...redis.Cmder) error {
			roundTrips.Add(1)
			return nil
		}))
		require.Equal(w, [][]string{{w.name}}, other.pages(q))
		require.EqualValues(w, 6, roundTrips.Load(), "names, locations, the probe and the attached sets; then one board and its entry")
	})
}
