package graph

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

// audience is the roles that may do something, and the credential that a refusal asks for.
type audience struct {
	roles      []auth.Role
	credential string
}

var (
	everyone   = audience{roles: auth.Roles()}
	signedIn   = audience{[]auth.Role{auth.Player, auth.Server, auth.Moderator, auth.Admin}, "a player's token or a key"}
	scorers    = audience{[]auth.Role{auth.Player, auth.Server, auth.Admin}, "a player's token, a server key or an admin key"}
	keyHolders = audience{[]auth.Role{auth.Server, auth.Moderator, auth.Admin}, "a key"}
	servers    = audience{[]auth.Role{auth.Server, auth.Admin}, "a server key or an admin key"}
	moderators = audience{[]auth.Role{auth.Moderator, auth.Admin}, "an admin key or a moderator key"}
	admins     = audience{[]auth.Role{auth.Admin}, "an admin key"}
)

func (a audience) admit(field string, caller auth.Caller) error {
	switch {
	case slices.Contains(a.roles, caller.Role):
		return nil
	case caller.Role == auth.Anonymous:
		return ranking.Errorf(ranking.Unauthenticated, `%s: needs %s, sent as "Authorization: Bearer ..."`, field, a.credential)
	default:
		return ranking.Errorf(ranking.Forbidden, "%s: needs %s", field, a.credential)
	}
}

// admitOn is admit for a field of one board.
func (a audience) admitOn(board, field string, caller auth.Caller) error {
	if err := a.admit(field, caller); err != nil {
		return err
	}
	return needPrefix(field, caller, board)
}

// rule says who may use a root field. Beyond it, each board's visibility applies, and players write only for themselves.
type rule struct {
	audience
	confine confinement
}

// rules has every root field. One that is not here is refused to everyone.
var rules = map[string]map[string]rule{
	"Query": {
		"__schema":     {everyone, byResolver},
		"__type":       {everyone, byResolver},
		"__typename":   {everyone, byResolver},
		"viewer":       {everyone, byResolver},
		"node":         {everyone, byResolver},
		"leaderboard":  {everyone, byResolver},
		"leaderboards": {everyone, byResolver},
		"player":       {signedIn, byResolver},
	},
	"Mutation": {
		"__typename":        {everyone, byResolver},
		"submitScore":       {scorers, byResolver},
		"submitScores":      {scorers, byResolver},
		"proposeScore":      {scorers, byResolver},
		"setSegments":       {signedIn, boardIn("leaderboard")},
		"setDivision":       {servers, boardIn("leaderboard")},
		"claimReward":       {servers, boardIn("leaderboard")},
		"setScore":          {moderators, boardIn("input", "leaderboard")},
		"removeEntry":       {moderators, boardIn("leaderboard")},
		"judgeRun":          {moderators, boardIn("leaderboard")},
		"banPlayer":         {moderators, boardIn("leaderboard")},
		"unbanPlayer":       {moderators, boardIn("leaderboard")},
		"createLeaderboard": {admins, newBoard},
		"updateLeaderboard": {admins, boardIn("name")},
		"resetLeaderboard":  {admins, boardIn("name")},
		"deleteLeaderboard": {admins, boardIn("name")},
		"finalizePeriod":    {admins, boardIn("leaderboard")},
		"updatePlayer":      {keyHolders, sharedByAllBoards},
		"updatePlayers":     {servers, sharedByAllBoards},
		"erasePlayer":       {admins, sharedByAllBoards},
	},
	"Subscription": {
		"rankChanged":       {everyone, byResolver},
		"playerRankChanged": {everyone, byResolver},
		"entriesChanged":    {everyone, byResolver},
	},
}

// authorize refuses a whole operation if the caller may not use one of its root fields.
func (r *resolver) authorize(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	caller, request := auth.KindFrom(ctx), graphql.GetOperationContext(ctx)
	for _, field := range document.RootFields(request) {
		if err := r.admit(caller, request, field); err != nil {
			refusal := r.failure(graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: field}), err)
			refusal.Data = json.RawMessage("null") // as when a resolver refuses, so that clients see one shape
			return graphql.OneShot(refusal)
		}
	}
	return next(ctx)
}

func (r *resolver) admit(caller auth.Caller, request *graphql.OperationContext, field graphql.CollectedField) error {
	rule, hasRule := rules[document.OperationOf(request).Root.Name][field.Name]
	if !hasRule {
		return ranking.Errorf(ranking.Forbidden, "%s: has no access rule", field.Name)
	}
	if field.Name == "updatePlayer" && r.PlayersEditProfile {
		rule.audience = signedIn
	}
	if err := rule.admit(field.Name, caller); err != nil || caller.Prefix == "" {
		return err
	}
	return rule.confine(field.Name, caller, field.ArgumentMap(request.Variables))
}
