package admin

import (
	"cmp"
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
		current, _, err := b.Current(ctx)
		if err != nil {
			return result, err
		}
		if current.Period == nil && !current.Rules.IsFollowed() {
			return act(b)
		}
		banning := a.banning(board + " " + playerID)
		job := banning.job()
		job.Start = func() (err error) {
			result, err = act(b)
			return err
		}
		err = a.jobs.Run(ctx, job)
		result.Changed, result.Snapshot.Version = result.Changed || banning.changed, max(result.Snapshot.Version, banning.version)
		return result, err
	})
}

// banning makes each period of a board, and then of each follower, agree with a player's ban or the lack of one.
// Its subject is "board player". Its position is the period that it goes on before, then a space and the follower, if any.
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

func (j *banning) step(ctx context.Context, position string) (string, error) {
	period, follower, _ := strings.Cut(position, " ")
	before, err := strconv.ParseInt(cmp.Or(period, endless), 10, 64)
	if err != nil {
		return "", records.Damaged(err)
	}
	next, err := boards.On(ctx, j.boards, cmp.Or(follower, j.board), func(b *boards.Board) (*int64, error) { return j.match(ctx, b, before) })
	switch {
	case err != nil && ranking.CodeOf(err) != ranking.NotFound:
		return "", err
	case err == nil && next != nil:
		return strings.TrimSpace(strconv.FormatInt(*next, 10) + " " + follower), nil
	}
	return j.followerAfter(ctx, follower)
}

var endless = strconv.FormatInt(boards.Endless, 10)

// followerAfter returns the position at which the next follower starts, or nothing after the last.
func (j *banning) followerAfter(ctx context.Context, done string) (string, error) {
	rules, err := j.boards.CurrentRules(ctx, j.board)
	if err != nil {
		return "", unlessGone(err)
	}
	for _, name := range rules.FollowerNames() {
		if name > done {
			return endless + " " + name, nil
		}
	}
	return "", nil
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
	if j.changed = j.changed || changed > 0; b.Name == j.board {
		j.version = max(j.version, version)
	}
	return next, err
}
