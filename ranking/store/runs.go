package store

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Run is one score as it was sent, on a board that has KeepRuns.
type Run struct {
	// ID is opaque, and also the run's cursor for [RunQuery].
	ID          string
	Board       string
	PlayerID    string
	Score       ranking.Score
	Tiebreakers []ranking.Score
	AchievedAt  time.Time
	Metadata    json.RawMessage
	Status      ranking.RunStatus
	// Reason is that of the last [Judgement].
	Reason *string

	// alone is the entry that this run would make by itself.
	alone  *Entry
	stored *boards.Run
}

func (s *Store) runOf(run *boards.Run, r *boards.Rules, players *roster) *Run {
	e := s.entry(r.Current, run.Key, run.PlayerID, records.Note{Metadata: run.Metadata})
	e.roster = players
	return &Run{
		ID: run.ID.On(r.Board.Name), Board: r.Board.Name, PlayerID: e.PlayerID, Score: e.Score, Tiebreakers: e.Tiebreakers,
		AchievedAt: e.AchievedAt, Metadata: e.Metadata, Status: run.Status, Reason: run.Reason, alone: &e, stored: run,
	}
}

// ScoreText returns the score with exactly the board's decimals.
func (r *Run) ScoreText() string { return r.alone.ScoreText() }

// Player returns the run's profile. The first call on a page reads all of the page's profiles at once.
func (r *Run) Player(ctx context.Context) (*Player, error) { return r.alone.Player(ctx) }

// IsPublic reports whether a [RunQuery] that IsPublic would now give the run.
func (r *Run) IsPublic(ctx context.Context) (bool, error) {
	return r.alone.table.Rules.Board.IsPublic(ctx, r.stored)
}

// Run returns the score's run, or nil if the board keeps none. That of a replay is read, and so has its present status.
func (r *Result) Run(ctx context.Context) (*Run, error) {
	if r.run == nil {
		return nil, nil
	}
	return r.Table.store.presentRun(ctx, r.run, r.Table.table.Rules, r.Replayed, r.Entry.roster)
}

func (s *Store) presentRun(ctx context.Context, run *boards.Run, r *boards.Rules, isReplay bool, players *roster) (*Run, error) {
	if isReplay {
		stored, err := r.Board.Run(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		run = cmp.Or(stored, run) // it may have expired
	}
	return s.runOf(run, r, players), nil
}

// Propose checks a score as [Store.Submit] does and sets its segments, but keeps it as a [ranking.Pending] run that changes no entry.
// A player's 101st that could still count is [ranking.LimitExceeded].
func (s *Store) Propose(ctx context.Context, submission Submission) (*Run, error) {
	applied, err := s.apply(ctx, &submission, true)
	if err != nil {
		return nil, err
	}
	run, err := s.presentRun(ctx, applied.Run, applied.Snapshot.Rules, applied.Replayed, nil)
	return run, link.Unfinished(err)
}

// Judgement counts or voids one run.
type Judgement struct {
	Board, RunID string
	// Status is [ranking.Counted] or [ranking.Void].
	Status ranking.RunStatus
	Reason *string
}

// Judge sets a run's status. On each board and period that took the run, and is kept and not final, the player's entry becomes
// in the same step what their counted runs there give, in order of arrival and with their own times. [Store.SetScore],
// [Store.Remove] and [Store.Reset] are a fresh start: earlier runs no longer act there.
func (s *Store) Judge(ctx context.Context, j Judgement) (*Run, error) {
	if j.Status != ranking.Counted && j.Status != ranking.Void {
		return nil, ranking.Errorf(ranking.InvalidInput, "status: must be COUNTED or VOID")
	}
	if err := checkReason(j.Reason); err != nil {
		return nil, err
	}
	return boards.On(ctx, s.boards, j.Board, func(b *boards.Board) (*Run, error) {
		run, r, err := b.Judge(ctx, j.RunID, j.Status, j.Reason)
		if err != nil {
			return nil, err
		}
		return s.runOf(run, r, nil), nil
	})
}

// RunQuery picks a page of a period's runs.
type RunQuery struct {
	// PlayerID and Status are nil for all.
	PlayerID *string
	Status   *ranking.RunStatus
	// First is from 0 to 1,000, and After the ID of the last run seen.
	First int
	After *string
	// IsPublic keeps what others may see of one player's runs: the counted ones since the entry's
	// last fresh start, and none while the player is banned.
	IsPublic bool
}

// RunPage is runs of one period, the last to arrive first.
type RunPage struct {
	Runs                 []*Run
	HasNext, HasPrevious bool
}

// Runs returns runs of the table's period. Without KeepRuns, and so on a follower, it is [ranking.InvalidInput].
func (t *Table) Runs(ctx context.Context, q RunQuery) (*RunPage, error) {
	if err := q.check(); err != nil {
		return nil, err
	}
	found, err := t.table.Runs(ctx, boards.RunQuery{PlayerID: q.PlayerID, Status: q.Status, After: q.After, Count: q.First + 1, IsPublic: q.IsPublic})
	if err != nil {
		return nil, err
	}
	page, players := &RunPage{HasNext: len(found) > q.First, HasPrevious: q.After != nil}, &roster{}
	for i := range min(len(found), q.First) {
		page.Runs, players.ids = append(page.Runs, t.store.runOf(&found[i], t.table.Rules, players)), append(players.ids, found[i].PlayerID)
	}
	return page, nil
}

func (q *RunQuery) check() error {
	switch {
	case q.Status != nil && !slices.Contains([]ranking.RunStatus{ranking.Counted, ranking.Pending, ranking.Void}, *q.Status):
		return ranking.Errorf(ranking.InvalidInput, "status: %.40q is not COUNTED, PENDING or VOID", *q.Status)
	case q.PlayerID != nil:
		return cmp.Or(ranking.ValidatePlayerID("playerId", *q.PlayerID), checkCount("first", q.First, 0))
	case q.IsPublic:
		return ranking.Errorf(ranking.InvalidInput, "playerId: is needed for a public list of runs")
	}
	return checkCount("first", q.First, 0)
}

// RunsLeft returns how many more runs the player may make in the table's period, or nil without MaxRuns.
func (t *Table) RunsLeft(ctx context.Context, playerID string) (*int, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil || t.Settings.MaxRuns == nil {
		return nil, err
	}
	tries, err := t.table.Tries(ctx, playerID)
	if err != nil {
		return nil, err
	}
	return new(max(*t.Settings.MaxRuns-tries, 0)), nil
}
