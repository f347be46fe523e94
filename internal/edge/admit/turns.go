package admit

import (
	"context"
	"hash/maphash"
	"time"

	"github.com/99designs/gqlgen/graphql"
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
	heavyBytes = 4 << 20
	// Those up to moderateBytes, such as one full page, have a line of their own, and so never wait behind the heaviest.
	moderateBytes  = 16 << 20
	turnsOfACaller = 2

	maxWaitWithoutKey = 10 * time.Second
	maxWaitWithKey    = 30 * time.Second
)

// line lets operations that may need that many bytes in all run at once.
type line struct {
	*semaphore.Weighted
	bytes int64
}

func newLine(bytes int64) line { return line{semaphore.NewWeighted(bytes), bytes} }

// enter returns nil if ctx ends first. What is larger than the whole line runs alone.
func (l line) enter(ctx context.Context, size int64) (leave func()) {
	if size = min(size, l.bytes); l.Acquire(ctx, size) != nil {
		return nil
	}
	return func() { l.Release(size) }
}

// turns lets only a few heavy operations run at once. What they read shows only once it is in memory, so they are
// counted at their worst; and since most need far less, they wait rather than be refused.
type turns struct {
	keys line
	// Each has the moderate operations' line, and the others'.
	players, anonymous [2]line
	// callers keeps one caller from filling the line. Those whose hashes meet share their turns.
	callers [1024]line
	seed    maphash.Seed
}

func newTurns() *turns {
	t := &turns{
		keys:      newLine(256 << 20),
		players:   [2]line{newLine(48 << 20), newLine(64 << 20)},
		anonymous: [2]line{newLine(48 << 20), newLine(64 << 20)},
		seed:      maphash.MakeSeed(),
	}
	for i := range t.callers {
		t.callers[i] = newLine(turnsOfACaller)
	}
	return t
}

func worstBytes(cost document.Cost, role auth.Role) int64 {
	return min(cost.AnswerBytes, graph.MaxAnswer(role)) + cost.Things*bytesPerThing + cost.Values*bytesPerValue
}

// IsHeavy reports whether an operation has to wait for a turn.
func IsHeavy(op *graphql.OperationContext, role auth.Role) bool {
	return worstBytes(document.CostOf(op), role) > heavyBytes
}

// await returns the function that ends the turn, or nil if none came in time.
func (t *turns) await(ctx context.Context, client Client, size int64) (end func()) {
	if client.Role.IsKey() {
		ctx, cancel := context.WithTimeout(ctx, maxWaitWithKey)
		defer cancel()
		return t.keys.enter(ctx, size)
	}
	ctx, cancel := context.WithTimeout(ctx, maxWaitWithoutKey)
	defer cancel()
	endOwn := t.ownOf(client).enter(ctx, 1)
	if endOwn == nil {
		return nil
	}
	endShared := t.lineFor(client.Role, size).enter(ctx, size)
	if endShared == nil {
		endOwn()
		return nil
	}
	return func() {
		endShared()
		endOwn()
	}
}

func (t *turns) lineFor(role auth.Role, size int64) line {
	lines := t.anonymous
	if role == auth.Player {
		lines = t.players
	}
	if size <= moderateBytes {
		return lines[0]
	}
	return lines[1]
}

func (t *turns) ownOf(client Client) line {
	return t.callers[maphash.Comparable(t.seed, client.identity())%uint64(len(t.callers))]
}
