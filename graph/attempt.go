package graph

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// slowFailure tells waiting for the store from its prompt refusal, after which other fields may succeed.
const slowFailure = time.Second

// attempt is what one query or mutation has learnt of the store.
type attempt struct {
	// silent is set once a field has waited out the store. If each later field did so too,
	// the request would not fail in time, so those fail at once, untried.
	silent atomic.Bool

	// mayAssume lets a query take boards' settings from memory, which saves a round trip. The reads of
	// their entries check them, and a query that assumed wrongly runs again; nothing of it is shown.
	mayAssume bool
	mu        sync.Mutex
	assumed   []*store.Table
}

type attemptKey struct{}

func attemptOf(ctx context.Context) *attempt {
	a, _ := ctx.Value(attemptKey{}).(*attempt)
	return a
}

func (r *resolver) runAttempts(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	kind := graphql.GetOperationContext(ctx).Operation.Operation
	if kind == ast.Subscription {
		return next(ctx)
	}
	a := &attempt{mayAssume: kind == ast.Query && r.shortcut != nil}
	responses := next(context.WithValue(ctx, attemptKey{}, a))
	return func(ctx context.Context) *graphql.Response {
		response := responses(ctx)
		if !slices.ContainsFunc(a.assumed, func(t *store.Table) bool { return !t.Confirmed() }) {
			return response
		}
		a.mayAssume, a.assumed = false, nil
		return next(ctx)(ctx)
	}
}

func noteSilence(ctx context.Context, code ranking.Code) {
	if a := attemptOf(ctx); a != nil && (code == ranking.Unavailable || code == ranking.OutcomeUnknown) &&
		time.Since(graphql.GetOperationContext(ctx).Stats.OperationStart) > slowFailure {
		a.silent.Store(true)
	}
}

// endedAfterSilence returns the context for a field's resolver.
func endedAfterSilence(ctx context.Context) context.Context {
	if a := attemptOf(ctx); a != nil && a.silent.Load() && graphql.GetFieldContext(ctx).IsMethod {
		ended, end := context.WithCancel(ctx)
		end()
		return ended
	}
	return ctx
}
