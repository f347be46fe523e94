package events

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

const boardsPerPipeline = 1000

// Backlog is the events that wait on one board.
type Backlog struct {
	Count int
	// Since is when the first of them was stored.
	Since time.Time

	subject string
}

// Backlogs returns those of all the boards that have one.
func Backlogs(ctx context.Context, registry *boards.Registry) ([]Backlog, error) {
	subjects, err := registry.Jobs().Subjects(ctx, boards.AnnounceKind)
	if err != nil {
		return nil, err
	}
	return backlogsOf(ctx, registry, subjects)
}

func backlogsOf(ctx context.Context, registry *boards.Registry, subjects []string) (backlogs []Backlog, _ error) {
	for some := range slices.Chunk(subjects, boardsPerPipeline) {
		answers, err := registry.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
			for _, subject := range some {
				outbox := string(registry.KeysAtSubject(subject).Outbox())
				pipe.ZCard(ctx, outbox)
				pipe.ZRangeWithScores(ctx, outbox, 0, 0)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, subject := range some {
			if first := answers[2*i+1].(*redis.ZSliceCmd).Val(); len(first) > 0 {
				count := answers[2*i].(*redis.IntCmd).Val()
				backlogs = append(backlogs, Backlog{Count: int(count), Since: time.UnixMicro(int64(first[0].Score)).UTC(), subject: subject})
			}
		}
	}
	return backlogs, nil
}
