package store

import (
	_ "embed"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

var (
	//go:embed testdata/initials.lua
	initialsLua string
	//go:embed testdata/passing.lua
	passingLua string

	initials = laterFeature("initials", 1, initialsLua)
	passing  = laterFeature("passing", 2, passingLua)
)

// laterFeature is that many levels above this release's. A board uses it by having its name as the title.
func laterFeature(name string, levelsAbove int, projection string) boards.Feature {
	return boards.Feature{
		Level: features.Level() + levelsAbove, Projection: projection,
		UsedBy: func(s *ranking.Settings) bool { return s.Title != nil && *s.Title == name },
	}
}

func (w *world) scoped(scope string) *Table {
	whole := w.table().table
	return w.tableOf(boards.Snapshot{Table: whole.Rules.Table(keys.TableID{Period: whole.ID.Period, Scope: scope})})
}

func rowsOf(w *world, table *Table) []string { return rows(must(table.Entries(w.Context(), Range{}))) }

func TestEveryChangeToAnEntryReachesAProjection(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(initials)
		for _, settings := range []ranking.Settings{{Ranks: ranking.Dense}, {Encoding: ranking.Composite}} {
			settings.Title = new("initials")
			w.start(settings)
			ctx, k := w.Context(), w.scoped("initial k")
			for i, player := range []string{"abe", "kim", "kai", "kurt"} {
				must(w.try(Submission{PlayerID: player, Score: ranking.Whole(int64(9 - i)), Metadata: []byte(`{"a":1}`)}))
			}
			require.Equal(w, []string{"1 kim 8", "2 kai 7", "3 kurt 6"}, rowsOf(w, k))

			must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "kurt", Score: ranking.Whole(20)}))
			must(w.Ban(ctx, w.name, "kim", nil))
			must(w.Remove(ctx, Removal{Board: w.name, PlayerID: "kai"}))
			require.Equal(w, []string{"1 kurt 20"}, rowsOf(w, k))
			must(w.Unban(ctx, w.name, "kim"))
			require.Equal(w, []string{"1 kurt 20", "2 kim 8"}, rowsOf(w, k))
			require.JSONEq(w, `{"a":1}`, string(must(k.Entry(ctx, "kim")).Metadata))

			must(w.Ban(ctx, w.name, "kurt", nil))
			must(w.Erase(ctx, "kurt"))
			require.NotContains(w, fmt.Sprint(w.contents()), "kurt")
			must(w.Delete(ctx, w.name))
			w.requireTidy()
		}
	})
}

func TestAProjectionsRefusalWritesNothing(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(initials)
		w.start(ranking.Settings{Title: new("initials")})
		w.submit("kim", 1)
		before := w.table().Version
		require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.try(Submission{PlayerID: "refused", Metadata: []byte(`{"a":1}`)})))
		require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.SetScore(w.Context(), Correction{Board: w.name, PlayerID: "refused"})))
		require.NotContains(w, fmt.Sprint(w.contents()), "refused")
		require.Equal(w, before, w.table().Version)
	})
}

func TestAScopedTableHasItsOwnIdCursorsAndChanges(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(initials)
		w.start(ranking.Settings{Title: new("initials"), Schedule: &ranking.Schedule{Unit: ranking.Month, Length: 1200}})
		feed := must(w.Follow(w.Context(), w.name))
		defer feed.Close()
		w.SubmitAll(w.Context(), []Submission{{Board: w.name, PlayerID: "abe"}, {Board: w.name, PlayerID: "kim"}})

		whole, a, k := w.table(), w.scoped("initial a"), w.scoped("initial k")
		var moves [][]any
		for _, c := range must(feed.Check(w.Context())) {
			moves = append(moves, []any{c.TableID(), c.PlayerID, c.Entry.Rank})
		}
		require.Equal(w, [][]any{{whole.ID(), "abe", 1}, {a.ID(), "abe", 1}, {whole.ID(), "kim", 2}, {k.ID(), "kim", 1}}, moves)
		require.Len(w, map[string]bool{whole.ID(): true, a.ID(): true, k.ID(): true}, 3)

		cursor := must(k.Entry(w.Context(), "kim")).Cursor()
		require.Equal(w, ranking.InvalidInput, codeOf(whole.Entries(w.Context(), Range{After: &cursor})))
		must(k.Entries(w.Context(), Range{After: &cursor}))
	})
}

func TestScopedTablesFollowBansAndExpiry(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(initials)
		w.start(ranking.Settings{Title: new("initials"), Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(1)}})
		for i := range 3 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("kim", int64(i))
		}
		w.requireTidy()
		yesterday := must(w.scoped("initial k").PeriodsAgo(w.Context(), 1))
		require.Equal(w, []string{"1 kim 1"}, rowsOf(w, yesterday))
		must(w.Ban(w.Context(), w.name, "kim", nil))
		require.Empty(w, rowsOf(w, yesterday))
	})
}

func TestOneScriptCanMoveAndThenRemoveAnEntry(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(passing)
		w.start(ranking.Settings{Title: new("passing")})
		w.submit("kim", 1)
		require.Nil(w, must(w.scoped("passing").Entry(w.Context(), "kim")))
	})
}

func TestABoardRunsOnlyTheProjectionsThatItUses(t *testing.T) {
	each(t, func(w *world) {
		w = w.otherServer(initials, passing)
		w.start(ranking.Settings{})
		w.submit("refused", 1)
		require.Equal(w, []keys.TableID{{}}, must(w.board().StoredTables(w.Context(), boards.Endless)))
	})
}
