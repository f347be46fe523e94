package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

func (w *world) show(name string, visibility ranking.Visibility) {
	must(w.Update(w.Context(), name, func(s *ranking.Settings) { s.Visibility = visibility }))
}

// createHidden leaves a private board in every listing, as the first release does when it hides one.
func (w *world) createHidden(name string) {
	must(w.Create(w.Context(), ranking.Settings{Name: name, Visibility: ranking.Private}))
	for _, listing := range w.boards.Keys.Listings(ranking.Public) {
		w.client.ZAdd(w.Context(), string(listing), redis.Z{Member: name})
	}
}

func (w *world) listed(ctx context.Context, limit int, reach ranking.Visibility) (names []string) {
	tables, _, err := w.Tables(ctx, "", limit, reach)
	require.NoError(w, err)
	for _, table := range tables {
		names = append(names, table.Settings.Name)
	}
	return names
}

// indexed is what the first release's listing goes by.
func (w *world) indexed(reach ranking.Visibility) []string {
	return w.client.ZRange(w.Context(), string(w.boards.Keys.Names(reach)), 0, -1).Val()
}

// interrupt runs do, once, just before the next command with that text.
func (w *world) interrupt(text string, do func()) (happened *atomic.Bool) {
	happened = new(atomic.Bool)
	w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
		if strings.Contains(plainText(commands[0].Args()), text) && !happened.Swap(true) {
			do()
		}
		return nil
	}))
	return happened
}

func TestAListingCostsWhatItReturns(t *testing.T) {
	each(t, func(w *world) {
		for i := range 40 {
			w.createHidden(fmt.Sprint("a", i))
			must(w.Create(w.Context(), ranking.Settings{Name: fmt.Sprint("b", i)}))
			w.show(fmt.Sprint("b", i), ranking.Private)
			must(w.Create(w.Context(), ranking.Settings{Name: fmt.Sprint("z", i)}))
		}
		w.show("b7", ranking.Players)
		require.Len(w, w.indexed(ranking.Public), 80, "hiding takes a board out at once")
		version := must(w.Table(w.Context(), "a0")).Version
		require.Equal(w, []string{"z0"}, w.listed(w.Context(), 1, ranking.Public))
		require.Equal(w, version, must(w.Table(w.Context(), "a0")).Version)

		for reach, want := range map[ranking.Visibility]string{ranking.Public: "z0", ranking.Players: "b7"} {
			seen := &spy{}
			require.Equal(w, []string{want}, w.otherServer().listed(seen.on(w.Context()), 1, reach))
			require.LessOrEqual(w, seen.roundTrips, 5)
		}
		require.Len(w, w.listed(w.Context(), maxRows, ranking.Private), 120)
		w.requireTidy()
	})
}

// tidyingSteps tell the three writes with which a listing takes a board out.
var tidyingSteps = []string{scripts.For(&scripts.Withdraw{}).SHA, scripts.For(&scripts.Fence{}).SHA, scripts.For(&scripts.Relist{}).SHA}

func TestABoardThatIsShownWhileAListingTakesItOutIsNotMissed(t *testing.T) {
	each(t, func(w *world) {
		for step := range 3 {
			name, other := fmt.Sprint("b", step), w.otherServer()
			w.createHidden(name)
			happened := w.interrupt(tidyingSteps[step], func() { other.show(name, ranking.Public) })
			w.listed(w.Context(), 10, ranking.Public)
			require.True(w, happened.Load(), step)
			require.Contains(w, w.indexed(ranking.Public), name)
		}

		// The other way round: all of the listing comes between the two writes that show a board.
		w.createHidden("last")
		happened := w.interrupt(`"visibility":"PUBLIC"`, func() {
			w.otherServer().listed(w.Context(), 10, ranking.Public)
			require.NotContains(w, w.indexed(ranking.Public), "last")
		})
		w.show("last", ranking.Public)
		require.True(w, happened.Load())
		require.Contains(w, w.indexed(ranking.Public), "last")
		w.requireTidy()
	})
}

func TestAListingThatDiesWhileItTakesABoardOutLosesNone(t *testing.T) {
	each(t, func(w *world) {
		for _, step := range []int{1, 2} {
			name := fmt.Sprint("b", step)
			w.createHidden(name)
			w.createHidden("deleted")
			w.interrupt(tidyingSteps[0], func() { w.show(name, ranking.Public) })
			w.otherServer().listed(cutAt(w.Context(), tidyingSteps[step]), 10, ranking.Public)
			require.NotContains(w, w.indexed(ranking.Public), name)
			must(w.Delete(w.Context(), "deleted"))

			require.Contains(w, w.otherServer().listed(w.Context(), 10, ranking.Public), name)
			require.Contains(w, w.indexed(ranking.Public), name)
			w.requireTidy()
		}
	})
}

func TestOnlyOneListingTriesToTakeABoardOutWhileWritesFail(t *testing.T) {
	each(t, func(w *world) {
		w.createHidden("hidden")
		require.Empty(w, w.listed(cutAt(w.Context(), tidyingSteps[0]), 10, ranking.Public))
		require.Empty(w, w.listed(w.Context(), 10, ranking.Public))
		require.Contains(w, w.indexed(ranking.Public), "hidden", "the second made no attempt")
	})
}

func TestListingsRaceWithShowingAndHiding(t *testing.T) {
	each(t, func(w *world) {
		var listers, editors sync.WaitGroup
		var isDone atomic.Bool
		for range 6 {
			lister := w.otherServer()
			listers.Go(func() {
				for !isDone.Load() {
					lister.listed(w.Context(), 10, ranking.Public)
				}
			})
		}
		for i := range 3 {
			name, editor := fmt.Sprint("b", i), w.otherServer()
			editors.Go(func() {
				w.createHidden(name)
				for range 15 {
					editor.show(name, ranking.Public)
					require.Contains(w, editor.listed(w.Context(), 10, ranking.Public), name)
					editor.show(name, ranking.Private)
				}
			})
		}
		editors.Wait()
		isDone.Store(true)
		listers.Wait()
	})
}
