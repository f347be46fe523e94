package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestAnEqualScoreWithAnEarlierTimeReplacesTheBest(t *testing.T) {
	each(t, func(w *world) {
		for _, encoding := range encodings {
			w.start(ranking.Settings{Encoding: encoding})
			send := func(player string, march int) *Result {
				at := time.Date(2024, time.March, march, 0, 0, 0, 0, time.UTC)
				return must(w.try(Submission{PlayerID: player, Score: ranking.Whole(100), AchievedAt: &at, Metadata: fmt.Appendf(nil, `{"day":%d}`, march)}))
			}
			send("ant", 3)
			send("bee", 2)
			earlier := send("ant", 1)
			require.Equal(w, []any{true, 2, 1}, []any{earlier.Changed, *earlier.PreviousRank, earlier.Entry.Rank})
			require.False(w, send("ant", 1).Changed || send("ant", 2).Changed || w.submit("ant", 100).Changed)
			w.requireRows("1 ant 100", "2 bee 100")
			require.Equal(w, []any{instant("2024-03-01T00:00:00Z"), `{"day":1}`}, []any{w.entry("ant").AchievedAt, string(w.entry("ant").Metadata)})
		}
	})
}

func TestAnEqualScoreWithoutATimeIsAsEarlyAsItsArrival(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.travel(monday)
		must(w.try(Submission{PlayerID: "ant", AchievedAt: new(monday.Add(time.Second))}))
		require.WithinDuration(w, monday, w.submit("ant", 0).Entry.AchievedAt, time.Millisecond)

		w.start(ranking.Settings{Encoding: ranking.Composite})
		w.fill(30, tied)
		require.False(w, w.submit("p29", 5).Changed, "a tie that was dated ahead keeps its place")
	})
}

func TestUnderBestEveryOrderOfArrivalGivesOneTable(t *testing.T) {
	each(t, func(w *world) {
		for seed, settings := range everyCombination() {
			if settings.Aggregation != ranking.Best {
				continue
			}
			run := &modelRun{world: w, random: rand.New(rand.NewPCG(uint64(seed), 2)), model: newModelBoard(settings)}
			scores := make([]Submission, 40)
			for i := range scores {
				scores[i] = run.candidate(run.today())
				scores[i].AchievedAt = new(run.today().Add(time.Duration(i) * time.Second))
				run.model.ago(0).submit(run.model.entryOf(scores[i]), true)
			}
			for range 2 {
				w.start(settings)
				run.random.Shuffle(len(scores), func(i, j int) { scores[i], scores[j] = scores[j], scores[i] })
				for i := range scores {
					scores[i].Board = w.name
				}
				for list := range slices.Chunk(scores, 15) {
					w.SubmitAll(w.Context(), list)
				}
				require.Equal(w, run.model.ago(0).lines(), linesOf(w.page(Range{}).Entries...), "seed %d, %+v", seed, settings)
			}
		}
	})
}
