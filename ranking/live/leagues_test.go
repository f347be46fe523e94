package live_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// ladder has leagues of three whose winners go up, and a period that ends after so long.
func ladder(left time.Duration) ranking.Settings {
	return ranking.Settings{
		Schedule: &ranking.Schedule{Unit: ranking.Day, Anchor: time.Now().Add(left)},
		League:   &ranking.LeagueRules{Size: 3, Divisions: []ranking.Division{{Name: "gold"}, {Name: "bronze", Promote: 1}}},
	}
}

// leagueWatch has the rows of ant's league, and bee's standing in it.
type leagueWatch struct {
	*server
	top      *live.Subscription[*store.Page]
	standing *live.Subscription[*live.Standing]
	// beesRow is the last that came.
	beesRow string
}

// watchAntsLeague fills the first league with others, and seats bee in the second.
func watchAntsLeague(t *testing.T, test func(w *leagueWatch)) {
	inBubble(t, nil, func(s *server) {
		s.create(ladder(time.Minute))
		for _, player := range append(playerIDs(3), "bee") {
			s.submit(player, 5)
		}
		table := live.Choice{LeagueOf: new("ant")}
		w := &leagueWatch{server: s, top: s.table(live.TableOptions{Table: table, First: 3}), standing: s.standingIn(table, "bee")}
		w.requireShown("", "")
		test(w)
	})
}

func (w *leagueWatch) requireShown(top, beesRow string) {
	w.Helper()
	page := settled(w.top)
	require.NotNil(w, page, "no rows came")
	require.Equal(w, top, rows(page.Entries...))
	if standing := settled(w.standing); standing != nil {
		w.beesRow = rows(standing.Entry)
	}
	require.Equal(w, beesRow, w.beesRow)
}

func (w *leagueWatch) seatAnt() {
	w.Helper()
	w.submit("ant", 9)
	w.requireShown("1:ant=9 2:bee=5 ", "2:bee=5 ")
}

func TestALeagueIsEmptyUntilItsPlayerIsSeated(t *testing.T) {
	watchAntsLeague(t, func(w *leagueWatch) {
		w.submit("p0", 6)
		require.Nil(w, settled(w.top))
		w.seatAnt()
		w.submit("cat", 7)
		w.requireShown("1:ant=9 2:cat=7 3:bee=5 ", "3:bee=5 ")
		w.submit("dog", 99)
		require.Nil(w, settled(w.top), "dog sits in the third league")

		must(w.store.Ban(w.Context(), board, "ant", nil))
		w.requireShown("1:cat=7 2:bee=5 ", "2:bee=5 ")
		late := newServer(w.T, w.client).table(live.TableOptions{Table: live.Choice{LeagueOf: new("ant")}, First: 3})
		require.Equal(w, "1:cat=7 2:bee=5 ", rows(next(w, late).Entries...), "a seat needs no entry")
	})
}

func TestWatchersFollowAPlayerIntoTheNextPeriodsLeague(t *testing.T) {
	watchAntsLeague(t, func(w *leagueWatch) {
		w.seatAnt()
		ended := time.Now()
		time.Sleep(time.Minute)
		w.requireShown("", "")
		must(w.store.SetScore(w.Context(), store.Correction{Board: board, PlayerID: "ant", Score: ranking.Whole(8), PeriodAt: &ended}))
		for _, player := range []string{"p1", "p2", "bee", "p9", "p0"} {
			w.submit(player, 2)
		}
		require.Nil(w, settled(w.top), "a move in the ended period is no seat in this one")
		w.submit("ant", 1)
		w.requireShown("1:p0=2 2:ant=1 ", "")
	})
}

func TestAResetTakesTheWatchedSeat(t *testing.T) {
	watchAntsLeague(t, func(w *leagueWatch) {
		w.seatAnt()
		must(w.store.Reset(w.Context(), board))
		w.requireShown("", "")
		for _, player := range append(playerIDs(6), "bee") {
			w.submit(player, 5)
		}
		require.Nil(w, settled(w.top), "ant's old league has others now")
		w.seatAnt()
	})
}

func TestAnErasureTakesOnlyItsPlayersSeat(t *testing.T) {
	watchAntsLeague(t, func(w *leagueWatch) {
		w.seatAnt()
		must(w.store.Erase(w.Context(), "p0"))
		require.Nil(w, settled(w.top))
		w.submit("cat", 1)
		w.requireShown("1:ant=9 2:bee=5 3:cat=1 ", "2:bee=5 ")
		must(w.store.Erase(w.Context(), "ant"))
		w.requireShown("", "")
		w.submit("ant", 3)
		w.requireShown("1:ant=3 ", "")
	})
}

func TestASeatThatWasTakenInAGapIsFound(t *testing.T) {
	watchAntsLeague(t, func(w *leagueWatch) {
		feed := w.changes(live.ChangesOptions{Table: ranking.Scope{Division: "bronze", Number: 2}})
		w.expect(feed, "SYNC")
		// A version that no record leads to breaks the chain for good.
		w.client.HSet(w.Context(), w.client.Keys(w.Context(), "*:marked").Val()[0], "version", time.Now().UnixMicro())
		w.submit("ant", 9)
		require.True(w, w.expect(feed, "SYNC").IsGap())
		w.requireShown("1:ant=9 2:bee=5 ", "2:bee=5 ")
	})
}
