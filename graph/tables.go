package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (leaderboardFields) Table(_ context.Context, table *store.Table) (*generated.Table, error) {
	scope := table.Scope()
	if scope == (ranking.Scope{}) {
		return nil, nil
	}
	return &generated.Table{
		Segment: nilIfZero(scope.Segment), Value: nilIfZero(scope.Value), Division: nilIfZero(scope.Division), Number: nilIfZero(scope.Number),
	}, nil
}

// tableIn returns another table of the period, and asks the store for its size only if the field needs that.
func (f leaderboardFields) tableIn(ctx context.Context, table *store.Table, scope ranking.Scope) (*store.Table, error) {
	request := graphql.GetOperationContext(ctx)
	if allows, _ := allowsAssuming(document.FieldOf(request, graphql.GetFieldContext(ctx)), request.Variables); allows && f.mayAssume {
		return table.AssumeIn(scope)
	}
	return table.In(ctx, scope)
}

func choiceOf(input *generated.TableInput) (choice live.Choice, err error) {
	switch {
	case input == nil:
	case input.Segment != nil && input.Teams == nil && input.LeagueOf == nil:
		choice.Scope, err = scopeOfValue(input.Segment.Name, input.Segment.Value)
	case input.Segment == nil && input.Teams != nil && input.LeagueOf == nil:
		choice.Scope, err = scopeOfTeams(*input.Teams)
	case input.Segment == nil && input.Teams == nil && input.LeagueOf != nil:
		choice.LeagueOf = input.LeagueOf
	default:
		err = ranking.Errorf(ranking.InvalidInput, "table: must have exactly one of segment, teams and leagueOf")
	}
	return choice, err
}
