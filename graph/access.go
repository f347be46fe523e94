package graph

import (
	"context"
	"encoding/json"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// leastRole is the least role that may use each root field. A field that is not here is refused to
// everyone. Beyond it, each board's visibility applies, and players write only for themselves.
var leastRole = map[string]map[string]auth.Role{
	"Query": {
		"__schema":     auth.Anonymous,
		"__type":       auth.Anonymous,
		"__typename":   auth.Anonymous,
		"leaderboard":  auth.Anonymous,
		"leaderboards": auth.Anonymous,
		"player":       auth.Player,
	},
	"Mutation": {
		"__typename":        auth.Anonymous,
		"submitScore":       auth.Player,
		"submitScores":      auth.Player,
		"proposeScore":      auth.Player,
		"setSegments":       auth.Player,
		"setDivision":       auth.Server,
		"claimReward":       auth.Server,
		"updatePlayer":      auth.Server,
		"updatePlayers":     auth.Server,
		"createLeaderboard": auth.Admin,
		"updateLeaderboard": auth.Admin,
		"resetLeaderboard":  auth.Admin,
		"deleteLeaderboard": auth.Admin,
		"setScore":          auth.Admin,
		"removeEntry":       auth.Admin,
		"judgeRun":          auth.Admin,
		"finalizePeriod":    auth.Admin,
		"banPlayer":         auth.Admin,
		"unbanPlayer":       auth.Admin,
		"erasePlayer":       auth.Admin,
	},
	"Subscription": {
		"rankChanged":       auth.Anonymous,
		"playerRankChanged": auth.Anonymous,
		"entriesChanged":    auth.Anonymous,
	},
}

// authorize refuses a whole operation if the caller's role may not use one of its root fields.
func (r *resolver) authorize(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	role, request := auth.CallerFrom(ctx).Role, graphql.GetOperationContext(ctx)
	rules := leastRole[document.OperationOf(request).Root.Name]
	for _, field := range document.RootFields(request) {
		least, hasRule := rules[field.Name]
		if field.Name == "updatePlayer" && r.PlayersEditProfile {
			least = auth.Player
		}
		err := needRole(field.Name, role, least)
		if !hasRule {
			err = ranking.Errorf(ranking.Forbidden, "%s: has no access rule", field.Name)
		}
		if err != nil {
			refusal := r.failure(graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: field}), err)
			refusal.Data = json.RawMessage("null") // as when a resolver refuses, so that clients see one shape
			return graphql.OneShot(refusal)
		}
	}
	return next(ctx)
}

var credentials = [...]string{
	auth.Player: "a player's token or a key",
	auth.Server: "a server key or an admin key",
	auth.Admin:  "an admin key",
}

func needRole(field string, role, least auth.Role) error {
	switch {
	case role >= least:
		return nil
	case role == auth.Anonymous:
		return ranking.Errorf(ranking.Unauthenticated, `%s: needs %s, sent as "Authorization: Bearer ..."`, field, credentials[least])
	default:
		return ranking.Errorf(ranking.Forbidden, "%s: needs %s", field, credentials[least])
	}
}

// reachOf returns the narrowest visibility that role may read.
func reachOf(role auth.Role) ranking.Visibility {
	switch role {
	case auth.Admin, auth.Server:
		return ranking.Private
	case auth.Player:
		return ranking.Players
	default:
		return ranking.Public
	}
}

// readableBy returns the guard that makes the boards which role may not read look absent.
func readableBy(role auth.Role) store.Guard {
	if role >= auth.Server {
		return nil
	}
	return func(board *ranking.Settings) error {
		if !board.Visibility.AtLeast(reachOf(role)) {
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
	if caller.Role >= auth.Server {
		return nil
	}
	settable, hasTime := settableBy(ctx, caller, input.PlayerID, input.Segments), input.AchievedAt != nil
	return func(board *ranking.Settings) error {
		switch err := readableBy(caller.Role).Check(board); {
		case err != nil || board.Source != nil: // the store says why nobody can write to a follower
			return err
		case !way.isOpen(board):
			return ranking.Errorf(ranking.Forbidden, "leaderboard: %q takes %s only with a key, as %s is off", board.Name, way.what, way.setting)
		case hasTime:
			return ranking.Errorf(ranking.Forbidden, "achievedAt: needs %s", credentials[auth.Server])
		default:
			return settable(board)
		}
	}
}

// settableBy returns the guard for caller giving a player those values.
func settableBy(ctx context.Context, caller auth.Caller, playerID string, values []ranking.SegmentValue) store.Guard {
	if caller.Role >= auth.Server {
		return nil
	}
	writes := document.CostOf(graphql.GetOperationContext(ctx)).Scores
	return func(board *ranking.Settings) error {
		if err := readableBy(caller.Role).Check(board); err != nil || board.Source != nil {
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

// actsFor reports whether the caller has a key, or is that player.
func actsFor(caller auth.Caller, playerID string) bool {
	return caller.Role >= auth.Server || caller.Role == auth.Player && caller.PlayerID == playerID
}

func needToActFor(field string, caller auth.Caller, playerID string) error {
	if caller.Role == auth.Player && !actsFor(caller, playerID) {
		return ranking.Errorf(ranking.Forbidden, "%s: a player's token reads this only for its own player, %q", field, caller.PlayerID)
	}
	return needRole(field, caller.Role, auth.Player)
}

func needOwnID(caller auth.Caller, playerID string) error {
	if !actsFor(caller, playerID) {
		return ranking.Errorf(ranking.Forbidden, "playerId: a player's token writes only for its own player, %q", caller.PlayerID)
	}
	return nil
}
