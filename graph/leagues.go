package graph

import (
	"context"
	"log/slog"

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
	before := beforehand(ctx, func(ctx context.Context) (*store.League, error) { return m.leagueOf(ctx, board, playerID) })
	table, err := m.Store.SetDivision(ctx, board, playerID, division)
	var values slog.Attr
	if err == nil && before != nil {
		values = changed([]slog.Attr{slog.String("division", before.Next.Name)}, []slog.Attr{slog.String("division", division)})
	}
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), auditID("division", division), values)
	return table, err
}

func (m mutations) leagueOf(ctx context.Context, board, playerID string) (*store.League, error) {
	table, err := m.Store.Table(ctx, board)
	if err != nil {
		return nil, err
	}
	return table.League(ctx, playerID)
}
