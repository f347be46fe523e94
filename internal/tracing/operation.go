package tracing

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// unnamed is the span of an operation that was refused before its document was accepted.
	unnamed = "graphql"
	// firstMessageWait ends the span of a subscription that has nothing to send yet.
	firstMessageWait = time.Second
)

// Start returns the context for an operation on a websocket. Pass that to [End] or [EndAtFirstMessage].
func (t *Tracer) Start(parent Parent) context.Context {
	if t == nil {
		return context.Background()
	}
	ctx, _ := t.spans.Start(trace.ContextWithRemoteSpanContext(context.Background(), parent), unnamed,
		trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(attribute.String("network.protocol.name", "websocket")))
	return ctx
}

// End ends the span that [Tracer.Start] began.
func End(ctx context.Context) { trace.SpanFromContext(ctx).End() }

// IsRecording reports whether the operation's span will be exported.
func IsRecording(ctx context.Context) bool { return trace.SpanFromContext(ctx).IsRecording() }

// Name names the span for the operation's type and first field. The operation's own name is the caller's text.
func Name(ctx context.Context, op *graphql.OperationContext) {
	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		kind := string(op.Operation.Operation)
		span.SetName(kind + " " + metrics.FirstField(op))
		span.SetAttributes(attribute.String("graphql.operation.type", kind))
	}
}

// Shared records that the operation took the answer of another, whose span has the store's calls.
func Shared(ctx context.Context, op *graphql.OperationContext, executed trace.Span) {
	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		Name(ctx, op)
		span.AddLink(trace.Link{SpanContext: executed.SpanContext()})
	}
}

// Answered records the code of the response's first error, if it has one. The response may be nil.
func Answered(ctx context.Context, resp *graphql.Response) {
	if resp != nil && len(resp.Errors) > 0 {
		Failed(ctx, metrics.FirstCode(resp))
	}
}

// Failed records an operation's error.
func Failed(ctx context.Context, code ranking.Code) {
	if span := trace.SpanFromContext(ctx); span.IsRecording() {
		fail(span, string(code))
	}
}

// EndAtFirstMessage makes a subscription's span cover only its start, since a span is not exported until it ends.
// The first message says whether it was refused.
func EndAtFirstMessage(ctx context.Context, responses graphql.ResponseHandler) graphql.ResponseHandler {
	span := trace.SpanFromContext(ctx)
	if !span.IsRecording() {
		return responses
	}
	timer := time.AfterFunc(firstMessageWait, func() { span.End() })
	return func(ctx context.Context) *graphql.Response {
		resp := responses(ctx)
		if timer.Stop() {
			Answered(ctx, resp)
			span.End()
		}
		return resp
	}
}
