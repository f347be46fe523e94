package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// These are the rules that depend on a board's settings, or on whose player the caller is.

// reachOf returns the narrowest visibility that role may read.
func reachOf(role auth.Role) ranking.Visibility {
	switch {
	case role.IsKey():
		return ranking.Private
	case role == auth.Player:
		return ranking.Players
	default:
		return ranking.Public
	}
}

func readsEveryBoard(caller auth.Caller) bool { return caller.RoleOnAll().IsKey() }

// readableBy returns the guard that makes the boards which caller may not read look absent.
func readableBy(caller auth.Caller) store.Guard {
	if readsEveryBoard(caller) {
		return nil
	}
	return func(board *ranking.Settings) error {
		if !board.Visibility.AtLeast(reachOf(caller.RoleOn(board.Name))) {
			return store.NoSuchBoard(board.Name)
		}
		return nil
	}
}

// intake is a way to send a score, with the setting that opens it to players.
type intake struct {
	what, setting string
	isOpen        func(*ranking.Settings) bool
}

var (
	submitting = intake{"scores", "playersCanSubmit", func(s *ranking.Settings) bool { return s.PlayersCanSubmit }}
	proposing  = intake{"proposals", "playersCanPropose", func(s *ranking.Settings) bool { return s.PlayersCanPropose }}
)

// writableBy returns the guard for one score from caller.
func writableBy(ctx context.Context, caller auth.Caller, input *generated.SubmitScoreInput, way intake) store.Guard {
	if caller.Role.IsKey() {
		return nil
	}
	settable, hasTime := settableBy(ctx, caller, input.PlayerID, input.Segments), input.AchievedAt != nil
	return func(board *ranking.Settings) error {
		switch err := readableBy(caller).Check(board); {
		case err != nil || board.Source != nil: // the store says why nobody can write to a follower
			return err
		case !way.isOpen(board):
			return ranking.Errorf(ranking.Forbidden, "leaderboard: %q takes %s only with a key, as %s is off", board.Name, way.what, way.setting)
		case hasTime:
			return ranking.Errorf(ranking.Forbidden, "achievedAt: needs %s", servers.credential)
		default:
			return settable(board)
		}
	}
}

// settableBy returns the guard for caller giving a player those values.
func settableBy(ctx context.Context, caller auth.Caller, playerID string, values []ranking.SegmentValue) store.Guard {
	if caller.Role.IsKey() {
		return nil
	}
	writes := document.CostOf(graphql.GetOperationContext(ctx)).Scores
	return func(board *ranking.Settings) error {
		if err := readableBy(caller).Check(board); err != nil || board.Source != nil {
			return err
		}
		if len(board.Segments) > 0 && writes > maxSegmentedWrites {
			return ranking.Errorf(ranking.LimitExceeded,
				"the operation has %d writes, and without a key the limit on a leaderboard with segments is %d", writes, maxSegmentedWrites)
		}
		for _, value := range values {
			if segment, err := board.Segment(value.Name); err == nil && !segment.PlayersCanSet {
				return ranking.Errorf(ranking.Forbidden, "segments: %q is set only with a key, as playersCanSet is off", segment.Name)
			}
		}
		return needOwnID(caller, playerID)
	}
}

func isPlayer(caller auth.Caller, playerID string) bool {
	return caller.Role == auth.Player && caller.PlayerID == playerID
}

// actsFor reports whether the caller has a key for the board, or is that player.
func actsFor(caller auth.Caller, board, playerID string) bool {
	return caller.RoleOn(board).IsKey() || isPlayer(caller, playerID)
}

func needToActFor(field string, caller auth.Caller, board, playerID string) error {
	if caller.Role == auth.Player && !isPlayer(caller, playerID) {
		return ranking.Errorf(ranking.Forbidden, "%s: a player's token reads this only for its own player, %q", field, caller.PlayerID)
	}
	return signedIn.admitOn(board, field, caller)
}

func needOwnID(caller auth.Caller, playerID string) error {
	if !caller.Role.IsKey() && !isPlayer(caller, playerID) {
		return ranking.Errorf(ranking.Forbidden, "playerId: a player's token writes only for its own player, %q", caller.PlayerID)
	}
	return nil
}
