package tracing_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// try is what a receiver got.
type try struct{ traceparent, id, body string }

// startReceiver answers with those statuses in turn, and then with 200. Its URL has a marked secret wherever one fits.
func startReceiver(t *testing.T, statuses ...int) (flags []string, next func() try) {
	tries, answers := make(chan try, 100), make(chan int, len(statuses))
	for _, status := range statuses {
		answers <- status
	}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		tries <- try{r.Header.Get("traceparent"), r.Header.Get("webhook-id"), string(body)}
		select {
		case status := <-answers:
			http.Error(w, mark, status)
		default:
		}
	}))
	t.Cleanup(receiver.Close)
	url := strings.Replace(receiver.URL, "://", "://"+mark+":"+mark+"@", 1) + "/" + mark + "?" + mark
	return []string{"--webhook-url", url, "--webhook-secret", servertest.WebhookSecret}, func() try {
		select {
		case got := <-tries:
			return got
		case <-time.After(servertest.Patience):
			t.Fatal("no event came")
			return try{}
		}
	}
}

func TestEachTryIsLinkedToItsCauseOnAnotherServer(t *testing.T) {
	eachStore(t, func(t *testing.T, flags ...string) {
		c := newCollector(t)
		first, from := start(t, flags...), newCaller()
		first.Must(create, nil)
		from.do(t, first, servertest.POST, submit).JSON()
		unsampledCaller().do(t, first, servertest.POST, strings.NewReplacer("kim", "zoe", "score: 1", "score: 2").Replace(submit)).JSON()
		first.Stop()
		cause, before := c.operationOf(t, from), len(c.all())

		hook, next := startReceiver(t, http.StatusServiceUnavailable)
		second := start(t, append(hook, flags...)...)
		for _, failure := range []string{"503", ""} {
			got := next()
			delivery := c.await(t, func(s span) bool { return got.traceparent == "00-"+s.trace+"-"+s.id+"-01" })
			assert.Equal(t, "webhook leader.changed", delivery.name)
			assert.Equal(t, from.trace, delivery.trace)
			assert.Equal(t, cause.id, delivery.parent)
			assert.Equal(t, []string{cause.id}, delivery.links)
			assert.Equal(t, got.id, delivery.attributes["messaging.message.id"])
			assert.Equal(t, failure, delivery.attributes["error.type"])
			assert.NotContains(t, got.body, from.trace)
		}
		untraced := next()
		require.Contains(t, untraced.body, `"playerId":"zoe"`)
		assert.Empty(t, untraced.traceparent)
		second.Stop()
		assert.Len(t, c.all(), before+2)
	})
}
