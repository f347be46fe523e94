package tracing

import (
	"context"
	"errors"
	"strconv"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/webhook"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Deliveries gives each try of an event a span, if the event's cause was traced. The span is the cause's child, so that
// it is sampled with it and the receiver's work joins that trace.
func (t *Tracer) Deliveries(send func(context.Context, *store.Event) error) func(context.Context, *store.Event) error {
	if t == nil {
		return send
	}
	return func(ctx context.Context, event *store.Event) error {
		cause := trace.LinkFromContext(ctx)
		if !cause.SpanContext.IsValid() {
			return send(ctx, event)
		}
		ctx, span := t.spans.Start(ctx, "webhook "+webhook.TypeOf(event.Kind), trace.WithSpanKind(trace.SpanKindClient),
			trace.WithLinks(cause), trace.WithAttributes(attribute.String("messaging.message.id", event.ID)))
		defer span.End()
		err := send(ctx, event)
		if err != nil {
			fail(span, failureOf(ctx, err))
		}
		return err
	}
}

func failureOf(ctx context.Context, err error) string {
	if status, ok := errors.AsType[webhook.StatusError](err); ok {
		return strconv.Itoa(int(status))
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return "timeout"
	}
	return "no_answer"
}
