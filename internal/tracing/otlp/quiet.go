package otlp

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"golang.org/x/time/rate"
)

const (
	warningInterval = 5 * time.Minute
	// maxErrorRunes cuts an error that quotes the collector's whole answer.
	maxErrorRunes = 300
)

// afterHost matches a URL's path and query, which may hold a secret.
var afterHost = regexp.MustCompile(`(https?://[^/\s"]*)[^\s"]*`)

// quietExporter logs a failure now and then. The SDK would print every one, through a handler that the whole process shares.
type quietExporter struct {
	sdk.SpanExporter
	logger   *slog.Logger
	warnings rate.Sometimes
}

func newQuietExporter(exporter sdk.SpanExporter, logger *slog.Logger) *quietExporter {
	return &quietExporter{SpanExporter: exporter, logger: logger, warnings: rate.Sometimes{Interval: warningInterval}}
}

func (e *quietExporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if err := e.SpanExporter.ExportSpans(ctx, spans); err != nil {
		e.warnings.Do(func() {
			e.logger.Warn("the collector did not take some spans", "error", fmt.Sprintf("%.*s", maxErrorRunes, afterHost.ReplaceAllString(err.Error(), "$1")))
		})
	}
	return nil
}
