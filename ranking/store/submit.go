package store

import (
	"cmp"
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

const maxIdempotencyKeyBytes = 128

// Submission is one score for the current period of a board.
type Submission struct {
	Board    string
	PlayerID string
	Score    ranking.Score
	// Tiebreakers has one value for each of the board's.
	Tiebreakers []ranking.Score
	// Metadata is a JSON object of at most 4 KiB.
	Metadata json.RawMessage
	// AchievedAt is the store's clock by default. It must be in the current period, and at most a minute ahead.
	AchievedAt *time.Time
	// PeriodAt, if set, makes the score [ranking.Closed] unless the current period contains it.
	PeriodAt *time.Time
	// IdempotencyKey, if not empty, makes a repeat within 24 hours return the first result and change nothing.
	IdempotencyKey string
	// Segments are set with the score, as by [Store.SetSegments], unless it is refused or replayed.
	Segments []ranking.SegmentValue
	Allow    Guard
	// WithProfile is for a caller who will ask the result's entry for its [Entry.Player], as with [Table.WithProfiles].
	WithProfile bool
}

// Result is a player's standing straight after a write.
type Result struct {
	Entry *Entry
	// Table is the one that was written.
	Table *Table
	// PreviousRank is nil if the player had no entry.
	PreviousRank *int
	// Changed is false if the entry stayed as it was.
	Changed bool
	// Replayed is true if this repeats an idempotency key.
	Replayed bool
	Version  int64
	// Replaced is the entry that [Store.SetScore] found, without its rank and metadata.
	Replaced *Entry

	followers *[]*Result // a pointer keeps results comparable
	run       *boards.Run
}

// Outcome is the result of one of many submissions, or its error.
type Outcome struct {
	Result *Result
	Err    error
}

// Submit applies one score atomically, to every table of the board and of its followers.
func (s *Store) Submit(ctx context.Context, submission Submission) (*Result, error) {
	applied, err := s.apply(ctx, &submission, false)
	if err != nil {
		return nil, err
	}
	return s.resultOf(applied, submission.PlayerID, nil), nil
}

func (s *Store) apply(ctx context.Context, submission *Submission, isProposal bool) (applied *boards.Applied, err error) {
	score := new(boards.Score)
	if score.Submission, err = submission.validated(0); err != nil {
		return nil, err
	}
	score.IsProposal = isProposal
	s.boards.Submit(ctx, submission.Board, []*boards.Score{score}, func(_ int, a *boards.Applied, failure error) { applied, err = a, failure })
	return applied, err
}

// SubmitAll applies scores in list order on each board. Each succeeds or fails by itself.
func (s *Store) SubmitAll(ctx context.Context, submissions []Submission) []Outcome {
	outcomes, scores := make([]Outcome, len(submissions)), make([]boards.Score, len(submissions))
	byBoard := make(map[string][]*boards.Score)
	players := &roster{ids: make([]string, 0, len(submissions))}
	for i := range submissions {
		sub := &submissions[i]
		if scores[i].Submission, outcomes[i].Err = sub.validated(i); outcomes[i].Err == nil {
			byBoard[sub.Board], players.ids = append(byBoard[sub.Board], &scores[i]), append(players.ids, sub.PlayerID)
		}
	}
	report := func(i int, applied *boards.Applied, err error) {
		if outcomes[i].Err = err; err == nil {
			outcomes[i].Result = s.resultOf(applied, submissions[i].PlayerID, players)
		}
	}
	var others sync.WaitGroup
	for name, scores := range byBoard {
		if len(byBoard) == 1 {
			s.boards.Submit(ctx, name, scores, report)
		} else {
			others.Go(func() { s.boards.Submit(ctx, name, scores, report) })
		}
	}
	others.Wait()
	return outcomes
}

func (s *Submission) validated(index int) (boards.Submission, error) {
	metadata, err := validateEntry(s.PlayerID, s.AchievedAt, s.Metadata)
	return boards.Submission{
		PlayerID: s.PlayerID, Score: s.Score, Tiebreakers: s.Tiebreakers, Metadata: string(metadata),
		AchievedAt: s.AchievedAt, PeriodAt: s.PeriodAt, Segments: s.Segments, IdempotencyKey: s.IdempotencyKey, Allow: s.Allow,
		WantsProfile: s.WithProfile, Index: index,
	}, cmp.Or(err, ranking.ValidateText("idempotencyKey", s.IdempotencyKey, maxIdempotencyKeyBytes))
}

// validateEntry checks what does not depend on the board, and returns the metadata compacted.
func validateEntry(playerID string, achievedAt *time.Time, metadata []byte) ([]byte, error) {
	metadata, err := ranking.CompactMetadata(metadata)
	if err == nil && achievedAt != nil {
		err = ranking.ValidateAchievedAt(*achievedAt)
	}
	return metadata, cmp.Or(ranking.ValidatePlayerID("playerId", playerID), err)
}

func (s *Store) resultOf(applied *boards.Applied, playerID string, players *roster) *Result {
	move := &applied.Move
	result := &Result{
		Entry: s.entryAfter(move, applied.Snapshot.Table, playerID, applied.Note), Table: s.tableOf(applied.Snapshot),
		Changed: move.Kind == records.Moved, Replayed: applied.Replayed, Version: move.Version, run: applied.Run,
	}
	result.Entry.roster, result.Entry.profile = players, applied.Profile
	switch {
	case !result.Changed:
		result.PreviousRank = new(move.Rank)
	case move.OldRank > 0:
		result.PreviousRank = new(move.OldRank)
	}
	if len(applied.Followers) > 0 {
		followers := make([]*Result, len(applied.Followers))
		for i := range followers {
			followers[i] = s.resultOf(&applied.Followers[i], playerID, players)
		}
		result.followers = &followers
	}
	return result
}
