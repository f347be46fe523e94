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

type meddlerKey struct{}

// meddling calls meddle once: before the first command under the returned context that has the text.
func (w *world) meddling(text string, meddle func()) context.Context {
	once := new(sync.Once)
	w.client.AddHook(hook(func(ctx context.Context, commands ...redis.Cmder) error {
		for _, cmd := range commands {
			if ctx.Value(meddlerKey{}) == once && strings.Contains(plainText(cmd.Args()), text) {
				once.Do(meddle)
			}
		}
		return nil
	}))
	return context.WithValue(w.Context(), meddlerKey{}, once)
}

// followFromAfar gives the board a follower that an erasure is done with before it comes to the board.
func (w *world) followFromAfar(settings ranking.Settings) *world {
	follower := *w
	follower.name, settings.Name, settings.Source = "0", "0", &w.name
	must(w.Create(w.Context(), settings))
	for i := range 250 {
		must(w.Create(w.Context(), ranking.Settings{Name: fmt.Sprint("a", i)}))
	}
	return &follower
}

func TestAScoreDuringAnErasureIsOnAWholeFamilyOrOnNone(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		f := w.followFromAfar(ranking.Settings{Aggregation: ranking.Sum})
		w.submit("ant", 1)
		must(w.Erase(w.meddling(string(w.board().Keys.Discarded()), func() {
			require.Equal(w, []string{"0 true 40"}, followed(w.submit("ant", 40)))
		}), "ant"))
		w.requireRows()
		f.requireRows()
	})
}

func TestAnErasureOnAFollowerTurnsAwayADelayedScore(t *testing.T) {
	each(t, func(w *world) {
		c, n := w.takeClocks(), w.tapNetwork()
		w.start(ranking.Settings{})
		f := w.follow("f", ranking.Settings{})
		deliver := n.hold("secret", true, func() error { return errOf(w.try(Submission{PlayerID: "secret"})) })
		must(w.boards.MayHold(w.Context(), "secret", []string{f.name}))
		c.set(2*time.Second, 0)
		deliver()
		f.requireRows()
	})
}

func TestAFollowerDoesNotTakeItsSourceIntoTheFuture(t *testing.T) {
	each(t, func(w *world) {
		ctx, stuck := w.Context(), *w
		w.start(ranking.Settings{})
		stuck.name = "stuck"
		stuck.start(ranking.Settings{})
		stuck.travel(time.Now().Add(month))
		must(w.Delete(ctx, stuck.name))
		require.ErrorContains(w, errOf(w.Create(ctx, ranking.Settings{Name: "f", Source: &w.name})), "docs/clocks.md")
		require.Empty(w, must(w.boards.Locate(ctx, "f")))
		require.WithinDuration(w, time.Now(), w.submit("ant", 1).Entry.AchievedAt, time.Minute)
	})
}

func TestAReplayShowsTheValueThatListsItsEntry(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Segments: byCountry, Schedule: daily})
		w.travel(monday)
		score := Submission{Board: w.name, PlayerID: "ant", IdempotencyKey: "k", Segments: valueIn("country", "NZ")}
		require.Equal(w, new("NZ"), must(w.SubmitAll(w.Context(), []Submission{score, score})[1].Result.Entry.Segment("country")))
		w.travel(monday.Add(day))
		w.assign("ant", "country", "AU")
		require.Equal(w, new("NZ"), must(must(w.try(score)).Entry.Segment("country")))
	})
}

func TestASegmentHoldsAsSoonAsItIsAdded(t *testing.T) {
	each(t, func(w *world) {
		ctx, scores := w.Context(), make([]Submission, 100)
		w.start(ranking.Settings{})
		other := w.otherServer()
		other.submit("ant", 1)
		table := must(w.Update(ctx, w.name, func(s *ranking.Settings) {
			for _, name := range []string{"a", "b", "c", "d"} {
				s.Segments = append(s.Segments, ranking.Segment{Name: name, Teams: &ranking.TeamRules{}})
			}
		}))
		// Too many moves for one call, from a server that takes the board to be plain.
		for i := range scores {
			scores[i] = Submission{Board: w.name, PlayerID: fmt.Sprint(i), Score: ranking.Whole(1)}
			for _, segment := range table.Settings.Segments {
				scores[i].Segments = append(scores[i].Segments, valueIn(segment.Name, "x")...)
			}
		}
		for _, outcome := range other.SubmitAll(ctx, scores) {
			require.NoError(w, outcome.Err)
		}
		require.Equal(w, new("x"), must(must(table.Entry(ctx, "99")).Segment("a")))
	})
}

func TestAResetThatMeetsAFirstSegmentLeavesNoKey(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		other := w.otherServer()
		must(w.Reset(w.meddling(string(w.board().Keys.Discarded()), func() {
			must(other.Update(w.Context(), w.name, func(s *ranking.Settings) { s.Segments = byCountry }))
			other.submitIn("country", "NZ", "ant", 1)
		}), w.name))
		w.requireRowsIn(country("NZ"))
		w.requireTidy()
	})
}

func TestErasingASeatAloneTellsTheFeed(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ladder(2, 0, 0, nil))
		w.travel(monday)
		w.submit("ant", 1)
		must(w.Remove(ctx, Removal{Board: w.name, PlayerID: "ant"}))
		w.client.Del(ctx, string(w.board().Keys.History()))
		feed := must(w.FollowTables(ctx, w.name))
		defer feed.Close()
		must(w.Erase(ctx, "ant"))
		changes := must(feed.Check(ctx))
		require.Len(w, changes, 1)
		require.Equal(w, Sync, changes[0].Kind)
	})
}
