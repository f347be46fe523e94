package admin

import (
	"cmp"
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// TryCreate reserves the name and then writes the normalized settings, which may be on another node of a cluster.
// It returns the board as it began, or nil if it met another creation or a deletion, which it helps along,
// or if the rules of a follower's source are stale.
func (a *Admin) TryCreate(ctx context.Context, settings *ranking.Settings, source *boards.Rules) (*boards.Snapshot, error) {
	tag := settings.Name
	if source != nil {
		if err := source.CheckRoomForFollower(settings.Name); err != nil {
			return nil, err
		}
		tag = source.Board.Keys.Tag
	}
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
	creation, err := b.Create(ctx, settings, source, now)
	if err != nil || !creation.IsVoid && creation.Refusal == nil {
		return creation.Created, err
	}
	return nil, cmp.Or(creation.Refusal, a.finishDeleting(ctx, b.Name))
}
