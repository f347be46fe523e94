package tracing

import (
	"context"
	"net/http"

	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const traceparent = "traceparent"

// Parent is the caller's span, or zero for none.
type Parent = trace.SpanContext

// parentOnly reads traceparent without tracestate, which the SDK would export and where some vendors put a user's id.
type parentOnly struct{ propagation.TraceContext }

func (p parentOnly) Extract(ctx context.Context, carrier propagation.TextMapCarrier) context.Context {
	return p.TraceContext.Extract(ctx, propagation.MapCarrier{traceparent: carrier.Get(traceparent)})
}

// ParentInHeader returns the span that a websocket's handshake names.
func (t *Tracer) ParentInHeader(header http.Header) Parent {
	if t == nil {
		return Parent{}
	}
	return parseParent(header.Get(traceparent))
}

// ParentIn returns the span that a JSON object names, or else the fallback.
func (t *Tracer) ParentIn(object map[string]any, fallback Parent) Parent {
	if text, ok := object[traceparent].(string); ok && t != nil {
		if parent := parseParent(text); parent.IsValid() {
			return parent
		}
	}
	return fallback
}

func parseParent(text string) Parent {
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{traceparent: text}))
}
