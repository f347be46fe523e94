package edge_test

import (
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestEveryTransportGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	s.Must(`mutation { submitScore(input: {leaderboard: "arcade", playerId: "kim \"é\" <b>", score: "9007199254740993"}) { changed } }`, nil)
	each(t, servertest.Transports, func(t *testing.T, transport servertest.Transport) {
		c := s.For(t)
		resp := c.Do(transport, `query ($s: Score!) { leaderboard(name: "arcade") { count(min: $s, max: $s) entries { nodes { playerId score } } } }`,
			servertest.Vars{"s": 9007199254740993})
		assert.Equal(t, `{"leaderboard":{"count":1,"entries":{"nodes":[{"playerId":"kim \"é\" <b>","score":9007199254740993}]}}}`, resp.JSON())

		// Sizes around net/http's buffer and the websocket's.
		for _, size := range []int{3500, 3600, 4096, 40_000} {
			alias := strings.Repeat("a", size)
			assert.Equal(t, `{"`+alias+`":"Query"}`, c.Do(transport, "{ "+alias+": __typename }", nil).JSON())
		}

		resp = c.Do(transport, `{ nonsense }`, nil)
		require.Len(t, resp.Errors, 1)
		assert.Contains(t, resp.Errors[0].Message, "nonsense")
		assert.Empty(t, resp.Data)
	})
}

func TestMalformedRequestsNameTheCause(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	asForm := postBody(s.Client, `{"query":"{__typename}"}`)
	asForm.Header.Set("Content-Type", "text/plain")
	multipart := postBody(s.Client, `{"query":"subscription { rankChanged(leaderboard: \"a\") { kind } }"}`)
	multipart.Header.Set("Accept", `multipart/mixed;subscriptionSpec="1.0", application/json`)
	byGET := func(query string) *http.Request { return s.NewRequest(http.MethodGet, "/graphql?"+query, nil) }
	for _, c := range []struct {
		req    *http.Request
		status int
		cause  string
	}{
		{postBody(s.Client, ``), 400, "is empty"},
		{postBody(s.Client, `{"query":`), 400, "not valid JSON"},
		{postBody(s.Client, `[{"query":"{__typename}"}]`), 400, "batched requests are not taken; send each operation by itself"},
		{postBody(s.Client, `"{__typename}"`), 400, "must be a JSON object"},
		{multipart, 400, "needs a websocket, or the header Accept: text/event-stream; multipart"},
		{postBody(s.Client, `{"query":"{__typename}"} {}`), 400, "more after"},
		{postBody(s.Client, `{"query":"{__typename}","variables":"{}"}`), 400, `"variables"`},
		{postBody(s.Client, "{\"query\":\"\xff\"}"), 400, "UTF-8"},
		{postBody(s.Client, `{"query":"subscription { rankChanged(leaderboard: \"a\") { kind } }"}`), 400, "text/event-stream"},
		{postBody(s.Client, `{"query":"{__typename}","variables":{"id":"y\ud83d"}}`), 400, `\ud83d, which is half of a character`},
		{asForm, 415, "application/json"},
		{byGET("query=%zz"), 400, "malformed"},
		{byGET("query=%7B__typename%7D&variables=7"), 400, "variables"},
		{byGET("query=" + url.QueryEscape(createArcade)), 405, "needs POST"},
		{s.NewRequest(http.MethodPut, "/graphql", nil), 405, "GET or POST"},
	} {
		resp := s.Fetch(c.req)
		assert.Equal(t, c.status, resp.Status, c.cause)
		require.Equal(t, ranking.InvalidInput, resp.Code(), c.cause)
		assert.Contains(t, resp.Errors[0].Message, c.cause)
	}
	assert.JSONEq(t, `{"leaderboard":null}`, s.Must(`{ leaderboard(name: "arcade") { name } }`, nil))
	assert.NotEmpty(t, s.Fetch(postBody(s.Client, `null`)).Errors)
	assert.Equal(t, typenameAnswer, s.Fetch(postBody(s.Client, "\uFEFF{\"query\":\"{__typename}\",\"variables\":null}\r\n")).JSON())
}

func TestOnlyTheGraphQLMediaTypeTellsABadDocumentByStatus(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	for accept, status := range map[string]int{"application/json": 200, "application/graphql-response+json": 400} {
		req := postBody(s.Client, `{"query":"{"}`)
		req.Header.Set("Accept", accept+", text/event-stream")
		resp := s.Fetch(req)
		assert.Equal(t, status, resp.Status)
		assert.Equal(t, accept, resp.Header.Get("Content-Type"))
		assert.NotContains(t, resp.Body, `"data"`)
	}
}

func TestPersistedQueries(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	extensions := fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte(typename)))
	byHash := "/graphql?extensions=" + url.QueryEscape(extensions)

	for _, req := range []*http.Request{s.NewRequest(http.MethodGet, byHash, nil), postBody(s.Client, `{"extensions":`+extensions+`}`)} {
		req.Header.Set("Accept", "multipart/mixed;deferSpec=20220824,application/graphql-response+json,application/json")
		unknown := s.Fetch(req)
		assert.EqualValues(t, "PERSISTED_QUERY_NOT_FOUND", unknown.Code())
		assert.Equal(t, http.StatusOK, unknown.Status, "or Apollo iOS never sends the query")
	}
	assert.Equal(t, typenameAnswer, s.Fetch(postBody(s.Client, fmt.Sprintf(`{"query":%q,"extensions":%s}`, typename, extensions))).JSON())
	resp := get(s.Client, byHash)
	assert.Equal(t, typenameAnswer, resp.JSON())
	assert.Equal(t, "no-store", resp.Header.Get("Cache-Control"))
}

func TestEventSourceSubscribesByGET(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	req := s.NewRequest(http.MethodGet, "/graphql?query="+url.QueryEscape(moves), nil)
	req.Header.Set("Accept", "text/event-stream")
	stream := s.Events(req)
	assert.Equal(t, "SYNC", moveOf(stream.Next()).Kind)
	submit(s, "kim", 1)
	assert.Equal(t, "kim", moveOf(stream.Next()).PlayerID)
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured()...)
	for path, status := range map[string]int{"/": 200, "/playground": 200, "/healthz": 200, "/readyz": 200, "/nothing": 404} {
		assert.Equal(t, status, get(s.Client, path).Status, path)
	}
	for credential, status := range map[string]int{
		"": 401, "wrong": 401, servertest.Token(t, "kim", time.Hour): 403, servertest.ServerKey: 200, servertest.AdminKey: 200,
	} {
		assert.Equal(t, status, get(s.As(credential), "/metrics").Status, credential)
	}
}

func TestThePlaygroundsExamplesWork(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	_, examples, _ := strings.Cut(get(s.Client, "/playground").Body, `type="text/plain">`)
	examples, _, _ = strings.Cut(html.UnescapeString(examples), "</script>")
	operations := regexp.MustCompile(`(?ms)^(query|mutation|subscription) .*?^}`).FindAllString(examples, -1)
	require.Len(t, operations, 6)
	for _, operation := range operations {
		assert.NotContains(t, s.Do(servertest.WS, operation, nil).JSON(), `"leaderboard":null`)
	}
}

func TestMetricsCountWithoutTakingLabelsFromCallers(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	s.Must(`query Mine { mine: leaderboard(name: "mine") { name } }`, nil)
	s.Must(`query Mine { ...Mine } fragment Mine on Query { __typename }`, nil)
	s.Post(`{ mine }`, nil)
	s.Post(`mutation { resetLeaderboard(name: "mine") { name } }`, nil)
	watch(t, s.Client, servertest.WS)
	watch(t, s.Client, servertest.SSE)

	for series, want := range map[string]float64{
		`tiebreak_operation_seconds_count{field="leaderboard"}`: 1,
		`tiebreak_errors_total{code="NOT_FOUND"}`:               1,
		`tiebreak_websockets`:                                   1,
		`tiebreak_event_streams`:                                1,
		`tiebreak_subscriptions`:                                2,
		`tiebreak_subscription_messages_total`:                  2,
		`tiebreak_watched_boards`:                               1,
	} {
		awaitMetric(t, s, series, want)
	}
	all := strings.ToLower(get(s.Client, "/metrics").Body)
	assert.Contains(t, all, "tiebreak_redis_call_seconds_count")
	assert.NotRegexp(t, `\bmine\b|arcade`, all)
}
