package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func (w *world) requireConflict(cause string, err error) {
	w.Helper()
	require.Equal(w, ranking.Conflict, ranking.CodeOf(err))
	require.ErrorContains(w, err, cause)
}

func TestACorrectionWithIfAchievedAtSparesANewerScore(t *testing.T) {
	each(t, func(w *world) {
		for _, encoding := range encodings {
			w.start(ranking.Settings{Encoding: encoding})
			read := must(w.try(Submission{PlayerID: "kim", Score: ranking.Whole(5), AchievedAt: new(instant("2020-01-01T00:00:00Z"))})).Entry
			correction := Correction{Board: w.name, PlayerID: "kim", Score: ranking.Whole(4), IfAchievedAt: &read.AchievedAt}
			require.Equal(w, ranking.Whole(5), must(w.SetScore(w.Context(), correction)).Replaced.Score)

			w.submit("kim", 9)
			w.requireConflict("ifAchievedAt", errOf(w.SetScore(w.Context(), correction)))
			w.requireRows("1 kim 9")

			require.Equal(w, ranking.Whole(9), must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "kim"})).Removed.Score)
			w.requireConflict("ifAchievedAt", errOf(w.SetScore(w.Context(), correction)))
			w.requireRows()
		}
	})
}

func TestAResetOrADeletionAsSeenSparesWhatCameAfterAnother(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		refused := func(cause string, seen int64) {
			w.submit("new", 1)
			w.requireConflict(cause, errOf(w.otherServer().ResetAsSeen(ctx, w.name, &seen)))
			w.requireConflict(cause, errOf(w.DeleteAsSeen(ctx, w.name, &seen)))
			w.requireRows("1 new 1")
		}
		for _, settings := range []ranking.Settings{{}, {Encoding: ranking.Composite}, {Segments: []ranking.Segment{{Name: "clan"}}}} {
			w.start(settings)
			seen := w.table().Version
			w.submit("kim", 1)
			w.show(w.name, ranking.Private)
			emptied := must(w.ResetAsSeen(ctx, w.name, &seen))
			refused("was reset", seen)
			refused("has not reached", w.table().Version+time.Hour.Microseconds())

			require.True(w, must(w.DeleteAsSeen(ctx, w.name, &emptied.Version)))
			require.False(w, must(w.DeleteAsSeen(ctx, w.name, &emptied.Version)))
			settings.Name = w.name
			must(w.Create(ctx, settings))
			refused("was created", emptied.Version)
		}
	})
}

func TestAFollowedBoardRemembersItsResetToo(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		follower := must(w.Create(w.Context(), ranking.Settings{Name: "follower", Source: new(w.name)}))
		seen := w.table().Version
		must(w.ResetAsSeen(w.Context(), w.name, &seen))
		w.requireConflict("was reset", errOf(w.ResetAsSeen(w.Context(), w.name, &seen)))
		must(w.ResetAsSeen(w.Context(), "follower", &follower.Version))
	})
}

func TestANewPeriodStopsAResetAsSeenButNoDeletion(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily})
		seen := w.submit("kim", 1).Version
		w.travel(monday.Add(time.Hour))
		w.submit("zoe", 2)
		w.requireConflict("new period", errOf(w.ResetAsSeen(w.Context(), w.name, &seen)))
		w.requireRows("1 zoe 2")
		require.True(w, must(w.DeleteAsSeen(w.Context(), w.name, &seen)))
	})
}

func TestABoardWhoseClockWasSetBackCanBeResetAsSeen(t *testing.T) {
	each(t, func(w *world) {
		w.client.HSet(w.Context(), string(w.boards.Keys.Registry()), "#clock", monday.UnixMicro())
		w.start(ranking.Settings{})
		must(w.Reset(w.Context(), w.name))
		w.client.Del(w.Context(), string(w.board().Keys.History()))
		w.travel(time.Now())
		must(w.otherServer().ResetAsSeen(w.Context(), w.name, new(w.table().Version)))
	})
}

func TestAResetThatWasOnlyCountedIsTakenToBeAsLateAsItCanHaveBeen(t *testing.T) {
	each(t, func(w *world) {
		resetAsFirstRelease := func() (before, after int64) {
			w.start(ranking.Settings{})
			before, after = w.table().Version, must(w.Reset(w.Context(), w.name)).Version
			w.client.HDel(w.Context(), w.state(), "resetAt", "resetsNoted")
			return before, after
		}
		_, seen := resetAsFirstRelease()
		w.show(w.name, ranking.Private)
		must(w.ResetAsSeen(w.Context(), w.name, &seen))

		// A new follower leaves a revision that is no version.
		seen, _ = resetAsFirstRelease()
		must(w.Create(w.Context(), ranking.Settings{Name: "follower", Source: new(w.name)}))
		w.requireConflict("was reset", errOf(w.ResetAsSeen(w.Context(), w.name, &seen)))
		seen = w.table().Version
		w.submit("kim", 1)
		must(w.ResetAsSeen(w.Context(), w.name, &seen))
	})
}
