package store

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

var nextFeature, farFeature = laterFeature("later", 1), laterFeature("much later", 2)

// laterFeature is that many levels above this release's. A board uses it by having its name as the title.
func laterFeature(name string, levelsAbove int) boards.Feature {
	return boards.Feature{Level: features.Level() + levelsAbove, UsedBy: func(s *ranking.Settings) bool { return s.Title != nil && *s.Title == name }}
}

func (w *world) retitle(title string) {
	must(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.Title = &title }))
}

// lasting returns what the store holds about boards, without what expires.
func (w *world) lasting() map[string]string {
	contents := w.contents()
	for key := range contents {
		if e, _ := w.boards.Keys.Explain(key); e.Location == "" || w.client.PTTL(w.Context(), key).Val() > 0 {
			delete(contents, key)
		}
	}
	return contents
}

// requireRefusedByName tries every call that reaches the board. The table and the feed are from before it was raised.
func (w *world) requireRefusedByName(table *Table, feed *Feed, level int) {
	ctx, before := w.Context(), w.lasting()
	_, _, listErr := w.Tables(ctx, "", 10, ranking.Private)
	for call, err := range map[string]error{
		"table":   errOf(w.Table(ctx, w.name)),
		"entries": errOf(table.Entries(ctx, Range{})),
		"feed":    errOf(feed.Check(ctx)),
		"follow":  errOf(w.Follow(ctx, w.name)),
		"list":    listErr,
		"submit":  errOf(w.try(Submission{PlayerID: "abe"})),
		"correct": errOf(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "kim"})),
		"remove":  errOf(w.Remove(ctx, Removal{Board: w.name, PlayerID: "kim"})),
		"ban":     errOf(w.Ban(ctx, w.name, "kim", nil)),
		"update":  errOf(w.Update(ctx, w.name, func(s *ranking.Settings) { s.Title = nil })),
		"reset":   errOf(w.Reset(ctx, w.name)),
		"create":  errOf(w.Create(ctx, ranking.Settings{Name: w.name})),
		"delete":  errOf(w.Delete(ctx, w.name)),
		"erase":   errOf(w.Erase(ctx, "kim")),
	} {
		require.ErrorContains(w, err, fmt.Sprintf("%q needs features of level %d", w.name, level), call)
	}
	require.Equal(w, before, w.lasting())
}

func errOf[T any](_ T, err error) error { return err }

func TestARunningServerNoticesABoardAboveItsLevel(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.submit("kim", 1)
		newer, newest := w.otherServer(nextFeature), w.otherServer(nextFeature, farFeature)
		for _, step := range []struct {
			older, raiser *world
			title         string
			level         int
		}{{w, newer, "later", nextFeature.Level}, {newer, newest, "much later", farFeature.Level}} {
			table, feed := step.older.table(), must(step.older.Follow(w.Context(), w.name))
			defer feed.Close()
			step.raiser.retitle(step.title)
			step.older.requireRefusedByName(table, feed, step.level)
			w.otherServer().requireRefusedByName(table, feed, step.level)
			step.raiser.requireRows("1 kim 1")
		}

		newest.retitle("plain again")
		require.Equal(w, ranking.Unavailable, codeOf(newer.Table(w.Context(), w.name)), "a level never falls")
		w.resumeJobs(nextFeature, farFeature) // the erasures that were refused
		newest.requireRows()

		must(newest.Delete(w.Context(), w.name))
		must(w.Create(w.Context(), ranking.Settings{Name: w.name}))
		w.submit("abe", 1)
		w.requireTidy()
	})
}

func TestAnUpdateKeepsSettingsThatThisReleaseDoesNotKnow(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Title: new("Old"), Schedule: daily, MaxScore: new(ranking.Whole(5))})
		stored := func() (settings map[string]any) {
			require.NoError(w, json.Unmarshal([]byte(w.client.HGet(w.Context(), w.state(), "settings").Val()), &settings))
			return settings
		}
		want := stored()
		want["banner"], want["schedule"].(map[string]any)["label"] = map[string]any{"colour": "<red>"}, "Day"
		w.client.HSet(w.Context(), w.state(), "settings", must(json.Marshal(want)), "revision", 2)

		must(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.Title, s.MaxScore = new("New"), nil }))
		want["title"] = "New"
		delete(want, "maxScore")
		require.Equal(w, want, stored())
	})
}
