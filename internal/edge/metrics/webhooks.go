package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const backlogTimeout = 2 * time.Second

var (
	backlogEvents = prometheus.NewDesc("tiebreak_webhook_backlog_events", "Events that wait for delivery, in the whole store.", nil, nil)
	backlogAge    = prometheus.NewDesc("tiebreak_webhook_oldest_event_seconds", "How long the oldest of them has waited.", nil, nil)
)

// WatchBacklog asks at each scrape. If the store does not answer, the two series are absent and the others stay.
func (m *Metrics) WatchBacklog(read func(context.Context) (store.Backlog, error)) {
	m.registry.MustRegister(backlogCollector(read))
}

type backlogCollector func(context.Context) (store.Backlog, error)

func (backlogCollector) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- backlogEvents
	descriptions <- backlogAge
}

func (read backlogCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	backlog, err := read(ctx)
	if err != nil {
		return
	}
	var age time.Duration
	if backlog.Events > 0 {
		age = max(time.Since(backlog.Oldest), 0)
	}
	metrics <- prometheus.MustNewConstMetric(backlogEvents, prometheus.GaugeValue, float64(backlog.Events))
	metrics <- prometheus.MustNewConstMetric(backlogAge, prometheus.GaugeValue, age.Seconds())
}

// CountTries wraps what sends an event.
func (m *Metrics) CountTries(send func(context.Context, *store.Event) error) func(context.Context, *store.Event) error {
	return func(ctx context.Context, event *store.Event) error {
		err, outcome := send(ctx, event), delivered
		if err != nil {
			outcome = failed
		}
		m.webhookTries.WithLabelValues(outcome).Inc()
		return err
	}
}
