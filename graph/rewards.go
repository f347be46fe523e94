package graph

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (m mutations) FinalizePeriod(ctx context.Context, board string, periodAt *time.Time) (*store.Table, error) {
	table, err := m.Store.Finalize(ctx, board, periodAt)
	m.audit(ctx, err, onBoard(board), inPeriod(periodAt))
	return table, err
}

func (m mutations) ClaimReward(ctx context.Context, board, playerID string, periodAt *time.Time, idempotencyKey string) (*store.Claim, error) {
	claim, err := m.Store.Claim(ctx, store.ClaimRequest{Board: board, PlayerID: playerID, PeriodAt: periodAt, IdempotencyKey: idempotencyKey})
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), "granted", err == nil && claim.Granted, inPeriod(periodAt))
	return claim, err
}

func (leaderboardFields) Rewards(ctx context.Context, table *store.Table, playerID string, first *int, before *time.Time) ([]*store.Reward, error) {
	if err := needToActFor("rewards", auth.CallerFrom(ctx), table.Settings.Name, playerID); err != nil {
		return nil, err
	}
	return table.Rewards(ctx, playerID, orDefault(first, 20), before)
}
