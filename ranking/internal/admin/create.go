package admin

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// TryCreate reserves the name and then writes the normalized settings, which may be on another node of a cluster.
// It returns the board as it began, or nil if it met another creation or a deletion, which it helps along.
func (a *Admin) TryCreate(ctx context.Context, settings *ranking.Settings) (*boards.Snapshot, error) {
	tag := settings.Name
	if settings.RedisKey != nil {
		if err := a.checkAttachable(ctx, *settings.RedisKey); err != nil {
			return nil, err
		}
		tag = keys.TagFor(*settings.RedisKey)
	}
	b, now, err := a.boards.Reserve(ctx, settings, tag)
	if err != nil {
		return nil, err
	}
	if b.Keys.Tag != tag {
		return nil, a.finishDeleting(ctx, b.Name)
	}
	creation, err := b.Create(ctx, settings, now)
	if err != nil || !creation.IsBuried && creation.Owner == "" {
		return creation.Created, err
	}
	err = a.finishDeleting(ctx, b.Name)
	if creation.Owner != "" {
		err = ranking.Errorf(ranking.InvalidInput,
			"redisKey: is already attached to the leaderboard %q; use that, or copy the set with `tiebreak import`", creation.Owner)
	}
	return nil, err
}
