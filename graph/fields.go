package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// These resolve the fields that gqlgen.yml cannot bind to a Go field or method.
type (
	leaderboardFields struct{ mayAssume bool }
	settingsFields    struct{ store *store.Store }
	pageFields        struct{}
	edgeFields        struct{}
	playerFields      struct{}
	changeFields      struct{}
)

func (leaderboardFields) ID(_ context.Context, table *store.Table) (string, error) {
	return idOfTable(table), nil
}

func (leaderboardFields) Name(_ context.Context, table *store.Table) (string, error) {
	return table.Settings.Name, nil
}

func (leaderboardFields) Entries(
	ctx context.Context, table *store.Table, first *int, after *string, last *int, before *string, offset *int,
) (*store.Page, error) {
	return table.Entries(ctx, store.Range{First: first, After: after, Last: last, Before: before, Offset: offset})
}

func (leaderboardFields) Around(ctx context.Context, table *store.Table, playerID string, size *int) (*store.Page, error) {
	return table.Around(ctx, playerID, orDefault(size, 11))
}

func (leaderboardFields) Count(ctx context.Context, table *store.Table, least, most *ranking.Score) (int, error) {
	return table.Count(ctx, least, most)
}

func (leaderboardFields) Bans(ctx context.Context, table *store.Table, first *int, after *string) ([]*store.Ban, error) {
	if err := moderators.admitOn(table.Settings.Name, "bans", auth.KindFrom(ctx)); err != nil {
		return nil, err
	}
	return table.Bans(ctx, orDefault(first, 100), orDefault(after, ""))
}

func (leaderboardFields) Ban(ctx context.Context, table *store.Table, playerID string) (*store.Ban, error) {
	if err := moderators.admitOn(table.Settings.Name, "ban", auth.KindFrom(ctx)); err != nil {
		return nil, err
	}
	return table.Ban(ctx, playerID)
}

func (settingsFields) ID(_ context.Context, settings *ranking.Settings) (string, error) {
	return idOfSettings(settings.Name), nil
}

func (settingsFields) RedisKey(ctx context.Context, settings *ranking.Settings) (*string, error) {
	if auth.KindFrom(ctx).RoleOn(settings.Name) != auth.Admin {
		return nil, nil
	}
	return settings.RedisKey, nil
}

func (pageFields) PageInfo(_ context.Context, page *store.Page) (*generated.PageInfo, error) {
	return pageInfo(page.Entries, (*store.Entry).Cursor, page.HasPrevious, page.HasNext), nil
}

func pageInfo[T any](nodes []T, cursorOf func(T) string, hasPrevious, hasNext bool) *generated.PageInfo {
	info := &generated.PageInfo{HasPreviousPage: hasPrevious, HasNextPage: hasNext}
	if len(nodes) > 0 {
		info.StartCursor, info.EndCursor = new(cursorOf(nodes[0])), new(cursorOf(nodes[len(nodes)-1]))
	}
	return info
}

func (edgeFields) Node(_ context.Context, entry *store.Entry) (*store.Entry, error) {
	return entry, nil
}

func (playerFields) ID(_ context.Context, player *store.Player) (string, error) {
	return idOfPlayer(player.PlayerID), nil
}

func (changeFields) PlayerID(_ context.Context, change *store.Change) (*string, error) {
	return nilIfZero(change.PlayerID), nil
}
