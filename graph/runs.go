package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (m mutations) ProposeScore(ctx context.Context, input generated.SubmitScoreInput) (*store.Run, error) {
	submission, err := submissionOf(ctx, auth.CallerFrom(ctx), &input, proposing)
	if err != nil {
		return nil, err
	}
	return m.Store.Propose(ctx, submission)
}

func (m mutations) JudgeRun(ctx context.Context, board, runID string, status ranking.RunStatus, reason *string) (*store.Run, error) {
	before := beforehand(ctx, func(ctx context.Context) (*store.Run, error) { return m.Store.RunByID(ctx, runID, nil) })
	run, err := m.Store.Judge(ctx, store.Judgement{Board: board, RunID: runID, Status: status, Reason: reason})
	details := []any{onBoard(board), "status", status}
	if err == nil {
		details = append(details, "runId", run.ID, onPlayer(run.PlayerID), "score", run.Score.String(), changed(valuesOfRun(before), valuesOfRun(run)))
	}
	m.audit(ctx, err, details...)
	return run, err
}

func (leaderboardFields) Runs(
	ctx context.Context, table *store.Table, playerID *string, status *ranking.RunStatus, first *int, after *string,
) (*store.RunPage, error) {
	caller, query := auth.CallerFrom(ctx), store.RunQuery{PlayerID: playerID, Status: status, First: orDefault(first, 20), After: after}
	if playerID != nil {
		query.IsPublic = !actsFor(caller, table.Settings.Name, *playerID)
	} else if err := keyHolders.admitOn(table.Settings.Name, "runs without playerId", caller); err != nil {
		return nil, err
	}
	return table.Runs(ctx, query)
}

func (leaderboardFields) RunsLeft(ctx context.Context, table *store.Table, playerID string) (*int, error) {
	if err := needToActFor("runsLeft", auth.CallerFrom(ctx), table.Settings.Name, playerID); err != nil {
		return nil, err
	}
	return table.RunsLeft(ctx, playerID)
}

type (
	runFields     struct{}
	runPageFields struct{}
	runEdgeFields struct{}
)

func (runFields) Reason(ctx context.Context, run *store.Run) (*string, error) {
	if !actsFor(auth.CallerFrom(ctx), run.Board, run.PlayerID) {
		return nil, nil
	}
	return run.Reason, nil
}

func (runPageFields) PageInfo(_ context.Context, page *store.RunPage) (*generated.PageInfo, error) {
	return pageInfo(page.Runs, func(run *store.Run) string { return run.ID }, page.HasPrevious, page.HasNext), nil
}

func (runEdgeFields) Node(_ context.Context, run *store.Run) (*store.Run, error) { return run, nil }
