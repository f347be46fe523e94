package graph_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

var instantsOfEvent = regexp.MustCompile(`"timestamp":"[^"]+",|,"version":\d+`)

func TestEventsChosenInTheAPIReachTheWebhook(t *testing.T) {
	t.Parallel()
	bodies := make(chan []byte, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		bodies <- body
	}))
	t.Cleanup(receiver.Close)
	a := newAPI(t, servertest.Start(t, "--webhook-url", receiver.URL, "--webhook-secret", "whsec_"+strings.Repeat("A", 32)).Client)
	expect := func(kind, details string) {
		t.Helper()
		select {
		case body := <-bodies:
			assert.JSONEq(t, `{"type": "`+kind+`", "data": {"leaderboard": "b", "period": null, `+details+`}}`, string(instantsOfEvent.ReplaceAll(body, nil)))
		case <-time.After(servertest.Patience):
			require.Fail(t, "no event", kind)
		}
	}
	a.create(`keepRuns: true, decimals: 1, events: {kinds: [LEADER_CHANGED, PLAYERS_PASSED, RUN_PROPOSED, PERIOD_ENDED, PERIOD_FINAL], top: 2}`)
	a.submit("ant=9 zoe=5 abe=4 kim=7")
	expect("leader.changed", `"playerId": "ant", "score": "9.0", "previousPlayerId": null`)
	expect("players.passed", `"playerId": "kim", "rank": 2, "passed": [{"playerId": "zoe", "rank": 3}]`)

	run := a.proposal("abe", 10)
	expect("run.proposed", `"runId": "`+run+`", "playerId": "abe", "score": "10.0"`)
	a.judge(run, "COUNTED")
	expect("leader.changed", `"playerId": "abe", "score": "10.0", "previousPlayerId": "ant"`)

	a.Must(updating(closed), nil)
	expect("period.ended", `"totalCount": 4`)
	a.finalize("null")
	expect("period.final", `"totalCount": 4`)

	metrics := a.Fetch(a.NewRequest(http.MethodGet, "/metrics", nil)).Body
	for _, series := range []string{`backlog_events `, `oldest_event_seconds `, `tries_total{outcome="delivered"} `, `tries_total{outcome="failed"} 0`} {
		assert.Contains(t, metrics, "\ntiebreak_webhook_"+series)
	}
}
