package admit

import (
	"context"
	"hash/maphash"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
)

const (
	// What an operation may need while it runs: an entry with its profile, and a value that gqlgen resolves.
	bytesPerThing = 12 << 10
	bytesPerValue = 2 << 10

	// An operation that may need more than heavyBytes takes a turn.
	heavyBytes      = 4 << 20
	bytesWithoutKey = 64 << 20
	bytesWithKey    = 256 << 20
	turnsOfACaller  = 2
	maxTurnWait     = 3 * time.Second
)

// turns lets only a few heavy operations run at once. What they read shows only once it is in memory, so they are
// counted at their worst; and since most need far less, they wait rather than be refused.
type turns struct {
	withKey, withoutKey *semaphore.Weighted
	// callers keeps one caller from filling the line. Those whose hashes meet share their turns.
	callers [1024]*semaphore.Weighted
	seed    maphash.Seed
}

func newTurns() *turns {
	t := &turns{withKey: semaphore.NewWeighted(bytesWithKey), withoutKey: semaphore.NewWeighted(bytesWithoutKey), seed: maphash.MakeSeed()}
	for i := range t.callers {
		t.callers[i] = semaphore.NewWeighted(turnsOfACaller)
	}
	return t
}

func worstBytes(cost document.Cost, role auth.Role) int64 {
	return min(cost.AnswerBytes, graph.MaxAnswer(role)) + cost.Things*bytesPerThing + cost.Values*bytesPerValue
}

// await returns the function that ends the turn, or nil if none came in time.
func (t *turns) await(ctx context.Context, client Client, size int64) (end func()) {
	ctx, cancel := context.WithTimeout(ctx, maxTurnWait)
	defer cancel()
	if client.Role >= auth.Server {
		return acquire(ctx, t.withKey, min(size, bytesWithKey))
	}
	endOwn := acquire(ctx, t.ownOf(client), 1)
	if endOwn == nil {
		return nil
	}
	endShared := acquire(ctx, t.withoutKey, min(size, bytesWithoutKey))
	if endShared == nil {
		endOwn()
		return nil
	}
	return func() {
		endShared()
		endOwn()
	}
}

func (t *turns) ownOf(client Client) *semaphore.Weighted {
	return t.callers[maphash.Comparable(t.seed, client.identity())%uint64(len(t.callers))]
}

func acquire(ctx context.Context, from *semaphore.Weighted, amount int64) (release func()) {
	if from.Acquire(ctx, amount) != nil {
		return nil
	}
	return func() { from.Release(amount) }
}
