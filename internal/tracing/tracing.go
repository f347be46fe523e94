// Package tracing makes OpenTelemetry spans for operations and webhook deliveries; the store adds its own below them.
// Every name and value in a span comes from the schema or from the server's own code, never from a caller.
//
// It uses only OpenTelemetry's API. The SDK and the exporter are in package otlp.
package tracing

import (
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

const scope = "github.com/tiebreak/tiebreak"

// Tracer starts one server's spans. A nil one is tracing turned off: it wraps nothing and allocates nothing.
type Tracer struct{ spans trace.Tracer }

// New returns nil for a nil provider.
func New(provider trace.TracerProvider) *Tracer {
	if provider == nil {
		return nil
	}
	return &Tracer{provider.Tracer(scope)}
}

// fail takes no message, as those quote input.
func fail(span trace.Span, errorType string) {
	span.SetAttributes(attribute.String("error.type", errorType))
	span.SetStatus(codes.Error, "")
}
