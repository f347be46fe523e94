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
	allow := readableBy(auth.KindFrom(ctx))
	if table := q.assumeTable(ctx, name, allow); table != nil {
		return q.hinted(ctx, table), nil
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
	return q.hinted(ctx, table), err
}

func (q queries) Leaderboards(ctx context.Context, first *int, after, prefix, playerID *string) (*generated.LeaderboardConnection, error) {
	caller := auth.KindFrom(ctx)
	lastSeen, err := boardOfCursor(after)
	if err == nil && playerID != nil {
		err = signedIn.admit("playerId", caller)
	}
	if err != nil {
		return nil, err
	}
	page, err := q.Store.List(ctx, store.TableQuery{
		First: orDefault(first, 50), After: lastSeen, Prefix: orDefault(prefix, ""), PlayerID: playerID,
		Reach: reachOf(caller.RoleOnAll()), OwnPrefix: caller.Prefix,
	})
	if err != nil {
		return nil, err
	}
	edges := make([]*generated.LeaderboardEdge, len(page.Tables))
	for i, table := range page.Tables {
		edges[i] = &generated.LeaderboardEdge{Cursor: cursorOfBoard(table.Settings.Name), Node: table}
	}
	info := pageInfo(edges, func(edge *generated.LeaderboardEdge) string { return edge.Cursor }, after != nil, page.HasNext)
	if page.End != "" {
		info.EndCursor = new(cursorOfBoard(page.End))
	}
	return &generated.LeaderboardConnection{Nodes: page.Tables, Edges: edges, PageInfo: info}, nil
}

func (q queries) Player(ctx context.Context, playerID string) (*store.Player, error) {
	return q.Store.Player(ctx, playerID)
}
