package boards

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const hashesPerPipeline = 2000

// PeriodsWith looks through a few periods before the given one. It returns the whole tables in which one of
// the chosen hashes has the player, and the period to go on before, or nil after the oldest.
func (b *Board) PeriodsWith(
	ctx context.Context, playerID string, before int64, hashesOf func(keys.TableID) []keys.Key,
) (found []keys.TableID, next *int64, err error) {
	tables, err := b.StoredTables(ctx, before)
	if err != nil {
		return nil, nil, err
	}
	if len(tables) == TablesPerStep {
		next = new(tables[TablesPerStep-1].Period)
	}
	var hashes []ownedHash[keys.TableID]
	for _, id := range tables {
		hashes = appendHashes(hashes, id, hashesOf(id))
	}
	found, err = ownersWith(ctx, b.registry, playerID, hashes)
	return found, next, err
}

// MayHold returns those of the boards that may hold something about the player.
// It costs a few round trips for all of them, and opens none. No delayed write from before it can then reach them.
func (r *Registry) MayHold(ctx context.Context, playerID string, names []string) ([]string, error) {
	located, boards, err := r.keysOfAll(ctx, names)
	if err != nil {
		return nil, err
	}
	probes := make([]scripts.Call, len(boards))
	window, owner := r.Clock.Window(), ownerOf(playerID)
	for i, k := range boards {
		probes[i] = scripts.For(&scripts.Probe{
			Window: window, State: k.State(), History: k.History(), Index: k.Index(), CompositeOrder: k.Table(firstTable).Order,
			Discarded: k.Discarded(), Outbox: k.Outbox(), Nothing: k.Nothing(), ByPlayer: k.ByPlayer(), Base: k.Base,
			Player: playerID, Owner: owner, Level: r.Features.Level(), MaxTables: TablesPerStep,
		})
	}
	replies, err := r.Link.ReadAll(ctx, probes)
	if err != nil {
		return nil, err
	}
	var found []string
	var hashes []ownedHash[string]
	for i, reply := range replies {
		if err := r.Clock.Refusal(reply); err != nil {
			return nil, err
		}
		tables, err := parseTableIDs(reply.List(1).Texts())
		if reply.Bool(0) || err != nil {
			found = append(found, located[i])
		}
		for _, id := range tables {
			hashes = appendHashes(hashes, located[i], boards[i].ByPlayerOfTable(id))
		}
	}
	more, err := ownersWith(ctx, r, playerID, hashes)
	return append(found, more...), err
}

// ownedHash is a hash whose fields are player ids, with the board or table that it belongs to.
type ownedHash[T comparable] struct {
	owner T
	key   keys.Key
}

func appendHashes[T comparable](hashes []ownedHash[T], owner T, names []keys.Key) []ownedHash[T] {
	for _, key := range names {
		hashes = append(hashes, ownedHash[T]{owner, key})
	}
	return hashes
}

// ownersWith returns the owners of the hashes that have the player. Each owner's hashes must stand together.
func ownersWith[T comparable](ctx context.Context, r *Registry, playerID string, hashes []ownedHash[T]) (owners []T, _ error) {
	for chunk := range slices.Chunk(hashes, hashesPerPipeline) {
		answers, err := r.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
			for _, hash := range chunk {
				pipe.HExists(ctx, string(hash.key), playerID)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, answer := range answers {
			if answer.(*redis.BoolCmd).Val() {
				owners = append(owners, chunk[i].owner)
			}
		}
	}
	return slices.Compact(owners), nil
}
