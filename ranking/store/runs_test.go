package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func (w *world) run(player string, score int64) *Run {
	return must(w.submit(player, score).Run(w.Context()))
}

func (w *world) propose(player string, score int64) (*Run, error) {
	return w.Propose(w.Context(), Submission{Board: w.name, PlayerID: player, Score: ranking.Whole(score)})
}

func (w *world) judge(run *Run, status ranking.RunStatus) {
	w.Helper()
	require.Equal(w, status, must(w.Judge(w.Context(), Judgement{Board: w.name, RunID: run.ID, Status: status})).Status)
}

// runLines prints a page of the current period's runs as "player score status".
func (w *world) runLines(q RunQuery) (lines []string) {
	q.First = maxRows
	for _, run := range must(w.table().Runs(w.Context(), q)).Runs {
		lines = append(lines, fmt.Sprint(run.PlayerID, " ", run.Score, " ", run.Status))
	}
	return lines
}

func TestVoidingARunBringsBackTheEarlierBestWithItsTime(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true})
		weekly := w.follow("weekly", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Week}})
		w.travel(monday)
		first := w.run("ant", 70)
		w.run("bee", 70)
		w.judge(w.run("ant", 999), ranking.Void)

		for _, board := range []*world{w, weekly} {
			board.requireRows("1 ant 70", "2 bee 70")
			require.Equal(w, first.AchievedAt, board.entry("ant").AchievedAt)
		}
		require.Equal(w, []string{"ant 999 VOID", "bee 70 COUNTED", "ant 70 COUNTED"}, w.runLines(RunQuery{}))
		require.Equal(w, []string{"ant 70 COUNTED"}, w.runLines(RunQuery{PlayerID: new("ant"), IsPublic: true}))
	})
}

func TestARunCanBeVoidedTwiceAndCountedAgain(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true, Aggregation: ranking.Sum})
		w.run("ant", 5)
		seven := w.run("ant", 7)
		w.run("ant", 9)
		for range 2 {
			w.judge(seven, ranking.Void)
			w.requireRows("1 ant 14")
		}
		w.judge(seven, ranking.Counted)
		w.requireRows("1 ant 21")
	})
}

func TestAProposalThatIsCountedKeepsItsPlaceAmongTies(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true})
		proposal := must(w.propose("ant", 80))
		require.Equal(w, ranking.Pending, proposal.Status)
		w.run("bee", 80)
		w.requireRows("1 bee 80")
		w.judge(proposal, ranking.Counted)
		w.requireRows("1 ant 80", "2 bee 80")
	})
}

func TestACorrectionIsAFreshStart(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true})
		w.run("ant", 10)
		thirty := w.run("ant", 30)
		must(w.SetScore(w.Context(), Correction{Board: w.name, PlayerID: "ant", Score: ranking.Whole(20)}))
		w.judge(thirty, ranking.Void)
		w.requireRows("1 ant 20")
		w.judge(w.run("ant", 40), ranking.Void)
		w.requireRows("1 ant 20")
	})
}

func TestJudgingAndErasureGoThroughManyPagesOfRuns(t *testing.T) {
	each(t, func(w *world) {
		const count = 900
		w.start(ranking.Settings{KeepRuns: true, Aggregation: ranking.Sum})
		scores := make([]Submission, count)
		for i := range scores {
			scores[i] = Submission{Board: w.name, PlayerID: "secret", Score: ranking.Whole(int64(i + 1))}
		}
		outcomes := w.SubmitAll(w.Context(), scores)
		// 400 is the last of a page.
		for _, score := range []int{1, 400, 401, count} {
			run := must(outcomes[score-1].Result.Run(w.Context()))
			w.judge(run, ranking.Void)
			w.requireRows(fmt.Sprint("1 secret ", count*(count+1)/2-score))
			w.judge(run, ranking.Counted)
			w.requireRows(fmt.Sprint("1 secret ", count*(count+1)/2))
		}
		require.Equal(w, 1, must(w.Erase(w.Context(), "secret")))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		w.requireTidy()
	})
}
