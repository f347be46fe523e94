package store

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// The tests travel to this week, which starts on a Monday.
var monday = instant("2200-01-06T00:00:00Z")

const day = 24 * time.Hour

func (w *world) rowsAgo(periods int) []string {
	return rows(must(must(w.table().PeriodsAgo(w.Context(), periods)).Entries(w.Context(), Range{})))
}

func TestAPeriodEndsWithNoJob(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day}})
		w.travel(monday.Add(-time.Hour))
		w.submit("early", 1) // announces the period, which takes a microsecond of its own
		w.travel(monday.Add(-2 * time.Microsecond))
		require.Equal(w, monday.Add(-time.Microsecond), w.submit("last", 2).Entry.AchievedAt)
		cursor := w.entry("last").Cursor()

		w.travel(monday)
		restarted := w.otherServer()
		restarted.requireRows()
		require.Equal(w, monday, w.submit("first", 3).Table.Period.Start)
		restarted.requireRows("1 first 3")
		require.Equal(w, []string{"1 last 2", "2 early 1"}, restarted.rowsAgo(1))
		require.Equal(w, 2, must(w.table().At(w.Context(), monday.Add(-time.Microsecond))).Total)
		require.Empty(w, w.rowsAgo(100_000), "before the board existed")
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().At(w.Context(), monday.Add(day))))
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().Entries(w.Context(), Range{After: &cursor})))
	})
}

func TestABatchThatCrossesTheEndStaysInItsPeriod(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day}})
		w.travel(monday.Add(-3 * time.Microsecond))
		w.fill(5, tied)
		require.Equal(w, []string{"1 p1 5", "2 p2 5", "3 p3 5", "4 p4 5", "5 p5 5"}, w.rowsAgo(1))
		last := must(must(w.table().PeriodsAgo(w.Context(), 1)).Entry(w.Context(), "p5"))
		require.True(w, last.AchievedAt.Before(monday))
	})
}

func TestSundaysScoreOnMonday(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Week}})
		sunday := monday.Add(-time.Hour)
		w.travel(sunday)
		accepted := Submission{PlayerID: "a", Score: ranking.Whole(5), PeriodAt: &sunday, IdempotencyKey: "k"}
		first := must(w.try(accepted))

		w.travel(monday)
		require.Equal(w, ranking.Closed, codeOf(w.try(Submission{PlayerID: "b", PeriodAt: &sunday})))
		require.Equal(w, ranking.Closed, codeOf(w.try(Submission{PlayerID: "b", AchievedAt: &sunday})))
		again := must(w.try(accepted))
		require.True(w, again.Replayed && again.Entry.Same(first.Entry))
		require.Equal(w, first.Table.Period, again.Table.Period)
		w.requireRows()
	})
}

func TestOnlyKeptPeriodsStay(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(1)}})
		for i := range 3 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("a", int64(i))
		}
		require.Equal(w, []string{"1 a 1"}, w.rowsAgo(1))
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().PeriodsAgo(w.Context(), 2)))
		require.Equal(w, ranking.InvalidInput, codeOf(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "a", PeriodAt: &monday})))
		w.requireTidy()
	})
}

func TestTheOpenWindow(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{OpensAt: &monday, ClosesAt: new(monday.Add(day))})
		for i, at := range []time.Time{monday.Add(-time.Microsecond), monday, monday.Add(day - time.Microsecond), monday.Add(day)} {
			w.travel(at)
			require.Equal(w, []ranking.Code{ranking.Closed, "", "", ranking.Closed}[i], codeOf(w.try(Submission{PlayerID: "a"})))
		}
		must(w.SetScore(w.Context(), Correction{Board: w.name, PlayerID: "a", Score: ranking.Whole(4)}))
		w.requireRows("1 a 4")
	})
}

func TestPeriodsOutliveAChangeOfZoneRules(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, TimeZone: "Etc/GMT-6"}})
		for i := range 2 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("kim", int64(i))
		}
		// As if the zone had since been moved by an hour, its anchor staying at midnight.
		moved := *w.table().Settings
		moved.Schedule = &ranking.Schedule{Unit: ranking.Day, TimeZone: "Etc/GMT-5"}
		moved = must(moved.Normalized())
		w.client.HSet(w.Context(), w.state(), "settings", must(json.Marshal(moved)))

		updated := w.otherServer()
		require.NotEqual(w, w.table().Period, updated.table().Period)
		updated.requireRows("1 kim 1")
		require.Equal(w, []string{"1 kim 0"}, updated.rowsAgo(1))
		require.Equal(w, 2, must(updated.Erase(w.Context(), "kim")))
	})
}
