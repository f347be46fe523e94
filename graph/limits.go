package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// SmallAnswer is the size up to which an answer needs neither measuring nor [Memory].
	SmallAnswer = 64 << 10

	maxAnswerWithKey    = 128 << 20
	maxAnswerWithoutKey = 16 << 20
	// maxValuesWithoutKey bounds gqlgen's work, which takes far more memory than the answer does.
	maxValuesWithoutKey = 100_000
	// maxSegmentedWrites bounds a player's operation where one write can move a row in 162 tables.
	maxSegmentedWrites = 100
)

// MaxAnswer returns the size of the largest response that a role may get.
func MaxAnswer(role auth.Role) int64 {
	if role.IsKey() {
		return maxAnswerWithKey
	}
	return maxAnswerWithoutKey
}

// MayBeLarge reports whether an answer must be measured.
func MayBeLarge(cost document.Cost) bool { return cost.AnswerBytes > SmallAnswer || cost.IsRough }

// Memory is a response's share of the server's memory, which its transport gives back once it is sent.
type Memory interface {
	// Hold raises the share to size.
	Hold(ctx context.Context, size int64) error
}

type memoryKey struct{}

// WithMemory makes the operation that is dispatched with the result ask memory before its answer grows.
func WithMemory(ctx context.Context, memory Memory) context.Context {
	return context.WithValue(ctx, memoryKey{}, memory)
}

// limitAnswer refuses a response that is too large, or that finds no memory. A query is judged by its real size. A
// mutation or a subscription is judged by its estimate, so that none is refused for its size once it has begun.
func (r *resolver) limitAnswer(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	request := graphql.GetOperationContext(ctx)
	cost, kind := document.CostOf(request), request.Operation.Operation
	if !MayBeLarge(cost) {
		return next(ctx)
	}
	memory, _ := ctx.Value(memoryKey{}).(Memory)
	allowed := allowance{role: auth.KindFrom(ctx).Role, memory: memory}
	var err error
	switch {
	case !allowed.role.IsKey() && cost.Values > maxValuesWithoutKey:
		err = ranking.Errorf(ranking.LimitExceeded,
			"query: asks for %d values outside pages of entries, and the limit without a key is 100,000", cost.Values)
	case kind != ast.Query && cost.AnswerBytes > MaxAnswer(allowed.role):
		err = allowed.tooLarge("could pass")
	case kind == ast.Mutation:
		if err = allowed.hold(ctx, cost.AnswerBytes); err == nil {
			return next(ctx)
		}
	default:
		return r.gauged(next(ctx), allowed)
	}
	return graphql.OneShot(r.failure(ctx, err))
}

// gauged gives each response a gauge, and ends with the first that it refuses.
func (r *resolver) gauged(responses graphql.ResponseHandler, allowed allowance) graphql.ResponseHandler {
	refused := false
	return func(ctx context.Context) *graphql.Response {
		if refused {
			return nil
		}
		g := &gauge{Context: ctx, allowed: allowed}
		response := responses(g)
		if refused = response != nil && !g.admitResponse(response); refused {
			return r.failure(ctx, g.refusal)
		}
		return response
	}
}

// allowance is what one operation's responses may take.
type allowance struct {
	role auth.Role
	// memory is nil if the transport sets no bound.
	memory Memory
}

func (a allowance) hold(ctx context.Context, size int64) error {
	switch {
	case size > MaxAnswer(a.role):
		return a.tooLarge("passes")
	case a.memory == nil:
		return nil
	}
	return a.memory.Hold(ctx, size)
}

func (a allowance) tooLarge(verb string) error {
	return ranking.Errorf(ranking.LimitExceeded, "query: the response %s the limit of %d MiB; ask for fewer fields or entries", verb, MaxAnswer(a.role)>>20)
}
