package store

import (
	"context"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/copying"
)

// Copy copies the whole store that has that [Config.Prefix], with its attached sets, and returns how many boards and keys it had.
// The target must hold no boards; whatever else it has under the prefix is removed. Copy fails if a board changes meanwhile.
// No [Store] serves the boards of a target whose copy did not finish, and calling Copy again completes it.
//
// Both clients need ContextTimeoutEnabled. If progress is not nil, it is told how many values each step has read.
func Copy(ctx context.Context, from, to redis.UniversalClient, prefix string, progress func(values int)) (boards, keys int, err error) {
	space, err := spaceOf(prefix)
	if err != nil {
		return 0, 0, err
	}
	if progress == nil {
		progress = func(int) {}
	}
	return (&copying.Copy{From: from, To: to, Keys: space, Progress: progress}).Run(ctx)
}
