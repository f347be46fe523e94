package graph

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type queries struct{ *resolver }

func (q queries) Leaderboard(ctx context.Context, name string, at *time.Time, periodsAgo *int) (*store.Table, error) {
	if at != nil && periodsAgo != nil {
		return nil, ranking.Errorf(ranking.InvalidInput, "periodsAgo: cannot be given together with at")
	}
	allow := readableBy(auth.CallerFrom(ctx).Role)
	if table := q.assumeTable(ctx, name, allow); table != nil {
		return table, nil
	}
	table, err := q.Store.Table(ctx, name)
	if err == nil {
		err = allow.Check(table.Settings)
	}
	switch {
	case err != nil:
	case at != nil:
		table, err = table.At(ctx, *at)
	case periodsAgo != nil:
		table, err = table.PeriodsAgo(ctx, *periodsAgo)
	}
	if ranking.CodeOf(err) == ranking.NotFound {
		return nil, nil
	}
	return table, err
}

func (q queries) Leaderboards(ctx context.Context, first *int, after *string) (*generated.LeaderboardConnection, error) {
	lastSeen, err := boardOfCursor(after)
	if err != nil {
		return nil, err
	}
	tables, more, err := q.Store.Tables(ctx, lastSeen, orDefault(first, 50), reachOf(auth.CallerFrom(ctx).Role))
	if err != nil {
		return nil, err
	}
	edges := make([]*generated.LeaderboardEdge, len(tables))
	for i, table := range tables {
		edges[i] = &generated.LeaderboardEdge{Cursor: cursorOfBoard(table), Node: table}
	}
	return &generated.LeaderboardConnection{Nodes: tables, Edges: edges, PageInfo: pageInfo(tables, cursorOfBoard, after != nil, more)}, nil
}

func (q queries) Player(ctx context.Context, playerID string) (*store.Player, error) {
	return q.Store.Player(ctx, playerID)
}
