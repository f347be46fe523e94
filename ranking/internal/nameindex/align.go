package nameindex

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const playersPerCall = 200

var errContended = ranking.Errorf(ranking.Unavailable, "too many names are changing at once")

// occasion says why players are aligned.
type occasion int

const (
	// afterEdit moves the fences even where the words are right, as a write of an earlier name may be on its way.
	afterEdit occasion = iota
	// forStaleWords and forMissingNames write only what differs. A full Redis refuses only the second.
	forStaleWords
	forMissingNames
)

// reading is what the index held for a player, and then their profile.
type reading struct {
	scripts.IndexedPlayer
	shard   int
	indexed string
}

// align gives players the words of their present names, and is the only writer of those.
//
// It reads a player's fence, then their name, and writes only if the fence has not moved. Each write moves it. So
// no write, however late or often it arrives, can undo one that read the name after it, and no clock is needed.
func (x *Index) align(ctx context.Context, playerIDs []string, why occasion) error {
	pending := slices.Compact(slices.Sorted(slices.Values(playerIDs)))
	atFirstRetry := map[string]string{}
	for round := 0; len(pending) > 0; round++ {
		if round == boards.MaxRounds {
			return errContended
		}
		readings, err := x.read(ctx, pending)
		if err != nil {
			return err
		}
		readings = slices.DeleteFunc(readings, func(r reading) bool {
			isRight := r.indexed == Words(r.NewWords).String()
			if round == 0 {
				return isRight && why != afterEdit
			}
			if round == 1 {
				atFirstRetry[r.ID] = r.indexed
			}
			// The fence has moved since this call began, so whoever has written past it read a name that is new enough.
			return isRight || r.indexed != atFirstRetry[r.ID]
		})
		if pending, err = x.write(ctx, readings, why); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) read(ctx context.Context, playerIDs []string) ([]reading, error) {
	readings := make([]reading, len(playerIDs))
	var players, fences [keys.IndexShards][]string
	for i, id := range playerIDs {
		shard, fence := keys.PlaceInIndex(id)
		readings[i] = reading{IndexedPlayer: scripts.IndexedPlayer{ID: id, Fence: fence}, shard: shard}
		players[shard], fences[shard] = append(players[shard], id), append(fences[shard], fence)
	}
	var counts, indexed [keys.IndexShards]*redis.SliceCmd
	_, err := x.boards.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for n, shard := range x.shards {
			if len(players[n]) > 0 {
				counts[n] = pipe.HMGet(ctx, string(shard.Fences), fences[n]...)
				indexed[n] = pipe.HMGet(ctx, string(shard.Indexed), players[n]...)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	names, err := x.profiles.Names(ctx, playerIDs)
	if err != nil {
		return nil, err
	}
	var taken [keys.IndexShards]int
	for i, name := range names {
		r := &readings[i]
		r.Count = scripts.Reply(counts[r.shard].Val()).Text(taken[r.shard])
		r.indexed = scripts.Reply(indexed[r.shard].Val()).Text(taken[r.shard])
		r.NewWords = WordsOf(name)
		taken[r.shard]++
	}
	return readings, nil
}

// write returns the players whose fences had moved.
func (x *Index) write(ctx context.Context, readings []reading, why occasion) ([]string, error) {
	if why == forMissingNames && len(readings) > 0 {
		if err := x.checkRoom(ctx); err != nil {
			return nil, err
		}
	}
	var players [keys.IndexShards][]scripts.IndexedPlayer
	for _, r := range readings {
		players[r.shard] = append(players[r.shard], r.IndexedPlayer)
	}
	var passed [keys.IndexShards][]string
	var shards errgroup.Group
	if why != afterEdit {
		shards.SetLimit(1) // Requests get their turns in between.
	}
	for n, shard := range x.shards {
		shards.Go(panics.Caught(func() error {
			for some := range slices.Chunk(players[n], playersPerCall) {
				reply, err := x.boards.Link.Write(ctx, scripts.For(&scripts.Index{IndexShard: shard, NeedsRoom: why == forMissingNames, Players: some}))
				if err != nil {
					return err
				}
				passed[n] = append(passed[n], reply.Texts()...)
			}
			return nil
		}))
	}
	err := shards.Wait()
	return slices.Concat(passed[:]...), err
}
