package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

var daily = &ranking.Schedule{Unit: ranking.Day}

func TestACorrectionKeepsWhatItOmits(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily, Tiebreakers: []ranking.Tiebreaker{{Name: "stars"}}})
		w.travel(monday)
		first := must(w.try(Submission{PlayerID: "a", Score: ranking.Whole(9), Tiebreakers: wholes([]int64{3}), Metadata: []byte(`{"car":1}`)})).Entry
		w.travel(monday.Add(day))

		fix := Correction{Board: w.name, PlayerID: "a", Score: ranking.Whole(2), PeriodAt: &monday}
		got := must(w.SetScore(w.Context(), fix)).Entry
		require.Equal(w, []any{first.Tiebreakers, first.AchievedAt, first.Metadata}, []any{got.Tiebreakers, got.AchievedAt, got.Metadata})
		require.False(w, must(w.SetScore(w.Context(), fix)).Changed)

		fix.PlayerID = "b"
		for _, missing := range []string{"achievedAt", "tiebreakers"} {
			_, err := w.SetScore(w.Context(), fix)
			require.ErrorContains(w, err, missing+": ")
			fix.AchievedAt = &monday
		}
		fix.Tiebreakers = first.Tiebreakers
		must(w.SetScore(w.Context(), fix))
		require.Equal(w, []string{"1 b 2", "2 a 2"}, w.rowsAgo(1))
		fix.PeriodAt = nil
		require.Equal(w, ranking.InvalidInput, codeOf(w.SetScore(w.Context(), fix)))
	})
}

func TestAConditionalRemovalSparesANewerScore(t *testing.T) {
	each(t, func(w *world) {
		for _, encoding := range encodings {
			w.start(ranking.Settings{Encoding: encoding})
			old := must(w.try(Submission{PlayerID: "a", AchievedAt: new(time.Now().Add(-time.Hour))})).Entry
			newer := w.submit("a", 5).Entry
			require.False(w, must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "a", IfAchievedAt: &old.AchievedAt})).Changed)
			require.True(w, must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "a", IfAchievedAt: &newer.AchievedAt})).Changed)
			w.requireRows()
		}
	})
}

func TestABanReachesEveryPeriod(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily})
		const ended = boards.TablesPerStep + 2
		for i := range ended + 1 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.fill(2, tied)
		}
		must(w.Ban(w.Context(), w.name, "p1", new("two\nlines")))
		must(w.Ban(w.Context(), w.name, "p9", nil))
		for _, ago := range []int{0, 1, ended} {
			require.Equal(w, []string{"1 p2 5"}, w.rowsAgo(ago))
		}
		bans := must(w.table().Bans(w.Context(), 10, ""))
		require.Equal(w, []any{2, "p1", "two\nlines", (*string)(nil)}, []any{len(bans), bans[0].PlayerID, *bans[0].Reason, bans[1].Reason})
		require.Equal(w, "p9", must(w.table().Bans(w.Context(), 1, "p1"))[0].PlayerID)

		// As if an unban had been interrupted after the current period.
		must(w.board().Unban(w.Context(), "p1"))
		require.True(w, must(w.Unban(w.Context(), w.name, "p1")).Changed)
		for _, ago := range []int{0, 1, ended} {
			require.Equal(w, []string{"1 p1 5", "2 p2 5"}, w.rowsAgo(ago))
		}
	})
}

func TestErasureLeavesNoTrace(t *testing.T) {
	each(t, func(w *world) {
		const player = "secret-id"
		play := func() {
			must(w.try(Submission{PlayerID: player, Metadata: []byte(`{"note":"secret"}`), IdempotencyKey: "secret-key"}))
			w.submit("other", 1)
		}
		must(w.UpdatePlayer(w.Context(), player, PlayerUpdate{SetName: true, Name: new("secret name")}))
		w.start(ranking.Settings{Encoding: ranking.Composite})
		play()
		w.start(ranking.Settings{}) // where only the history still has the player
		play()
		must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: player}))
		w.start(ranking.Settings{Schedule: daily})
		play()
		w.travel(monday)
		must(w.SetScore(w.Context(), Correction{Board: w.name, PlayerID: player}))
		w.submit("other", 1)
		must(w.Ban(w.Context(), w.name, player, new("secret reason")))
		require.Contains(w, fmt.Sprint(w.contents()), "secret")

		require.Equal(w, 3, must(w.Erase(w.Context(), player)))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		w.requireRows("1 other 1")
		w.requireTidy()
		before := w.table().Version
		require.Zero(w, must(w.Erase(w.Context(), player)))
		require.Equal(w, before, w.table().Version, "a board that never knew the player is left alone")
	})
}

func TestProfiles(t *testing.T) {
	each(t, func(w *world) {
		update := func(u PlayerUpdate) *Player { return must(w.UpdatePlayer(w.Context(), "p2", u)) }
		update(PlayerUpdate{SetName: true, Name: new(`<"Zoë">`), SetMetadata: true, Metadata: []byte(`{ "n": 9007199254740993 }`)})
		require.Equal(w, &Player{PlayerID: "p2", Name: new("Zoë"), Metadata: []byte(`{"n":9007199254740993}`)}, update(PlayerUpdate{SetName: true, Name: new("Zoë")}))
		require.Equal(w, &Player{PlayerID: "p2", Name: new("Zoë")}, update(PlayerUpdate{SetMetadata: true}))
		require.Equal(w, ranking.LimitExceeded, codeOf(w.UpdatePlayer(w.Context(), "p2", PlayerUpdate{SetName: true, Name: new(strings.Repeat("n", 129))})))

		w.start(ranking.Settings{})
		w.fill(2, tied)
		entries := w.page(Range{}).Entries
		require.Equal(w, &Player{PlayerID: "p1"}, must(entries[0].Player(w.Context())))
		require.Equal(w, "Zoë", *must(entries[1].Player(w.Context())).Name)
	})
}
