package spans

import (
	"context"
	"strings"

	"go.opentelemetry.io/otel/trace"
)

// Stored names a sampled span in the form that an event keeps: its trace's id, a dash and its own. It is empty for none.
type Stored string

// Of returns the span in ctx, if that is sampled.
func Of(ctx context.Context) Stored {
	span := trace.SpanContextFromContext(ctx)
	if !span.IsSampled() {
		return ""
	}
	return Stored(span.TraceID().String() + "-" + span.SpanID().String())
}

// Resume returns ctx with s as its remote span. Without one it hides any that ctx has, which is not the cause.
func (s Stored) Resume(ctx context.Context) context.Context {
	if s == "" && !trace.SpanContextFromContext(ctx).IsValid() {
		return ctx
	}
	traceHex, spanHex, _ := strings.Cut(string(s), "-")
	traceID, traceErr := trace.TraceIDFromHex(traceHex)
	spanID, spanErr := trace.SpanIDFromHex(spanHex)
	if traceErr != nil || spanErr != nil {
		return trace.ContextWithSpanContext(ctx, trace.SpanContext{})
	}
	return trace.ContextWithRemoteSpanContext(ctx, trace.NewSpanContext(trace.SpanContextConfig{
		TraceID: traceID, SpanID: spanID, TraceFlags: trace.FlagsSampled,
	}))
}
