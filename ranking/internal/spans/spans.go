// Package spans shows the store's work in its caller's trace. It has no tracer of its own, so work that no recording
// span asks for makes none, and allocates nothing.
package spans

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/ranking"
)

const scope = "github.com/tiebreak/tiebreak/ranking/store"

// Call is the span of one call to the store, with all its attempts. The zero value records nothing.
type Call struct{ span trace.Span }

// Start takes a script's name, and never its keys or arguments, which hold players' ids.
func Start(ctx context.Context, name string) Call {
	parent := trace.SpanFromContext(ctx)
	if !parent.IsRecording() {
		return Call{}
	}
	_, span := parent.TracerProvider().Tracer(scope).Start(ctx, "store "+name, trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(attribute.String("db.system.name", "redis"), attribute.String("db.operation.name", name)))
	return Call{span}
}

// Detach returns a context that never ends, and has only the span of ctx. Unlike [context.WithoutCancel], which allocates
// again when it is asked for a span, it is free without one.
func Detach(ctx context.Context) context.Context {
	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		return trace.ContextWithSpan(context.Background(), span)
	}
	return context.Background()
}

// SetBatchSize records how many requests the call served.
func (c Call) SetBatchSize(size int) {
	if c.span != nil && size > 1 {
		c.span.SetAttributes(attribute.Int("db.operation.batch.size", size))
	}
}

// End records only the code of an error, whose message may quote input.
func (c Call) End(err error) {
	if c.span == nil {
		return
	}
	if err != nil {
		c.span.SetAttributes(attribute.String("error.type", string(ranking.CodeOf(err))))
		c.span.SetStatus(codes.Error, "")
	}
	c.span.End()
}
