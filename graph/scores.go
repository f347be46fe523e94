package graph

import (
	"context"
	"encoding/json"
	"log/slog"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type mutations struct{ *resolver }

func (m mutations) SubmitScore(ctx context.Context, input generated.SubmitScoreInput) (*store.Result, error) {
	submission, err := submissionOf(ctx, auth.CallerFrom(ctx), &input, submitting)
	if err != nil {
		return nil, err
	}
	submission.WithProfile = m.wantsProfiles(ctx)
	return m.Store.Submit(ctx, submission)
}

func (m mutations) SubmitScores(ctx context.Context, inputs []*generated.SubmitScoreInput) ([]*generated.SubmissionResult, error) {
	caller := auth.CallerFrom(ctx)
	results := make([]*generated.SubmissionResult, len(inputs))
	submissions := make([]store.Submission, 0, len(inputs))
	positions := make([]int, 0, len(inputs))
	for i, input := range inputs {
		if submission, err := submissionOf(ctx, caller, input, submitting); err != nil {
			results[i] = m.resultOf(ctx, store.Outcome{Err: err})
		} else {
			submissions, positions = append(submissions, submission), append(positions, i)
		}
	}
	for i, outcome := range m.Store.SubmitAll(ctx, submissions) {
		results[positions[i]] = m.resultOf(ctx, outcome)
	}
	return results, nil
}

func (m mutations) resultOf(ctx context.Context, outcome store.Outcome) *generated.SubmissionResult {
	if outcome.Err != nil {
		return &generated.SubmissionResult{Error: m.public(ctx, outcome.Err)}
	}
	return &generated.SubmissionResult{Submission: outcome.Result}
}

func submissionOf(ctx context.Context, caller auth.Caller, input *generated.SubmitScoreInput, way intake) (store.Submission, error) {
	if err := needPrefix("leaderboard", caller, input.Leaderboard); err != nil {
		return store.Submission{}, err
	}
	// To the store it would mean no key, and a retry that the caller takes to be safe would not be.
	if input.IdempotencyKey != nil && *input.IdempotencyKey == "" {
		return store.Submission{}, ranking.Errorf(ranking.InvalidInput, "idempotencyKey: is empty; leave it out to send none")
	}
	return store.Submission{
		Board:          input.Leaderboard,
		PlayerID:       input.PlayerID,
		Score:          input.Score,
		Tiebreakers:    input.Tiebreakers,
		Metadata:       input.Metadata,
		AchievedAt:     input.AchievedAt,
		PeriodAt:       input.PeriodAt,
		IdempotencyKey: orDefault(input.IdempotencyKey, ""),
		Segments:       input.Segments,
		Allow:          writableBy(ctx, caller, input, way),
	}, nil
}

func (m mutations) SetScore(ctx context.Context, input generated.SetScoreInput) (*store.Result, error) {
	metadata, isSet := input.Metadata.ValueOK()
	if isSet && metadata == nil {
		metadata = json.RawMessage("null")
	}
	result, err := m.Store.SetScore(ctx, store.Correction{
		Board:        input.Leaderboard,
		PlayerID:     input.PlayerID,
		Score:        input.Score,
		Tiebreakers:  input.Tiebreakers,
		Metadata:     metadata,
		AchievedAt:   input.AchievedAt,
		PeriodAt:     input.PeriodAt,
		IfAchievedAt: input.IfAchievedAt,
	})
	var values slog.Attr
	if err == nil {
		values = changed(valuesOfEntry(result.Replaced), valuesOfEntry(result.Entry))
	}
	m.audit(ctx, err, onBoard(input.Leaderboard), onPlayer(input.PlayerID), "score", input.Score.String(), inPeriod(input.PeriodAt), values)
	return result, err
}
