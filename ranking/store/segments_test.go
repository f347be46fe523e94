package store

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var byCountry = []ranking.Segment{{Name: "country"}}

func country(value string) ranking.Scope { return ranking.Scope{Segment: "country", Value: value} }

// valueIn gives no value for an empty one.
func valueIn(segment, value string) []ranking.SegmentValue {
	if value == "" {
		return []ranking.SegmentValue{{Name: segment}}
	}
	return []ranking.SegmentValue{{Name: segment, Value: &value}}
}

func (w *world) submitIn(segment, value, player string, score int64) *Result {
	return must(w.try(Submission{PlayerID: player, Score: ranking.Whole(score), Segments: valueIn(segment, value)}))
}

func (w *world) assign(player, segment, value string) {
	must(w.SetSegments(w.Context(), SegmentChange{Board: w.name, PlayerID: player, Segments: valueIn(segment, value)}))
}

func (w *world) in(scope ranking.Scope) *Table { return must(w.table().In(w.Context(), scope)) }

func (w *world) rowsOf(table *Table) []string {
	return rows(must(table.Entries(w.Context(), Range{First: new(maxRows)})))
}

func (w *world) requireRowsIn(scope ranking.Scope, want ...string) {
	w.Helper()
	table := w.in(scope)
	require.Equal(w, want, w.rowsOf(table))
	require.Equal(w, len(want), table.Total)
}

func (w *world) countries() []SegmentCount {
	return must(w.table().SegmentValues(w.Context(), "country", maxRows, ""))
}

func TestAnEntryChangesCountryWithItsTime(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Segments: byCountry})
		w.submitIn("country", "NZ", "ant", 50)
		must(w.try(Submission{PlayerID: "bee", Score: ranking.Whole(50), Metadata: []byte(`{"a":"\t"}`), Segments: valueIn("country", "AU")}))
		w.submitIn("country", "NZ", "cat", 50)
		require.Equal(w, []SegmentCount{{"AU", 1}, {"NZ", 2}}, w.countries())

		w.assign("bee", "country", "NZ")
		w.requireRowsIn(country("NZ"), "1 ant 50", "2 bee 50", "3 cat 50")
		w.requireRowsIn(country("AU"))
		require.Equal(w, []SegmentCount{{"NZ", 3}}, w.countries())
		bee := must(w.in(country("NZ")).Entry(w.Context(), "bee"))
		require.Equal(w, `{"a":"\t"}`, string(bee.Metadata))
		require.Equal(w, "NZ", *must(bee.Segment("country")))

		worse := w.submitIn("country", "", "bee", 1)
		require.False(w, worse.Changed)
		require.Nil(w, must(worse.Entry.Segment("country")))
		require.Equal(w, bee.Metadata, worse.Entry.Metadata)
		w.requireRowsIn(country("NZ"), "1 ant 50", "2 cat 50")
		w.requireTidy()
	})
}

func TestAValueStaysText(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Segments: []ranking.Segment{{Name: "country"}, {Name: "country-2"}}})
		values := []string{"#1.1", "%s.*", "a", "a:keys", "a=b", "country=a", "{x} é"}
		var want []SegmentCount
		for i, value := range values {
			w.submitIn("country", value, fmt.Sprint("p", i), 1)
			w.assign(fmt.Sprint("p", i), "country-2", "other")
			w.requireRowsIn(country(value), fmt.Sprint("1 p", i, " 1"))
			want = append(want, SegmentCount{value, 1})
		}
		require.Equal(w, want, w.countries())
		require.Equal(w, want[3:5], must(w.table().SegmentValues(w.Context(), "country", 2, "a")))
		w.requireTidy()
	})
}

func TestASegmentsTableHasItsOwnIdCursorsAndChanges(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: byCountry})
		every, plain := must(w.FollowTables(ctx, w.name)), must(w.Follow(ctx, w.name))
		defer every.Close()
		defer plain.Close()
		w.submitIn("country", "AU", "abe", 0)
		w.assign("abe", "country", "NZ")

		whole, au, nz := w.table(), w.in(country("AU")), w.in(country("NZ"))
		seen := func(feed *Feed) (changes []string) {
			for _, c := range must(feed.Check(ctx)) {
				changes = append(changes, fmt.Sprint(c.Kind, " ", c.TableID()))
			}
			return changes
		}
		require.Equal(w, []string{"MOVED " + whole.ID(), "MOVED " + au.ID(), "RELISTED " + whole.ID(), "REMOVED " + au.ID(), "MOVED " + nz.ID()}, seen(every))
		require.Equal(w, []string{"MOVED " + whole.ID(), "CHECKPOINT ", "CHECKPOINT ", "CHECKPOINT ", "CHECKPOINT "}, seen(plain))
		require.Len(w, map[string]bool{whole.ID(): true, au.ID(): true, nz.ID(): true}, 3)

		cursor := must(nz.Entry(ctx, "abe")).Cursor()
		require.Equal(w, ranking.InvalidInput, codeOf(whole.Entries(ctx, Range{After: &cursor})))
		must(nz.Entries(ctx, Range{After: &cursor}))
	})
}

func TestEndedAndClosedPeriodsKeepTheirListings(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: byCountry, Schedule: daily, ClosesAt: new(monday.Add(day + time.Hour))})
		w.travel(monday)
		w.submitIn("country", "NZ", "ant", 1)
		w.travel(monday.Add(day))
		w.submit("ant", 2)
		w.travel(monday.Add(day + time.Hour))
		w.assign("ant", "country", "AU")
		w.assign("bee", "country", "AU")
		w.requireRowsIn(country("NZ"), "1 ant 2")

		for _, player := range []string{"ant", "bee"} {
			must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: player, Score: ranking.Whole(7), PeriodAt: &monday, AchievedAt: &monday}))
		}
		require.Equal(w, []string{"1 ant 7"}, w.rowsOf(must(w.in(country("NZ")).PeriodsAgo(ctx, 1))))
		require.Equal(w, []string{"1 bee 7"}, w.rowsOf(must(w.in(country("AU")).PeriodsAgo(ctx, 1))))
		require.Equal(w, "NZ", must(w.table().SegmentOf(ctx, "country", "ant", true)))
		require.Equal(w, "AU", must(w.table().SegmentOf(ctx, "country", "bee", true)))
		require.Empty(w, must(w.table().SegmentOf(ctx, "country", "bee", false)))
	})
}

func TestAResetEmptiesEveryTableBeforeItsKeysGo(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Ranks: ranking.Dense, Segments: []ranking.Segment{{Name: "country", Teams: &ranking.TeamRules{}}}})
		fill := func() {
			var scores []Submission
			for i := range 300 {
				scores = append(scores, Submission{Board: w.name, PlayerID: fmt.Sprint("secret", i), Segments: valueIn("country", fmt.Sprint(i))})
			}
			require.NoError(w, w.SubmitAll(ctx, scores)[299].Err)
			must(w.Reset(cutAt(ctx, afterOneSweep), w.name))
			require.NotEmpty(w, w.strayKeys())
		}
		fill()
		w.requireRowsIn(country("99"))
		require.Equal(w, 1, must(w.in(country("99")).RankOf(ctx, ranking.Whole(-1), nil)))
		w.submitIn("country", "99", "ant", -5)
		w.requireRowsIn(ranking.Scope{Segment: "country"}, "1 99 -5")
		w.resumeJobs()
		w.requireRowsIn(country("99"), "1 ant -5")
		w.requireTidy()

		fill()
		must(w.Erase(ctx, "secret99"))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret99")
		w.submit("ant", 1)
		w.requireRowsIn(country("99"), "1 ant 1")
	})
}

func TestBadSegmentsAreRefusedByName(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: []ranking.Segment{{Name: "country", Values: []string{"NZ"}}, {Name: "clan", Teams: &ranking.TeamRules{}}}})
		before := w.lasting()
		for message, values := range map[string][]ranking.SegmentValue{
			`no segment named "planet"`:      valueIn("planet", "Mars"),
			`"AU" is not one of the values`:  valueIn("country", "AU"),
			`"clan" is given twice`:          append(valueIn("clan", "a"), valueIn("clan", "")...),
			"must be 1 to 95 bytes, not 0":   {{Name: "clan", Value: new("")}},
			"must be 1 to 95 bytes, not 96":  valueIn("clan", fmt.Sprintf("%96s", "")),
			`"a\tb" has a control character`: valueIn("clan", "a\tb"),
		} {
			require.ErrorContains(w, errOf(w.try(Submission{PlayerID: "ant", Segments: values})), message)
			require.ErrorContains(w, errOf(w.SetSegments(ctx, SegmentChange{Board: w.name, PlayerID: "ant", Segments: values})), message)
		}
		for message, edit := range map[string]func(*ranking.Settings){
			`must list "clan"`:          func(s *ranking.Settings) { s.Segments = s.Segments[:1] },
			`those of "clan" cannot be`: func(s *ranking.Settings) { s.Segments[1].Teams.Least = 2 },
			`those of "country" cannot`: func(s *ranking.Settings) { s.Segments[0].Teams = &ranking.TeamRules{} },
			"the source or the league":  func(s *ranking.Settings) { s.Source = new("other") },
		} {
			require.ErrorContains(w, errOf(w.Update(ctx, w.name, edit)), message)
		}
		require.Equal(w, before, w.lasting())
	})
}
