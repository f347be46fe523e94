// Package metrics keeps the server's Prometheus metrics. Every label comes from the schema or from
// the server's own code, never from a caller, so the number of series is bounded.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

var secondsBuckets = []float64{.00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5}

// Metrics is one server's registry.
type Metrics struct {
	Sockets       prometheus.Gauge
	EventStreams  prometheus.Gauge
	Subscriptions prometheus.Gauge
	// Messages counts the responses that subscriptions sent.
	Messages prometheus.Counter
	// SocketCloses counts by the close code that the server chose.
	SocketCloses *prometheus.CounterVec

	registry     *prometheus.Registry
	operations   *prometheus.HistogramVec
	errors       *prometheus.CounterVec
	redisCalls   *prometheus.HistogramVec
	redisFailure *prometheus.CounterVec
	webhookTries *prometheus.CounterVec
}

// New returns metrics in which every known series is at zero, since an alert cannot see a series rise from nothing.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("tiebreak_", registry))
	counter := func(name, help string, by label) *prometheus.CounterVec {
		vec := add.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{by.name})
		for _, value := range by.values {
			vec.WithLabelValues(value)
		}
		return vec
	}
	histogram := func(name, help string, by label) *prometheus.HistogramVec {
		vec := add.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: secondsBuckets}, []string{by.name})
		for _, value := range by.values {
			vec.WithLabelValues(value)
		}
		return vec
	}
	return &Metrics{
		Sockets:       add.NewGauge(prometheus.GaugeOpts{Name: "websockets", Help: "Open websockets."}),
		EventStreams:  add.NewGauge(prometheus.GaugeOpts{Name: "event_streams", Help: "Open SSE streams."}),
		Subscriptions: add.NewGauge(prometheus.GaugeOpts{Name: "subscriptions", Help: "Running subscriptions."}),
		Messages:      add.NewCounter(prometheus.CounterOpts{Name: "subscription_messages_total", Help: "Messages sent to subscribers."}),
		SocketCloses:  counter("websocket_closes_total", "Websockets that the server closed, by close code.", closeCodes),
		registry:      registry,
		operations:    histogram("operation_seconds", "Time to answer a query or mutation, by its first field.", rootFields()),
		errors:        counter("errors_total", "Responses with errors, by the first one's code.", errorCodes()),
		redisCalls:    histogram("redis_call_seconds", "Round trips to the store, by command.", redisCommands),
		redisFailure:  counter("redis_failures_total", "Round trips to the store that failed, by command.", redisCommands),
		webhookTries:  counter("webhook_tries_total", "Requests that this server made to the webhook, by outcome.", tryOutcomes),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// WatchBoards reports how many boards have subscribers.
func (m *Metrics) WatchBoards(count func() int) {
	m.registry.MustRegister(prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "tiebreak_watched_boards", Help: "Boards with a subscriber on this server."},
		func() float64 { return float64(count()) }))
}

// Answered records the duration of a query or mutation.
func (m *Metrics) Answered(ctx context.Context, op *graphql.OperationContext) {
	m.operations.WithLabelValues(FirstField(op)).Observe(time.Since(graphql.GetStartTime(ctx)).Seconds())
}

// FirstField names the first field that the operation runs, passing over the __typename that clients add.
// It takes the name from the schema: a field's own Name would keep the whole document alive.
func FirstField(op *graphql.OperationContext) string {
	selections := op.Operation.SelectionSet
	if field, ok := selections[0].(*ast.Field); ok && field.Name != typename && len(field.Directives) == 0 {
		return field.Definition.Name // the usual case, without an allocation
	}
	for _, field := range graphql.CollectFields(op, selections, nil) {
		if field.Name != typename {
			return field.Definition.Name
		}
	}
	return typename
}

// CountErrors records resp if it has errors.
func (m *Metrics) CountErrors(resp *graphql.Response) {
	if len(resp.Errors) > 0 {
		m.Failed(FirstCode(resp))
	}
}

// FirstCode returns the code of a response that has errors.
func FirstCode(resp *graphql.Response) ranking.Code {
	switch code := resp.Errors[0].Extensions["code"].(type) {
	case string:
		return ranking.Code(code)
	case ranking.Code:
		return code
	default:
		return noCode
	}
}

// Failed records a response with an error.
func (m *Metrics) Failed(code ranking.Code) { m.errors.WithLabelValues(string(code)).Inc() }
