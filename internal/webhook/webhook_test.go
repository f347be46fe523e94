package webhook

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const urlSecret = "token-in-the-url"

var (
	secret = secretOf(24, "a")
	// It is older than any verifier tolerates, as after an outage.
	oldEvent = &store.Event{ID: "evt_1", Kind: ranking.EventsDropped, Board: "weekly", Time: time.Unix(1e9, 0), Count: 2}
)

func secretOf(length int, letter string) string {
	return secretPrefix + base64.StdEncoding.EncodeToString([]byte(strings.Repeat(letter, length)))
}

func senderTo(t *testing.T, receive http.HandlerFunc) (*Sender, *httptest.Server) {
	receiver := httptest.NewServer(receive)
	t.Cleanup(receiver.Close)
	sender, err := New(receiver.URL+"/hook?key="+urlSecret, secret)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, sender.Close()) })
	return sender, receiver
}

func TestEachTypesBody(t *testing.T) {
	seoul := time.FixedZone("KST", 9*60*60)
	week := &ranking.Period{Start: time.Date(2026, 3, 9, 0, 0, 0, 0, seoul), End: time.Date(2026, 3, 16, 0, 0, 0, 0, seoul)}
	const weekText = `{"start": "2026-03-08T15:00:00Z", "end": "2026-03-15T15:00:00Z"}`
	for _, c := range []struct {
		event         store.Event
		kind, details string
	}{
		{store.Event{Kind: ranking.LeaderChanged, Period: week, PlayerID: "kim", ScoreText: "8300", PreviousPlayerID: "zoe"},
			"leader.changed", `"period": ` + weekText + `, "playerId": "kim", "score": "8300", "previousPlayerId": "zoe"`},
		{store.Event{Kind: ranking.LeaderChanged, PlayerID: `"김" <b>`, ScoreText: "-9223372036854775808"},
			"leader.changed", `"period": null, "playerId": "\"김\" <b>", "score": "-9223372036854775808", "previousPlayerId": null`},
		{store.Event{Kind: ranking.PlayersPassed, PlayerID: "kim", Rank: 2, Passed: []store.PassedPlayer{{PlayerID: "zoe", Rank: 3}, {PlayerID: "abe", Rank: 4}}},
			"players.passed", `"period": null, "playerId": "kim", "rank": 2, "passed": [{"playerId": "zoe", "rank": 3}, {"playerId": "abe", "rank": 4}]`},
		{store.Event{Kind: ranking.PeriodEnded, Period: week, Count: 7}, "period.ended", `"period": ` + weekText + `, "totalCount": 7`},
		{store.Event{Kind: ranking.PeriodFinal}, "period.final", `"period": null, "totalCount": 0`},
		{store.Event{Kind: ranking.RunProposed, RunID: "run-1", PlayerID: "kim", ScoreText: "61.500"},
			"run.proposed", `"period": null, "runId": "run-1", "playerId": "kim", "score": "61.500"`},
		{store.Event{Kind: ranking.EventsDropped, Count: 3}, "events.dropped", `"period": null, "count": 3`},
	} {
		c.event.Board, c.event.Version, c.event.Time = "weekly", 1773480600000120, time.UnixMicro(1773480600000120).In(seoul)
		assert.JSONEq(t, `{"type": "`+c.kind+`", "timestamp": "2026-03-14T09:30:00.000120Z",
			"data": {"leaderboard": "weekly", "version": 1773480600000120, `+c.details+`}}`, string(bodyOf(&c.event)))
	}
}

func TestTheSpecificationsLibraryVerifiesARequest(t *testing.T) {
	var request *http.Request
	var body []byte
	sender, receiver := senderTo(t, func(_ http.ResponseWriter, r *http.Request) {
		request = r
		body, _ = io.ReadAll(r.Body)
	})
	require.NoError(t, sender.Send(t.Context(), oldEvent))
	receiver.Close()

	assert.Equal(t, "POST /hook?key="+urlSecret, request.Method+" "+request.RequestURI)
	assert.Equal(t, "application/json", request.Header.Get("Content-Type"))
	assert.Equal(t, "evt_1", request.Header.Get("webhook-id"))
	assert.Equal(t, bodyOf(oldEvent), body)
	verify := func(secret string, body []byte) error {
		verifier, err := standardwebhooks.NewWebhook(secret)
		require.NoError(t, err)
		return verifier.Verify(body, request.Header)
	}
	require.NoError(t, verify(secret, body))
	require.Error(t, verify(secretOf(24, "b"), body))
	require.Error(t, verify(secret, append(body, ' ')))
}

func TestOnlyA2xxIsSuccessAndNoRedirectIsFollowed(t *testing.T) {
	var status, requests atomic.Int64
	sender, _ := senderTo(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.Path == "/hook" {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(int(status.Load()))
		}
	})
	for _, code := range []int{200, 201, 202, 204, 299, 300, 301, 302, 303, 304, 307, 308, 400, 410, 429, 500, 503} {
		status.Store(int64(code))
		if err := sender.Send(t.Context(), oldEvent); code < 300 {
			require.NoError(t, err, code)
		} else {
			require.EqualError(t, err, "the receiver answered "+strconv.Itoa(code))
		}
		require.EqualValues(t, 1, requests.Swap(0), code)
	}
}

func TestA2xxWithABrokenBodyIsSuccess(t *testing.T) {
	sender, _ := senderTo(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "100") })
	require.NoError(t, sender.Send(t.Context(), oldEvent))
}

func TestATryEndsWithItsContextAndNoErrorShowsTheURL(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	sender, _ := senderTo(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice that its client has left.
		giveUp()
		<-r.Context().Done()
	})
	err := sender.Send(ctx, oldEvent)
	require.ErrorIs(t, err, context.Canceled)
	assert.NotContains(t, err.Error(), urlSecret)

	sender, _ = senderTo(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	err = sender.Send(t.Context(), oldEvent)
	require.Error(t, err)
	assert.NotContains(t, err.Error(), urlSecret)
}

func TestABadFlagIsNamedButNotShown(t *testing.T) {
	const good = "https://127.0.0.1/" + urlSecret
	for _, c := range []struct{ url, secret, want string }{
		{good, "", "need each other"},
		{"", secret, "need each other"},
		{"127.0.0.1/" + urlSecret, secret, "--webhook-url:"},
		{"ftp://127.0.0.1/" + urlSecret, secret, "--webhook-url:"},
		{"http:///" + urlSecret, secret, "--webhook-url:"},
		{"http://127.0.0.1:port/" + urlSecret, secret, "--webhook-url:"},
		{good, strings.TrimPrefix(secret, secretPrefix), "--webhook-secret:"},
		{good, secretPrefix + strings.Repeat("?", 40), "--webhook-secret:"},
		{good, secretOf(21, "a"), "--webhook-secret:"},
	} {
		_, err := New(c.url, c.secret)
		require.ErrorContains(t, err, c.want, c)
		assert.NotContains(t, err.Error(), urlSecret)
		if c.secret != "" {
			assert.NotContains(t, err.Error(), strings.TrimPrefix(c.secret, secretPrefix))
		}
	}
}

func TestASecretHasAtLeast24Bytes(t *testing.T) {
	for length := 20; length <= 26; length++ {
		_, err := New("https://127.0.0.1/", secretOf(length, "a"))
		assert.Equal(t, length >= 24, err == nil, "%d bytes", length)
	}
}
