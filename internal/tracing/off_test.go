package tracing_test

import (
	"net/http"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestTracingThatIsOffWrapsNothingAndAllocatesNothing(t *testing.T) {
	off, mux := tracing.New(nil), http.NewServeMux()
	assert.Same(t, mux, off.Handler("/graphql", mux))

	from := newCaller()
	extensions := map[string]any{"traceparent": from.traceparent()}
	op, failure := &graphql.OperationContext{}, wire.Refuse(http.StatusNotFound, ranking.NotFound, "").Response()
	responses := graphql.OneShot(failure)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		ctx := off.Start(off.ParentIn(extensions, off.ParentInHeader(from.header)))
		tracing.Name(ctx, op)
		tracing.Shared(ctx, op, nil)
		tracing.Answered(ctx, failure)
		responses = tracing.EndAtFirstMessage(ctx, responses)
		tracing.End(ctx)
	}))
}
