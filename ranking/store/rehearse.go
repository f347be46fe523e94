package store

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// rehearse sends scores down the real write path and reads their sum back. It does so in a store of its own,
// inside this one's prefix and the tag's slot, so that no listing, job or subscriber can see it.
func (s *Store) rehearse(ctx context.Context, tag string) error {
	const name, score = "scratch", 1<<40 + 1
	l, discard := s.boards.Link.Scratch()
	defer discard(ctx)
	stage := over(boards.NewRegistry(l, s.boards.Keys.Scratch(tag), s.boards.Features, maxBatchSize), s.logger)

	table, err := stage.Create(ctx, ranking.Settings{Name: name, Aggregation: ranking.Sum})
	if err != nil {
		return err
	}
	for range 2 {
		if _, err := stage.Submit(ctx, Submission{Board: name, PlayerID: name, Score: ranking.Whole(score)}); err != nil {
			return err
		}
	}
	entry, err := table.Entry(ctx, name)
	if err == nil && (entry == nil || entry.Rank != 1 || entry.Score != ranking.Whole(2*score)) {
		return ranking.Errorf(ranking.Internal, "this Redis gave back other scores than a trial wrote; use Redis 6.2 or later, or Valkey")
	}
	return err
}
