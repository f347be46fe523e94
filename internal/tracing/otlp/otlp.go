// Package otlp exports spans as the standard OTEL_* variables ask. Only the main package and the tests of tracing import it,
// since the exporter brings gRPC's packages with it.
package otlp

import (
	"context"
	"log/slog"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// flushTimeout is the longest that a collector can hold up shutdown.
const flushTimeout = 2 * time.Second

// Start returns a provider, and a function that sends what it still holds and stops it. Both are nil if tracing is off.
// A mistake in the variables only turns it off with a warning: they may be meant for another program on the host.
func Start(logger *slog.Logger) (_ trace.TracerProvider, stop func()) {
	if !isAskedFor(logger) {
		return nil, nil
	}
	// The SDK reports malformed variables to these, which by default print beside the log.
	otel.SetLogger(logr.FromSlogHandler(logger.Handler()))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { logger.Warn("tracing", "error", err) }))
	exporter, err := newExporter()
	if err != nil {
		logger.Warn("tracing is off", "error", err)
		return nil, nil
	}
	// No detector of the process, whose arguments hold keys. An error means a malformed attribute, which the SDK skips and reports.
	service, _ := resource.New(context.Background(),
		resource.WithAttributes(attribute.String("service.name", "tiebreak")), resource.WithTelemetrySDK(), resource.WithFromEnv())
	quiet := newQuietExporter(exporter, logger)
	provider := sdk.NewTracerProvider(sdk.WithBatcher(quiet), sdk.WithResource(service), sdk.WithoutPanicRecording())
	logger.Info("tracing is on")
	return provider, func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if provider.Shutdown(ctx) != nil {
			logger.Warn("dropping the spans that the collector has not taken", "waited", flushTimeout)
			_ = exporter.Shutdown(context.Background()) // calls off the export that is under way
		}
	}
}

func newExporter() (sdk.SpanExporter, error) {
	if err := checkProtocol(); err != nil {
		return nil, err
	}
	var options []otlptracehttp.Option
	if name, endpoint := exporterSetting("ENDPOINT"); endpoint == "" {
		options = append(options, otlptracehttp.WithEndpointURL(defaultEndpoint))
	} else if err := checkEndpoint(name, endpoint); err != nil {
		return nil, err
	}
	return otlptracehttp.New(context.Background(), options...)
}
