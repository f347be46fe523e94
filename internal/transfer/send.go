package transfer

import (
	"context"
	"fmt"
	"io"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
	"github.com/tiebreak/tiebreak/ranking"
)

const submitMutation = `mutation Import($inputs: [SubmitScoreInput!]!) {
  submitScores(inputs: $inputs) { submission { changed replayed } error { code message } }
}`

type result struct {
	Submission struct{ Changed, Replayed bool }
	Error      struct {
		Code    ranking.Code
		Message string
	}
}

// sender submits one batch at a time, since arrival decides ties.
type sender struct {
	client  *apiclient.Client
	stamper *stamper

	changed, unchanged, replayed int64
	refused                      problems
	// taken are the present batch's rows that were not refused.
	taken []input
	// overtaken counts rows without a time that were sent again after a later row had gone through.
	overtaken int64
	// redated is set once a row has turned out to have gone in earlier, with another time.
	redated bool
}

func send(ctx context.Context, client *apiclient.Client, target *board, rows *checkedRows, stderr io.Writer) error {
	s := sender{client: client, stamper: newStamper(target, rows, client.ServerTime(), stderr)}
	bar := progress.Start(stderr, "Importing", rows.count)
	err := rows.replay(func(batch []input) error {
		defer bar.Add(len(batch))
		return s.deliver(ctx, batch)
	})
	bar.Stop()

	done := s.changed + s.unchanged + s.replayed
	if err != nil {
		return fmt.Errorf("%w; stopped after %d of %s: run this again within a day, and nothing counts twice",
			interruptedOr(ctx, err), done, scorefile.Rows(rows.count))
	}
	_, _ = fmt.Fprintf(stderr, "Imported %s into %s.\n", scorefile.Rows(done), target.name)
	s.explain(stderr)
	if err := s.refused.report(stderr); err != nil {
		return fmt.Errorf("%w; the other rows were imported", err)
	}
	return nil
}

func (s *sender) deliver(ctx context.Context, batch []input) error {
	if err := setNames(ctx, s.client, batch); err != nil {
		return err
	}
	replayedBefore := s.replayed
	s.taken = s.taken[:0]
	if err := s.submitAll(ctx, batch); err != nil || s.replayed == replayedBefore {
		return err
	}
	// A replay sets no segments, and the file's may have been corrected.
	return setSegments(ctx, s.client, s.stamper.board.name, s.taken)
}

func (s *sender) submitAll(ctx context.Context, batch []input) error {
	for len(batch) > 0 {
		stamped, isProbe := s.stamper.stamp(batch)
		left := batch[:stamped]
		if err := s.client.Retry(ctx, func() (err error) {
			left, err = s.submit(ctx, left)
			return err
		}); err != nil {
			return err
		}
		if isProbe {
			s.stamper.settle(s.redated)
		}
		batch = batch[stamped:]
	}
	return nil
}

// submit returns the rows that have no answer yet, and why.
func (s *sender) submit(ctx context.Context, batch []input) (left []input, err error) {
	var data struct{ SubmitScores []result }
	if err := s.client.Do(ctx, submitMutation, map[string]any{"inputs": batch}, &data); err != nil {
		return batch, err
	}
	if len(data.SubmitScores) != len(batch) {
		return batch, fmt.Errorf("the server answered %d of %d scores: check --url", len(data.SubmitScores), len(batch))
	}
	var waiting int64
	for i, result := range data.SubmitScores {
		code := result.Error.Code
		if code == "" || code == ranking.IdempotencyConflict {
			s.taken = append(s.taken, batch[i])
		}
		switch {
		// The key names the row, so only a time that this command chose can differ.
		case result.Submission.Replayed, code == ranking.IdempotencyConflict:
			s.replayed++
			s.redated = s.redated || code == ranking.IdempotencyConflict
		case result.Submission.Changed:
			s.changed++
			s.overtaken, waiting = s.overtaken+waiting, 0
		case code == "":
			s.unchanged++
		case code == ranking.PlayerBanned, code == ranking.NoRunsLeft, code == ranking.ScoreOutOfRange, code == ranking.InvalidInput:
			s.refused.add(fmt.Errorf("player %q with score %s: %s", batch[i].PlayerID, batch[i].Score, result.Error.Message))
		default:
			left, err = append(left, batch[i]), apiclient.Refusal(code, result.Error.Message)
			if batch[i].AchievedAt == "" {
				waiting++
			}
		}
	}
	return left, err
}

func (s *sender) explain(stderr io.Writer) {
	for _, line := range []struct {
		rows int64
		text string
	}{
		{s.unchanged, "%s left the player's entry as it was.\n"},
		{s.replayed, "%s had been imported within the last day, and did not count again. To restore their entries, pass --replace.\n"},
		{s.overtaken, "Warning: the store failed for a moment, so %s may have arrived after later ones. For exact file order, reset the board and import again.\n"},
	} {
		if line.rows > 0 {
			_, _ = fmt.Fprintf(stderr, line.text, scorefile.Rows(line.rows))
		}
	}
	if target := s.stamper.board; target.isFollowed() && (s.overtaken > 0 || s.replayed > 0 && target.TotalCount == 0) {
		_, _ = fmt.Fprintln(stderr, "Warning: a board with followers remembers an import for a day, also through a reset. Change a row to make it a new one.")
	}
}
