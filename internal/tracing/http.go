package tracing

import (
	"context"
	"net/http"
	"slices"

	"github.com/gorilla/websocket"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric/noop"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/embedded"
)

// Handler gives each request for that path its operation's span. A websocket's operations have theirs from [Tracer.Start].
func (t *Tracer) Handler(path string, next http.Handler) http.Handler {
	if t == nil {
		return next
	}
	return otelhttp.NewHandler(next, unnamed,
		otelhttp.WithFilter(func(r *http.Request) bool {
			return r.URL.Path == path && r.Method != http.MethodOptions && !websocket.IsWebSocketUpgrade(r)
		}),
		otelhttp.WithTracerProvider(discreetProvider{tracer: discreetTracer{t.spans}}),
		otelhttp.WithPropagators(parentOnly{}),
		otelhttp.WithMeterProvider(noop.NewMeterProvider()),
		otelhttp.WithSpanNameFormatter(keepName),
	)
}

// keepName is needed because otelhttp names a span again after the handler, which would undo [Name].
func keepName(initial string, r *http.Request) string {
	if span, ok := trace.SpanFromContext(r.Context()).(interface{ Name() string }); ok {
		return span.Name()
	}
	return initial
}

// discreetTracer keeps only the method of what otelhttp says of a request. The rest has the URL's query, the Host
// header, the user agent and the client's address, and no option leaves those out.
type discreetTracer struct{ trace.Tracer }

func (d discreetTracer) Start(ctx context.Context, name string, options ...trace.SpanStartOption) (context.Context, trace.Span) {
	offered := trace.NewSpanStartConfig(options...)
	kept := slices.DeleteFunc(offered.Attributes(), func(a attribute.KeyValue) bool { return a.Key != "http.request.method" })
	return d.Tracer.Start(ctx, name, trace.WithSpanKind(offered.SpanKind()), trace.WithAttributes(kept...))
}

type discreetProvider struct {
	embedded.TracerProvider
	tracer discreetTracer
}

func (p discreetProvider) Tracer(string, ...trace.TracerOption) trace.Tracer { return p.tracer }
