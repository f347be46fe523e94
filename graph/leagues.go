package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type leagueFields struct{}

func (leagueFields) Number(_ context.Context, league *store.League) (*int, error) {
	if league.Table == nil {
		return nil, nil
	}
	return new(league.Table.Scope().Number), nil
}

func (m mutations) SetDivision(ctx context.Context, board, playerID, division string) (*store.Table, error) {
	table, err := m.Store.SetDivision(ctx, board, playerID, division)
	if auth.CallerFrom(ctx).Role == auth.Admin {
		m.audit(ctx, err, onBoard(board), onPlayer(playerID), auditID("division", division))
	}
	return table, err
}
