package admin

import (
	"context"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Ban bans the player, and hides their entries: in the current period first, then in every other.
func (a *Admin) Ban(ctx context.Context, board, playerID string, reason *string) (boards.Moderated, error) {
	return a.moderate(ctx, board, playerID, func(b *boards.Board) (boards.Moderated, error) { return b.Ban(ctx, playerID, reason) })
}

// Unban undoes [Admin.Ban], in the same order.
func (a *Admin) Unban(ctx context.Context, board, playerID string) (boards.Moderated, error) {
	return a.moderate(ctx, board, playerID, func(b *boards.Board) (boards.Moderated, error) { return b.Unban(ctx, playerID) })
}

func (a *Admin) moderate(ctx context.Context, board, playerID string, act func(*boards.Board) (boards.Moderated, error)) (boards.Moderated, error) {
	return boards.On(ctx, a.boards, board, func(b *boards.Board) (result boards.Moderated, _ error) {
		if b.Rules().Settings.Schedule == nil {
			return act(b)
		}
		banning := a.banning(board + " " + playerID)
		job := banning.job()
		job.Start = func() (err error) {
			result, err = act(b)
			return err
		}
		err := a.jobs.Run(ctx, job)
		result.Changed, result.Snapshot.Version = result.Changed || banning.changed, max(result.Snapshot.Version, banning.version)
		return result, err
	})
}

// banning makes each period of a board follow a player's ban, or the lack of one.
// Its subject is "board player", and its position the period that it goes on before.
type banning struct {
	boards          *boards.Registry
	board, playerID string

	// What this process has done.
	changed bool
	version int64
}

func (a *Admin) banning(subject string) *banning {
	board, playerID, _ := strings.Cut(subject, " ")
	return &banning{boards: a.boards, board: board, playerID: playerID}
}

func (j *banning) job() jobs.Job {
	return jobs.Job{Kind: banKind, Subject: j.board + " " + j.playerID, Step: j.step}
}

func (j *banning) step(ctx context.Context, position string) (_ string, err error) {
	before := int64(boards.Endless)
	if position != "" {
		if before, err = strconv.ParseInt(position, 10, 64); err != nil {
			return "", records.Damaged(err)
		}
	}
	next, err := boards.On(ctx, j.boards, j.board, func(b *boards.Board) (*int64, error) { return j.match(ctx, b, before) })
	switch {
	case ranking.CodeOf(err) == ranking.NotFound:
		return "", nil
	case err != nil || next == nil:
		return "", err
	}
	return strconv.FormatInt(*next, 10), nil
}

// match writes only to the periods that disagree with the ban. Whoever changes the ban meanwhile makes a pass of their own.
func (j *banning) match(ctx context.Context, b *boards.Board, before int64) (next *int64, _ error) {
	isBanned, err := b.IsBanned(ctx, j.playerID)
	if err != nil {
		return nil, err
	}
	tables, next, err := b.PeriodsWith(ctx, j.playerID, before, func(id keys.TableID) []keys.Key {
		if isBanned {
			return []keys.Key{b.Keys.Table(id).Keys}
		}
		return []keys.Key{b.Keys.Table(id).Hidden}
	})
	if err != nil {
		return nil, err
	}
	changed, version, err := b.MatchBan(ctx, tables, j.playerID)
	j.changed, j.version = j.changed || changed > 0, max(j.version, version)
	return next, err
}
