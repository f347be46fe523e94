package transfer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

var (
	setScoreField    = mutation{"Replace", "setScore", []argument{{"input", "SetScoreInput!"}}, "changed"}
	removeEntryField = mutation{"Remove", "removeEntry", []argument{
		{"leaderboard", "String!"}, {"playerId", "ID!"}, {"periodAt", "Time"}, {"ifAchievedAt", "Time"},
	}, "changed"}
)

const recheckQuery = `query Recheck($name: String!, $at: Time, $playerIds: [ID!]!) {
  leaderboard(name: $name, at: $at) { among(playerIds: $playerIds) { nodes { playerId score tiebreakers achievedAt metadata } } }
}`

// standing is an entry as it was before the input was read.
type standing struct {
	PlayerID   string
	AchievedAt time.Time
	Values     string
}

func standingOf(e entry) standing {
	return standing{e.PlayerID, *e.AchievedAt, fmt.Sprintf("%s %s %s", e.Score, e.Tiebreakers, e.Metadata)}
}

// replacer makes a board's current period hold the input's rows and no others.
type replacer struct {
	client *apiclient.Client
	board  *board
	before *spool[standing]
	// listed has the input's players.
	listed *roster
	stderr io.Writer

	removed, spared int64
}

// remember notes the entries that may be removed. Any that come or change later are not.
func (r *replacer) remember(ctx context.Context) error {
	_, err := pager{client: r.client, board: r.board, stderr: r.stderr}.walk(ctx, "Reading", func(entries []entry) error {
		for _, e := range entries {
			if err := r.before.add(standingOf(e)); err != nil {
				return err
			}
		}
		return nil
	})
	return errors.Join(err, r.before.flush())
}

func (r *replacer) unlisted(batch []standing) []standing {
	return slices.DeleteFunc(batch, func(s standing) bool {
		isListed, _ := r.listed.find(s.PlayerID)
		return isListed
	})
}

func (r *replacer) preview() error {
	var count int
	err := r.before.replay(func(batch []standing) error {
		count += len(r.unlisted(batch))
		return nil
	})
	_, _ = fmt.Fprintf(r.stderr, "It would remove %s that the input does not list.\n", entryCount(int64(count)))
	return err
}

func (r *replacer) run(ctx context.Context, rows *checkedRows) error {
	bar := progress.Start(r.stderr, "Replacing", rows.count+r.before.count)
	err := rows.replay(func(batch []input) error {
		defer bar.Add(len(batch))
		return r.write(ctx, batch)
	})
	if err == nil {
		err = r.before.replay(func(batch []standing) error {
			defer bar.Add(len(batch))
			return r.remove(ctx, r.unlisted(batch))
		})
	}
	bar.Stop()
	if err != nil {
		return fmt.Errorf("%w; %s is partly replaced: run this again", interruptedOr(ctx, err), r.board.name)
	}
	_, _ = fmt.Fprintf(r.stderr, "Imported %s into %s, and removed %s.\n", scorefile.Rows(rows.count), r.board.name, entryCount(r.removed))
	if r.spared > 0 {
		_, _ = fmt.Fprintf(r.stderr, "Did not remove %s that had changed meanwhile.\n", entryCount(r.spared))
	}
	return nil
}

func (r *replacer) write(ctx context.Context, batch []input) error {
	calls := make([][]any, len(batch))
	for i, in := range batch {
		in.Leaderboard, in.PeriodAt, in.Segments = r.board.name, r.board.periodStart(), nil
		if in.ClearsMetadata {
			in.Metadata = json.RawMessage("null")
		}
		calls[i] = []any{in}
	}
	err := setNames(ctx, r.client, batch)
	if err == nil {
		err = setSegments(ctx, r.client, r.board.name, batch)
	}
	if err == nil {
		_, err = setScoreField.callEach(ctx, r.client, calls)
	}
	return err
}

// remove looks at the entries again, since a correction can change one and keep the time that guards its removal.
func (r *replacer) remove(ctx context.Context, batch []standing) error {
	if len(batch) == 0 {
		return nil
	}
	before, playerIDs := map[string]standing{}, make([]string, len(batch))
	for i, s := range batch {
		before[s.PlayerID], playerIDs[i] = s, s.PlayerID
	}
	var data struct {
		Leaderboard struct{ Among struct{ Nodes []entry } }
	}
	if err := r.client.Query(ctx, recheckQuery, map[string]any{"name": r.board.name, "at": r.board.periodStart(), "playerIds": playerIDs}, &data); err != nil {
		return err
	}
	var calls [][]any
	for _, e := range data.Leaderboard.Among.Nodes {
		if was := before[e.PlayerID]; was.Values == standingOf(e).Values && was.AchievedAt.Equal(*e.AchievedAt) {
			calls = append(calls, []any{r.board.name, e.PlayerID, r.board.periodStart(), was.AchievedAt})
		}
	}
	removed, err := removeEntryField.callEach(ctx, r.client, calls)
	r.removed, r.spared = r.removed+removed, r.spared+int64(len(data.Leaderboard.Among.Nodes))-removed
	return err
}

func entryCount(n int64) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}
