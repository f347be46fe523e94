// Package nameindex lists players by the words of their names.
//
// Profiles are in other slots, and the first release edits them without the index. So it gives only candidates,
// to be checked against their profiles, and a job holds it against those.
package nameindex

import (
	"context"
	"sync/atomic"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
)

// Index is the name index of one store. Profiles are edited through it.
type Index struct {
	boards   *boards.Registry
	profiles *profiles.Profiles
	shards   [keys.IndexShards]keys.IndexShard

	// mustAsk is set from the start of [Index.Keep] until it has asked for a pass, and awaitsPass until that has ended.
	mustAsk, awaitsPass atomic.Bool
	// lastEnd is the latest end of a pass that has been seen, in Unix seconds. endsSeen counts those since the asking.
	lastEnd, endsSeen atomic.Int64
}

// New does not call Redis.
func New(registry *boards.Registry, players *profiles.Profiles) *Index {
	x := &Index{boards: registry, profiles: players}
	for n := range x.shards {
		x.shards[n] = registry.Keys.IndexShard(n)
	}
	return x
}

// Update is [profiles.Profiles.Update], and returns once the new names can be found.
func (x *Index) Update(ctx context.Context, edits []profiles.Edit) (map[string]*profiles.Profile, error) {
	edited, err := x.profiles.Update(ctx, edits)
	if err != nil {
		return nil, err
	}
	var renamed []string
	for _, edit := range edits {
		if edit.Name != nil {
			renamed = append(renamed, edit.PlayerID)
		}
	}
	if err := x.align(ctx, renamed, afterEdit); err != nil {
		return nil, link.Unfinished(err)
	}
	return edited, nil
}

// Erase removes a profile, and the player from the index.
func (x *Index) Erase(ctx context.Context, playerID string) error {
	if err := x.profiles.Erase(ctx, playerID); err != nil {
		return err
	}
	return link.Unfinished(x.align(ctx, []string{playerID}, afterEdit))
}
