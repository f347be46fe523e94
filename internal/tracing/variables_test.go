package tracing_test

import (
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/internal/tracing/otlp"
)

func TestTheVariablesTurnTracingOnAndOff(t *testing.T) {
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT=URL "
	url := newCollector(t).url
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
	for variables, want := range map[string]struct {
		isOn    bool
		warning string
	}{
		"":                       {},
		"OTEL_SERVICE_NAME=game": {},
		"OTEL_EXPORTER_OTLP_METRICS_ENDPOINT=URL OTEL_EXPORTER_OTLP_PROTOCOL=grpc": {},
		endpoint + "OTEL_SDK_DISABLED=TRUE":                                        {},
		endpoint + "OTEL_TRACES_EXPORTER=none":                                     {},

		endpoint:                                 {isOn: true},
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=URL": {isOn: true},
		endpoint + "OTEL_TRACES_EXPORTER=otlp OTEL_SDK_DISABLED=false":                             {isOn: true},
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/json": {isOn: true},

		endpoint + "OTEL_TRACES_EXPORTER=console,otlp":       {isOn: true, warning: "exporter=console"},
		endpoint + "OTEL_TRACES_EXPORTER=zipkin":             {warning: "exporter=zipkin"},
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc":        {warning: "OTEL_EXPORTER_OTLP_PROTOCOL: is grpc"},
		"OTEL_EXPORTER_OTLP_ENDPOINT=" + mark + ":4318":      {warning: "OTEL_EXPORTER_OTLP_ENDPOINT: is not"},
		endpoint + "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=://%": {warning: "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: is not"},
	} {
		t.Run(variables, func(t *testing.T) {
			for variable := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, strings.ReplaceAll(value, "URL", url))
			}
			var log strings.Builder
			provider, stop := otlp.Start(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelWarn})))
			if provider != nil {
				stop()
			}
			assert.Equal(t, want.isOn, provider != nil)
			assert.Equal(t, want.warning == "", log.Len() == 0, log.String())
			assert.Contains(t, log.String(), want.warning)
			assert.NotContains(t, log.String(), mark)
		})
	}
}

func TestTheSDKsVariablesApplyAndShutdownSendsWhatWaits(t *testing.T) {
	c := newCollector(t)
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000")
	t.Setenv("OTEL_SERVICE_NAME", "scores")
	t.Setenv("OTEL_RESOURCE_ATTRIBUTES", "cloud.region=north")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=red")
	t.Setenv("OTEL_TRACES_SAMPLER", "parentbased_always_off")
	s, from := start(t), newCaller()
	s.Must(`{ __typename }`, nil)
	from.do(t, s, servertest.POST, `{ __typename }`).JSON()
	require.Empty(t, c.all())
	s.Stop()

	require.Len(t, c.all(), 1)
	assert.Equal(t, from.trace, c.all()[0].trace)
	assert.Subset(t, c.resource, map[string]string{"service.name": "scores", "cloud.region": "north"})
	assert.Equal(t, "red", c.header.Get("x-team"))
}

func TestAFailingCollectorIsLoggedOnce(t *testing.T) {
	exports := make(chan struct{}, 10)
	exportTo(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, strings.Repeat("no ", 10_000), http.StatusForbidden)
		exports <- struct{}{}
	})
	s := start(t)
	for range 3 {
		s.Must(`{ __typename }`, nil)
		<-exports
	}
	s.Stop()
	assert.Equal(t, 1, strings.Count(s.Log(), "the collector did not take some spans"))
	assert.Less(t, len(s.Log()), 2000)
	assert.NotContains(t, s.Log(), "/v1/traces", "a path may hold a secret")
}

func TestAMalformedVariableIsReportedInTheLog(t *testing.T) {
	exportTo(t, func(http.ResponseWriter, *http.Request) {})
	t.Setenv("OTEL_TRACES_SAMPLER", "sometimes")
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "no-value")
	assert.Regexp(t, `(?s)level=ERROR .*headers.*level=WARN .*unsupported sampler`, start(t).Log())
}

func TestASilentCollectorHoldsUpNeitherRequestsNorShutdown(t *testing.T) {
	exporting := make(chan struct{}, 10)
	exportTo(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		exporting <- struct{}{}
		<-r.Context().Done()
	})
	for _, name := range []string{"OTEL_BSP_EXPORT_TIMEOUT", "OTEL_EXPORTER_OTLP_TIMEOUT"} {
		t.Setenv(name, "3600000")
	}
	t.Setenv("OTEL_BSP_MAX_QUEUE_SIZE", "2")
	s := start(t)
	s.Must(`{ __typename }`, nil)
	<-exporting
	for range 10 {
		s.Must(`{ __typename }`, nil)
	}
	s.Stop()
	assert.Contains(t, s.Log(), "dropping the spans that the collector has not taken")
}
