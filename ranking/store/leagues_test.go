package store

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// ladder has the divisions gold, silver and bronze, and daily periods.
func ladder(size, promote, demote int, keep *int) ranking.Settings {
	league := &ranking.LeagueRules{Size: size}
	for _, name := range []string{"gold", "silver", "bronze"} {
		league.Divisions = append(league.Divisions, ranking.Division{Name: name, Promote: promote, Demote: demote})
	}
	return ranking.Settings{League: league, Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: keep}}
}

// seatOf prints "division number next", with the number 0 for no seat.
func (w *world) seatOf(table *Table, player string) string {
	league, number := must(table.League(w.Context(), player)), 0
	if league == nil {
		return "none"
	}
	if league.Table != nil {
		number = league.Table.Scope().Number
	}
	return fmt.Sprint(league.Division.Name, " ", number, " ", league.Next.Name)
}

func (w *world) requireSeats(want map[string]string) {
	w.Helper()
	for player, seat := range want {
		require.Equal(w, seat, w.seatOf(w.table(), player), player)
	}
}

func TestLeaguesFillOneAtATime(t *testing.T) {
	each(t, func(w *world) {
		w.start(ladder(40, 0, 0, nil))
		w.travel(monday)
		servers := []*world{w, w.otherServer()}
		var players sync.WaitGroup
		for i := range 100 {
			players.Go(func() { servers[i%2].submit(fmt.Sprint("p", i), 1) })
		}
		players.Wait()
		for number, size := range []int{0, 40, 40, 20, 0} {
			require.Equal(w, size, w.in(ranking.Scope{Division: "bronze", Number: number}).Total)
		}
	})
}

func TestRowsDecideTheNextDivision(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ladder(5, 2, 2, nil))
		w.travel(monday)
		for i, player := range []string{"ant", "bee", "cat", "dog"} {
			must(w.SetDivision(ctx, w.name, player, "silver"))
			w.submit(player, int64(9-i))
		}
		w.requireSeats(map[string]string{
			"ant": "silver 1 gold", "bee": "silver 1 gold", "cat": "silver 1 silver", "dog": "silver 1 bronze", "new": "bronze 0 bronze",
		})

		w.travel(monday.Add(day))
		w.submit("ant", 1)
		must(w.Remove(ctx, Removal{Board: w.name, PlayerID: "ant", PeriodAt: &monday}))
		must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "late", Score: ranking.Whole(99), PeriodAt: &monday, AchievedAt: &monday}))
		w.requireSeats(map[string]string{"ant": "gold 1 gold", "cat": "gold 0 gold", "dog": "silver 0 silver"})
		ended := must(w.table().PeriodsAgo(ctx, 1))
		require.Equal(w, "silver 1 gold", w.seatOf(ended, "cat"))
		require.Equal(w, "none", w.seatOf(ended, "late"))

		must(w.SetDivision(ctx, w.name, "ant", "bronze"))
		w.submit("cat", 1)
		w.requireSeats(map[string]string{"ant": "gold 1 bronze"})
		must(w.Reset(ctx, w.name))
		w.requireSeats(map[string]string{"ant": "bronze 0 bronze", "cat": "gold 0 gold"})
		w.requireTidy()
	})
}

func TestAResultOutlastsItsTable(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ladder(2, 1, 0, new(1)))
		w.travel(monday)
		var scores []Submission
		for i := range 600 {
			scores = append(scores, Submission{Board: w.name, PlayerID: fmt.Sprint("p", i), Score: ranking.Whole(int64(i))})
		}
		require.NoError(w, w.SubmitAll(ctx, scores)[599].Err)
		results := map[string]string{"p0": "bronze 0 bronze", "p1": "silver 0 silver", "p196": "bronze 0 bronze", "p199": "silver 0 silver"}

		w.travel(monday.Add(11 * day))
		must(w.Ban(ctx, w.name, "p197", nil))
		w.requireSeats(results)
		w.submit("other", 1)
		require.NotEmpty(w, w.strayKeys(), "one call cannot drop them all")
		w.requireSeats(results)
		w.resumeJobs()
		w.requireTidy()
		w.requireSeats(results)
		w.submit("p199", 1)
		w.requireSeats(map[string]string{"p199": "silver 1 gold"})
	})
}

func TestErasureAndDeletionLeaveNothingOfAFamily(t *testing.T) {
	each(t, func(w *world) {
		ctx, settings := w.Context(), ladder(2, 1, 1, new(2))
		w.start(ranking.Settings{Ranks: ranking.Dense, Segments: byClan(ranking.TeamRules{})})
		follower := w.follow("f", settings)
		for i := range 4 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.assign("secret", "clan", fmt.Sprint("secret clan ", i))
			w.assign("other", "clan", "owls")
			w.useEveryKey(fmt.Sprint("banned", i), "secret", "other")
			must(w.Remove(ctx, Removal{Board: follower.name, PlayerID: "secret", PeriodAt: new(monday.Add(time.Duration(i-i%2) * day))}))
			w.requireTidy()
		}
		w.assign("secret without a score", "clan", "owls")
		must(w.SetDivision(ctx, follower.name, "secret without a score", "gold"))
		must(w.Ban(ctx, w.name, "secret", nil))
		must(w.Erase(ctx, "secret"))
		must(w.Erase(ctx, "secret without a score"))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		w.requireTidy()

		must(w.Delete(ctx, follower.name))
		must(w.Delete(ctx, w.name))
		w.requireTidy()
	})
}
