package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking/store"
)

func (m *Metrics) webhookSeries() (lines []string) {
	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	for line := range strings.Lines(page.Body.String()) {
		if series, ok := strings.CutPrefix(strings.TrimSpace(line), "tiebreak_webhook_"); ok {
			lines = append(lines, series)
		}
	}
	return lines
}

var noTries = []string{`tries_total{outcome="delivered"} 0`, `tries_total{outcome="failed"} 0`}

func TestTheBacklogIsReadAtEachScrape(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, backlog := New(), store.Backlog{}
		m.WatchBacklog(func(context.Context) (store.Backlog, error) { return backlog, nil })
		requireSeries := func(events, age string) {
			t.Helper()
			require.Equal(t, append([]string{"backlog_events " + events, "oldest_event_seconds " + age}, noTries...), m.webhookSeries())
		}
		requireSeries("0", "0")
		backlog = store.Backlog{Events: 3, Oldest: time.Now().Add(-90 * time.Second)}
		requireSeries("3", "90")
		backlog.Oldest = time.Now().Add(time.Second) // The store's clock may be ahead.
		requireSeries("3", "0")
	})
}

func TestASilentStoreCostsAScrapeOnlyTheBacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New()
		m.WatchBacklog(func(ctx context.Context) (store.Backlog, error) {
			<-ctx.Done()
			return store.Backlog{}, ctx.Err()
		})
		require.Equal(t, noTries, m.webhookSeries())
	})
}

func TestTriesAreCountedByOutcome(t *testing.T) {
	m, errDown := New(), errors.New("down")
	for _, outcome := range []error{nil, errDown, errDown} {
		send := m.CountTries(func(context.Context, *store.Event) error { return outcome })
		require.Equal(t, outcome, send(t.Context(), &store.Event{}))
	}
	require.Equal(t, []string{`tries_total{outcome="delivered"} 1`, `tries_total{outcome="failed"} 2`}, m.webhookSeries())
}
