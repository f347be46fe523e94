package graph

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type subscriptions struct{ *resolver }

func (s subscriptions) RankChanged(
	ctx context.Context, board string, top *int, after *int64, table *generated.TableInput,
) (<-chan *store.Change, error) {
	choice, err := choiceOf(table)
	if choice.LeagueOf != nil {
		err = ranking.Errorf(ranking.InvalidInput, "leagueOf: is not for rankChanged; watch a league with entriesChanged or playerRankChanged")
	}
	if err != nil {
		return nil, err
	}
	sub, err := s.Hub.Changes(ctx, live.ChangesOptions{
		Board: board, Table: choice.Scope, Top: top, After: after, Allow: readableBy(auth.CallerFrom(ctx)),
	})
	return follow(ctx, sub, err)
}

func (s subscriptions) PlayerRankChanged(
	ctx context.Context, board, playerID string, throttleMs *int, table *generated.TableInput,
) (<-chan *live.Standing, error) {
	choice, err := choiceOf(table)
	if err != nil {
		return nil, err
	}
	sub, err := s.Hub.Standing(ctx, live.StandingOptions{
		Board: board, Table: choice, PlayerID: playerID, Throttle: throttle(throttleMs), Allow: readableBy(auth.CallerFrom(ctx)),
		Profile: document.OperationOf(graphql.GetOperationContext(ctx)).Selects("player"),
	})
	return follow(ctx, sub, err)
}

func (s subscriptions) EntriesChanged(
	ctx context.Context, board string, first *int, around *string, playerIDs []string, throttleMs *int, table *generated.TableInput,
) (<-chan *store.Page, error) {
	choice, err := choiceOf(table)
	if err != nil {
		return nil, err
	}
	operation := document.OperationOf(graphql.GetOperationContext(ctx))
	sub, err := s.Hub.Table(ctx, live.TableOptions{
		Board:     board,
		Table:     choice,
		First:     orDefault(first, 10),
		Around:    around,
		PlayerIDs: playerIDs,
		Throttle:  throttle(throttleMs),
		Allow:     readableBy(auth.CallerFrom(ctx)),
		Profiles:  operation.Selects("player"),
		Totals:    operation.Selects("totalCount", "topPercent"),
		Segments:  operation.Selects("segment"),
		Tiers:     operation.Selects("tier"),
	})
	return follow(ctx, sub, err)
}

func throttle(milliseconds *int) time.Duration {
	return time.Duration(orDefault(milliseconds, 100)) * time.Millisecond
}
