package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking/store"
)

func (leaderboardFields) Search(ctx context.Context, table *store.Table, text string, first *int) (*store.SearchResult, error) {
	return table.Search(ctx, text, orDefault(first, 10))
}
