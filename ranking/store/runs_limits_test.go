package store

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// proposeToTheLimit makes that many proposals, sees that one more is refused, and returns the last.
func (w *world) proposeToTheLimit(player string, count int) (last *Run) {
	w.Helper()
	for range count {
		last = must(w.propose(player, 1))
	}
	require.Equal(w, ranking.LimitExceeded, codeOf(w.propose(player, 1)))
	return last
}

func keeping(periods int) *ranking.Schedule {
	return &ranking.Schedule{Unit: ranking.Day, Keep: &periods}
}

func TestAPlayerHasAHundredProposalsThatCouldCount(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true, MaxRuns: new(1000)})
		f := w.follow("f", ranking.Settings{})
		last := w.proposeToTheLimit("ant", 100)
		require.Equal(w, new(900), must(w.table().RunsLeft(w.Context(), "ant")), "a refusal is no run")
		require.NoError(w, errOf(w.propose("bee", 1)))
		w.submit("ant", 1)

		w.judge(last, ranking.Void)
		w.proposeToTheLimit("ant", 1)
		must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "ant"}))
		w.proposeToTheLimit("ant", 0) // they could still count on the follower
		must(w.Reset(w.Context(), f.name))
		require.NoError(w, errOf(w.propose("ant", 1)))
	})
}

func TestProposalsStopWaitingWhenTheirPeriodIsFinalOrExpired(t *testing.T) {
	each(t, func(w *world) {
		for name, end := range map[string]func(){
			"by hand":      func() { must(w.Finalize(w.Context(), w.name, &monday)) },
			"by the clock": func() { must(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.FinalAfter = new(0) })) },
			"expired":      func() { w.travel(monday.Add(2 * day)) },
		} {
			w.start(ranking.Settings{KeepRuns: true, Schedule: keeping(1)})
			w.travel(monday)
			w.proposeToTheLimit("ant", 100)
			w.travel(monday.Add(day))
			w.proposeToTheLimit("ant", 0)
			end()
			require.NoError(w, errOf(w.propose("ant", 1)), name)
		}
	})
}

func TestAKeyServesEitherAScoreOrAProposal(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{KeepRuns: true, MaxRuns: new(2)})
		score := Submission{Board: w.name, PlayerID: "ant", Score: ranking.Whole(5), IdempotencyKey: "score"}
		proposal := Submission{Board: w.name, PlayerID: "ant", Score: ranking.Whole(7), IdempotencyKey: "proposal"}
		counted, pending := must(must(w.Submit(ctx, score)).Run(ctx)), must(w.Propose(ctx, proposal))
		require.Equal(w, ranking.IdempotencyConflict, codeOf(w.Propose(ctx, score)))
		require.Equal(w, ranking.IdempotencyConflict, codeOf(w.Submit(ctx, proposal)))
		w.requireRows("1 ant 5")

		// A repeat needs no run left, and shows what has become of the first.
		require.Equal(w, ranking.NoRunsLeft, codeOf(w.propose("ant", 9)))
		w.judge(counted, ranking.Void)
		w.judge(pending, ranking.Counted)
		scoreAgain, proposalAgain := must(must(w.Submit(ctx, score)).Run(ctx)), must(w.Propose(ctx, proposal))
		require.Equal(w, []any{counted.ID, ranking.Void}, []any{scoreAgain.ID, scoreAgain.Status})
		require.Equal(w, []any{pending.ID, ranking.Counted}, []any{proposalAgain.ID, proposalAgain.Status})
		require.Equal(w, []string{"ant 7 COUNTED", "ant 5 VOID"}, w.runLines(RunQuery{}))
	})
}

func TestASumOutOfRangeOnAFollowerRefusesAJudgementWhole(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{KeepRuns: true, Order: ranking.Asc})
		w.follow("sum", ranking.Settings{Aggregation: ranking.Sum})
		negative, proposal := w.run("ant", -5), must(w.propose("ant", 9))
		w.run("ant", math.MaxInt64)
		w.run("ant", 1)
		before := withoutReplies(w.contents())
		for run, status := range map[*Run]ranking.RunStatus{negative: ranking.Void, proposal: ranking.Counted} {
			j := Judgement{Board: w.name, RunID: run.ID, Status: status, Reason: new("looked at")}
			require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.Judge(w.Context(), j)))
			require.Equal(w, before, withoutReplies(w.contents()))
		}
	})
}

func TestALongJudgementTakesInWhatComesBetweenItsCalls(t *testing.T) {
	// A page has 400 runs. Each of these has a score of 1, and the first is voided.
	const count = 410
	each(t, func(w *world) {
		ctx, other := w.Context(), w.otherServer()
		// Meddling uses up its call's time. So the erasure comes while there is one board to visit, and finds its scripts linked.
		w.start(ranking.Settings{KeepRuns: true})
		w.submit("ant", 1)
		must(w.Erase(ctx, "ant"))
		must(w.Delete(ctx, w.name))
		var runs []*Run
		for _, c := range []struct {
			name   string
			meddle func()
			want   []string
			code   ranking.Code
		}{
			{name: "an erasure", meddle: func() { must(other.Erase(ctx, "ant")) }, code: ranking.NotFound},
			{name: "a score", meddle: func() { other.submit("ant", 1000) }, want: []string{"1 ant 1409"}},
			{name: "a judgement on the page that was read", meddle: func() { other.judge(runs[1], ranking.Void) }, want: []string{"1 ant 408"}},
			{name: "the same judgement", meddle: func() { other.judge(runs[0], ranking.Void) }, want: []string{"1 ant 409"}},
			{name: "a fresh start", want: []string{"1 ant 27"}, meddle: func() {
				must(other.SetScore(ctx, Correction{Board: w.name, PlayerID: "ant", Score: ranking.Whole(20)}))
				other.submit("ant", 7)
			}},
			{name: "a reset", meddle: func() { must(other.Reset(ctx, w.name)) }},
		} {
			w.start(ranking.Settings{KeepRuns: true, Aggregation: ranking.Sum})
			other.name, runs = w.name, nil
			scores := make([]Submission, count)
			for i := range scores {
				scores[i] = Submission{Board: w.name, PlayerID: "ant", Score: ranking.Whole(1)}
			}
			for _, outcome := range w.SubmitAll(ctx, scores) {
				runs = append(runs, must(outcome.Result.Run(ctx)))
			}
			endOfPage, _ := boards.ParseRunID(runs[399].ID, w.name)
			hasMeddled := false
			_, err := w.Judge(w.meddling(string(endOfPage), func() {
				c.meddle()
				hasMeddled = true
			}), Judgement{Board: w.name, RunID: runs[0].ID, Status: ranking.Void})
			require.Equal(w, []any{true, c.code, c.want}, []any{hasMeddled, ranking.CodeOf(err), w.rowsOf(w.table())}, c.name)
		}
	})
}

func TestRunsStayUntilNoKeptTableNeedsThem(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{KeepRuns: true, Schedule: keeping(0)})
		weekly := w.follow("weekly", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Week, Keep: new(0)}})
		w.travel(monday)
		w.run("early", 5)
		best := must(must(w.try(Submission{PlayerID: "early", Score: ranking.Whole(9), Metadata: []byte(`{"early":1}`)})).Run(ctx))
		must(w.propose("early", 7))

		w.travel(monday.Add(6 * day))
		w.submit("late", 1)
		w.judge(best, ranking.Void)
		weekly.requireRows("1 early 5", "2 late 1")
		w.requireRows("1 late 1")
		w.requireTidy()

		w.travel(monday.Add(7 * day))
		require.Equal(w, ranking.NotFound, codeOf(w.Judge(ctx, Judgement{Board: w.name, RunID: best.ID, Status: ranking.Counted})))
		w.submit("late", 2)
		require.Equal(w, []string{"late 2 COUNTED"}, w.runLines(RunQuery{}))
		contents := w.contents()
		for _, board := range []*world{w, weekly} {
			delete(contents, string(board.board().Keys.History()))
		}
		require.NotContains(w, fmt.Sprint(contents), "early")
		w.requireTidy()
	})
}

func TestOnlyASourceThatKeepsRunsHasAny(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{})
		require.Nil(w, w.run("ant", 1))
		require.Equal(w, ranking.InvalidInput, codeOf(w.propose("ant", 1)))
		must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.KeepRuns = true }))
		require.ErrorContains(w, errOf(w.Update(ctx, w.name, func(s *ranking.Settings) { s.KeepRuns = false })), "keepRuns: ")

		f, run := w.follow("f", ranking.Settings{}), w.run("ant", 2)
		for call, err := range []error{
			errOf(f.table().Runs(ctx, RunQuery{First: 1})), errOf(f.propose("ant", 1)),
			errOf(w.Judge(ctx, Judgement{Board: f.name, RunID: run.ID, Status: ranking.Void})),
			errOf(w.Update(ctx, f.name, func(s *ranking.Settings) { s.KeepRuns = true })),
			errOf(w.Judge(ctx, Judgement{Board: w.name, RunID: run.ID, Status: ranking.Pending})),
			errOf(w.table().Runs(ctx, RunQuery{First: 1, IsPublic: true})),
			errOf(w.table().Runs(ctx, RunQuery{First: 1, After: new("no cursor")})),
		} {
			require.Equal(w, ranking.InvalidInput, ranking.CodeOf(err), fmt.Sprint("call ", call))
		}
		w.judge(run, ranking.Void)
		w.requireRows("1 ant 1")
		f.requireRows()

		w.start(ranking.Settings{KeepRuns: true})
		require.Equal(w, ranking.NotFound, codeOf(w.Judge(ctx, Judgement{Board: w.name, RunID: run.ID, Status: ranking.Void})), "another board's")
	})
}
