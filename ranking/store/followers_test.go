package store

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// follow gives the world's board a follower, and returns a world that is turned to that.
func (w *world) follow(suffix string, settings ranking.Settings) *world {
	follower := *w
	follower.name += "-" + suffix
	settings.Name, settings.Source = follower.name, new(w.name)
	must(w.Create(w.Context(), settings))
	return &follower
}

// followed prints a result's followers as "board changed score".
func followed(result *Result) (lines []string) {
	for _, f := range result.Followers() {
		lines = append(lines, fmt.Sprint(f.Table.Settings.Name, " ", f.Changed, " ", f.Entry.Score))
	}
	return lines
}

func TestAFollowerAppliesItsOwnRule(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.follow("daily", ranking.Settings{Schedule: daily})
		w.travel(monday)
		first := w.submit("ant", 90)
		require.Equal(w, first.Entry.AchievedAt, first.Followers()[0].Entry.AchievedAt)
		w.travel(monday.Add(day))
		result := w.submit("ant", 40)
		require.False(w, result.Changed)
		require.Equal(w, []string{"b-daily true 40"}, followed(result))
		require.Equal(w, []string{"b-daily false 40"}, followed(w.submit("ant", 30)))
	})
}

func TestARepeatCountsOnceOnEveryBoard(t *testing.T) {
	each(t, func(w *world) {
		ctx, score := w.Context(), Submission{PlayerID: "ant", Score: ranking.Whole(40), IdempotencyKey: "k"}
		w.start(ranking.Settings{})
		sum, brief := w.follow("sum", ranking.Settings{Aggregation: ranking.Sum}), w.follow("brief", ranking.Settings{})
		for range 2 {
			require.Equal(w, []string{"b-brief true 40", "b-sum true 40"}, followed(must(w.try(score))))
		}
		must(w.Delete(ctx, brief.name))
		w.follow("brief", ranking.Settings{})
		must(w.Reset(ctx, w.name))
		require.Equal(w, []string{"b-sum true 40"}, followed(must(w.try(score))))
		sum.requireRows("1 ant 40")
		brief.requireRows()
	})
}

func TestAFollowerSkipsWhatItWouldRefuse(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: byCountry})
		frozen, today := w.follow("frozen", ranking.Settings{ClosesAt: new(monday.Add(time.Hour))}), w.follow("today", ranking.Settings{Schedule: daily})
		w.travel(monday)
		w.submitIn("country", "NZ", "ant", 1)
		version := frozen.table().Version

		w.travel(monday.Add(day))
		require.Equal(w, []string{"b-today true 2"}, followed(w.submitIn("country", "AU", "ant", 2)))
		require.Empty(w, followed(must(w.try(Submission{PlayerID: "bee", AchievedAt: &monday}))))
		require.Empty(w, followed(must(w.try(Submission{PlayerID: "cat", PeriodAt: &monday}))))
		must(w.Ban(ctx, today.name, "ant", nil))
		require.Empty(w, followed(w.submitIn("country", "FJ", "ant", 3)))
		must(w.Unban(ctx, today.name, "ant"))
		today.requireRowsIn(country("FJ"), "1 ant 2")
		frozen.requireRowsIn(country("NZ"), "1 ant 1")
		require.Equal(w, version, frozen.table().Version)
	})
}

func TestASumOutOfRangeOnAFollowerWritesNothing(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Latest, Segments: byCountry})
		w.follow("sum", ranking.Settings{Aggregation: ranking.Sum})
		w.submit("ant", math.MaxInt64)
		before := w.lasting()
		require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.try(Submission{PlayerID: "ant", Score: ranking.Whole(1), Segments: valueIn("country", "NZ")})))
		require.Equal(w, before, w.lasting())
	})
}

func TestEitherBanKeepsAPlayerOutOfAFollower(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{})
		f := w.follow("f", ranking.Settings{Schedule: daily})
		for i := range 2 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("ant", 1)
		}
		shown := func() int { return f.table().Total + must(f.table().PeriodsAgo(ctx, 1)).Total }
		for _, lifts := range [][]string{{w.name, f.name}, {f.name, w.name}} {
			must(w.Ban(ctx, lifts[0], "ant", nil))
			require.Zero(w, shown())
			require.Equal(w, ranking.PlayerBanned, codeOf(w.SetScore(ctx, Correction{Board: f.name, PlayerID: "ant"})))
			must(w.Ban(ctx, lifts[1], "ant", nil))
			require.True(w, must(w.Unban(ctx, lifts[0], "ant")).Changed)
			require.Zero(w, shown())
			must(w.Unban(ctx, lifts[1], "ant"))
			require.Equal(w, 2, shown())
		}
	})
}

func TestAFollowerTakesAfterItsSource(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Order: ranking.Asc, Decimals: 2, Tiebreakers: []ranking.Tiebreaker{{Name: "laps"}}})
		other, version := w.otherServer(), w.submit("early", 1, 1).Version
		other.submit("early", 1, 1)
		f := w.follow("f", ranking.Settings{})
		w.follow("f", ranking.Settings{Order: ranking.Asc})
		require.Equal(w, version, w.table().Version)
		require.Len(w, other.submit("ant", 1, 1).Followers(), 1)

		source := must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.Segments = byCountry }))
		require.Zero(w, must(source.In(ctx, country("NZ"))).Total)
		want := *source.Settings
		want.Name, want.Source = f.name, &w.name
		require.Equal(w, &want, must(source.Followers(ctx))[0].Settings)
		other.assign("ant", "country", "NZ")
		f.requireRowsIn(country("NZ"), "1 ant 1")
	})
}

func TestBadFollowersAreRefusedByName(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		must(w.Create(ctx, ranking.Settings{Name: "packed", Encoding: ranking.Composite}))
		w.start(ranking.Settings{Segments: byCountry})
		var f *world
		for i := range 8 {
			f = w.follow(fmt.Sprint(i), ranking.Settings{})
		}
		before := w.lasting()
		for message, settings := range map[string]ranking.Settings{
			"has 8 followers":         {Source: &w.name},
			"is a follower itself":    {Source: &f.name},
			"only an EXACT board":     {Source: new("packed")},
			"no leaderboard named":    {Source: new("absent")},
			"order: a follower":       {Source: &w.name, Order: ranking.Asc},
			"decimals: a follower":    {Source: &w.name, Decimals: 1},
			"tiebreakers: a follower": {Source: &w.name, Tiebreakers: []ranking.Tiebreaker{{Name: "laps"}}},
			"segments: a follower":    {Source: &w.name, Segments: []ranking.Segment{{Name: "clan"}}},
		} {
			settings.Name = "new"
			require.ErrorContains(w, errOf(w.Create(ctx, settings)), message)
		}
		require.ErrorContains(w, errOf(f.try(Submission{PlayerID: "ant"})), "takes scores only through its source")
		require.ErrorContains(w, errOf(w.SetSegments(ctx, SegmentChange{Board: f.name, PlayerID: "ant"})), "takes segments only through its source")
		require.ErrorContains(w, errOf(w.Update(ctx, f.name, func(s *ranking.Settings) { s.Segments[0].PlayersCanSet = true })), "only through its source")
		require.ErrorContains(w, errOf(w.Delete(ctx, w.name)), "delete them first")
		require.Equal(w, before, w.lasting())
		require.Empty(w, must(w.boards.Locate(ctx, "new")))
	})
}

func TestTheLargestFamilyTakesAFullList(t *testing.T) {
	each(t, func(w *world) {
		settings, scores := ladder(2, 1, 1, nil), make([]Submission, 60)
		for _, name := range []string{"a", "b", "c", "d"} {
			settings.Segments = append(settings.Segments, ranking.Segment{Name: name, Teams: &ranking.TeamRules{Best: new(1)}})
		}
		w.start(settings)
		for i := range 8 {
			w.follow(fmt.Sprint(i), settings)
		}
		for i := range scores {
			scores[i] = Submission{Board: w.name, PlayerID: fmt.Sprint(i % 3), Score: ranking.Whole(int64(i))}
			for _, segment := range settings.Segments {
				scores[i].Segments = append(scores[i].Segments, valueIn(segment.Name, fmt.Sprint(i%2))...)
			}
		}
		for _, outcome := range w.SubmitAll(w.Context(), scores) {
			require.NoError(w, outcome.Err)
			require.Len(w, outcome.Result.Followers(), 8)
		}
	})
}
