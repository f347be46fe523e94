package nameindex

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// usablePercent is how much of maxmemory a pass may fill. Building the index can double a store, and scores come first.
const usablePercent = 90

var errNoRoom = ranking.Errorf(ranking.Unavailable, "Redis has used %d%% of its maxmemory, so no more names are indexed; give it more", usablePercent)

// checkRoom takes a store that does not tell its memory to have room.
func (x *Index) checkRoom(ctx context.Context) error {
	tags, err := x.boards.Link.TagOnEachMaster(ctx)
	if err != nil {
		return err
	}
	for _, tag := range tags {
		info, err := link.Ask(ctx, x.boards.Link, func(ctx context.Context, _ redis.UniversalClient) (*redis.InfoCmd, error) {
			master, err := x.boards.Link.MasterOf(ctx, tag)
			if err != nil {
				return nil, err
			}
			info := redis.NewInfoCmd(ctx, "info", "memory")
			if err := master.Process(ctx, info); !isDenied(err) {
				return info, err
			}
			return info, nil
		})
		if err != nil {
			return err
		}
		used, _ := strconv.ParseFloat(info.Item("Memory", "used_memory"), 64)
		if limit, _ := strconv.ParseFloat(info.Item("Memory", "maxmemory"), 64); limit > 0 && 100*used > usablePercent*limit {
			return errNoRoom
		}
	}
	return nil
}
