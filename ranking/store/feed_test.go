package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestAFeedForgetsAChangeThatTheStoreLost(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		version := feed.Table().Version
		feed.deliver(fmt.Sprintf("%d 0 S%d ", version, version+1000))
		require.Empty(w, must(feed.Read(w.Context())))
		require.Empty(w, feed.early, "or it would check again without end")
	})
}

func TestTheHistoryComesInSmallSteps(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		w.fill(600, tied)
		step := must(feed.History(w.Context(), feed.Table().Version, w.table().Version))
		require.Equal(w, "p1", step[0].PlayerID)
		require.LessOrEqual(w, len(step), 300)
	})
}

func TestReplaysShareTheirChangesUntilAnErasure(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		start := feed.Table().Version
		w.fill(3, tied)
		must(feed.Check(w.Context()))
		replay := feed.Replay(w.Context(), start, feed.Table().Version)
		var players []string
		for c := range replay {
			require.Same(w, c, slices.Collect(replay)[len(players)])
			players = append(players, c.PlayerID)
		}
		require.Equal(w, []string{"p1", "p2", "p3"}, players)

		must(w.Erase(w.Context(), "p2"))
		must(feed.Check(w.Context()))
		require.Empty(w, slices.Collect(replay))
	})
}

func TestAFeedAnnouncesAPeriodThatNoWriteHas(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily})
		w.travel(monday)
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		changes := must(feed.History(w.Context(), monday.UnixMicro(), feed.Table().Version))
		require.Equal(w, []any{1, Reset, monday}, []any{len(changes), changes[0].Kind, changes[0].Period.Start})
	})
}

func TestFollowingNeedsNoWrite(t *testing.T) {
	t.Parallel()
	node := redistest.Start(t)
	w := newWorld(t, node.Client())
	w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Month, Length: 1200}})
	node.Do("config", "set", "min-replicas-to-write", 1)
	feed, err := w.Follow(t.Context(), w.name)
	require.NoError(t, err)
	feed.Close()
}
