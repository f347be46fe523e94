package tracing_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/internal/tracing/otlp"
	"github.com/tiebreak/tiebreak/ranking"
)

func eachStore(t *testing.T, test func(t *testing.T, flags ...string)) {
	t.Run("embedded", func(t *testing.T) { test(t, "--data-dir", t.TempDir()) })
	t.Run("redis", func(t *testing.T) { test(t, "--redis-url", redistest.Start(t).URL()) })
}

func TestAnOperationContinuesItsCallersTraceAndHasTheStoresCalls(t *testing.T) {
	eachStore(t, func(t *testing.T, flags ...string) {
		c := newCollector(t)
		s := start(t, flags...)
		check := func(transport servertest.Transport, query, name string, calls ...string) {
			t.Helper()
			from := newCaller()
			from.do(t, s, transport, query).JSON()
			operation := c.operationOf(t, from)
			assert.Equal(t, name, operation.name, transport)
			assert.False(t, operation.failed, transport)
			assert.Subset(t, c.childrenOf(operation.id), calls, transport)
		}
		check(servertest.POST, create, "mutation createLeaderboard", "store reserve", "store create")
		for _, transport := range servertest.Transports {
			if transport != servertest.GET {
				check(transport, submit, "mutation submitScore", "store submit")
			}
			check(transport, top, "query leaderboard", "store read")
			check(transport, `{ player(playerId: "kim") { name } }`, "query player", "store profiles")
		}
		check(servertest.POST, `{ leaderboards { nodes { name } } }`, "query leaderboards", "store names")
	})
}

func TestAListOfScoresHasASpanForEachBatch(t *testing.T) {
	c := newCollector(t)
	s, from := start(t), newCaller()
	s.Must(create, nil)
	inputs := strings.Repeat(`{leaderboard: "arcade", playerId: "kim", score: 1}`, 101)
	from.do(t, s, servertest.POST, `mutation { submitScores(inputs: [`+inputs+`]) { __typename } }`).JSON()
	calls := slices.DeleteFunc(c.childrenOf(c.operationOf(t, from).id), func(name string) bool { return name != "store submit" })
	assert.Len(t, calls, 2)
}

func TestAFailedOperationHasItsCode(t *testing.T) {
	c := newCollector(t)
	s := start(t, servertest.Secured()...)
	check := func(from caller, transport servertest.Transport, query, name string, code ranking.Code) {
		t.Helper()
		require.Equal(t, code, from.do(t, s, transport, query).Code(), transport)
		operation := c.operationOf(t, from)
		assert.Equal(t, name, operation.name, transport)
		assert.Equal(t, string(code), operation.attributes["error.type"], transport)
		assert.True(t, operation.failed, transport)
	}
	for _, transport := range servertest.Transports {
		check(newCaller(), transport, `{`, "graphql", ranking.InvalidInput)
		check(newCaller(), transport, `{ leaderboards(after: "?") { nodes { name } } }`, "query leaderboards", ranking.InvalidInput)
	}
	for _, transport := range servertest.Streaming {
		check(newCaller(), transport, create, "mutation createLeaderboard", ranking.Unauthenticated)
		check(newCaller(), transport, `subscription { rankChanged(leaderboard: "none") { version } }`, "subscription rankChanged", ranking.NotFound)
	}
	check(newCaller(), servertest.GET, submit, "mutation submitScore", ranking.InvalidInput)
	stranger := newCaller()
	stranger.header.Set("Authorization", "Bearer wrong")
	check(stranger, servertest.POST, top, "graphql", ranking.Unauthenticated)
}

func TestAThrottledOperationHasASpan(t *testing.T) {
	c := newCollector(t)
	s := start(t, servertest.Secured("--rate-limit", "1")...)
	for _, transport := range []servertest.Transport{servertest.POST, servertest.WS} {
		from := newCaller()
		for from.do(t, s, transport, `{ __typename }`).Code() != ranking.RateLimited {
			from = newCaller()
		}
		assert.Equal(t, "RATE_LIMITED", c.operationOf(t, from).attributes["error.type"], transport)
	}
}

func TestASocketsOperationTakesTheNearestTraceparent(t *testing.T) {
	c := newCollector(t)
	s := start(t)
	handshake, init, message := newCaller(), newCaller(), newCaller()
	socket, _ := s.Handshake(servertest.WS, handshake.header)
	socket.Send(servertest.Vars{"type": "connection_init", "payload": servertest.Vars{"traceparent": init.traceparent()}})
	require.Equal(t, "connection_ack", socket.Receive().Type)
	for _, traceparent := range []any{message.traceparent(), nil, "malformed", 7} {
		socket.Send(servertest.Vars{"id": "1", "type": "subscribe", "payload": servertest.Vars{
			"query": `{ __typename }`, "extensions": servertest.Vars{"traceparent": traceparent},
		}})
		socket.Receive().JSON()
		require.True(t, socket.Receive().Complete)
	}
	socket.Close()
	c.await(t, func(span) bool { return len(c.all()) == 4 })
	assert.Len(t, c.childrenOf(message.id), 1)
	assert.Len(t, c.childrenOf(init.id), 3)
}

func TestASubscriptionsSpanIsExportedWhileItRuns(t *testing.T) {
	c := newCollector(t)
	s := start(t)
	s.Must(create, nil)
	var board struct{ Leaderboard struct{ Version any } }
	s.Post(`{ leaderboard(name: "arcade") { version } }`, nil).Decode(&board)

	var from []caller
	var streams []func() servertest.Response
	for _, transport := range servertest.Streaming {
		for _, after := range []any{nil, board.Leaderboard.Version} { // with a version, it has nothing to send at first
			from = append(from, newCaller())
			next := from[len(from)-1].open(t, s, transport, servertest.Vars{
				"query":     `subscription ($after: Version) { rankChanged(leaderboard: "arcade", after: $after) { kind } }`,
				"variables": servertest.Vars{"after": after},
			})
			if streams = append(streams, next); after == nil {
				require.Contains(t, next().JSON(), "SYNC")
			}
		}
	}
	for _, caller := range from {
		assert.Equal(t, "subscription rankChanged", c.operationOf(t, caller).name)
	}
	s.Must(submit, nil)
	for _, next := range streams {
		assert.Contains(t, next().JSON(), "MOVED")
	}
}

func TestATracedStreamKeepsItsWriteDeadline(t *testing.T) {
	c := newCollector(t)
	s := servertest.StartFrom(t, serve.Command{StartTracing: otlp.Start, Timeouts: wire.Timeouts{Write: time.Nanosecond}})
	s.Must(create, nil)
	request := s.NewRequest(http.MethodGet, `/graphql?query=subscription{rankChanged(leaderboard:"arcade"){kind}}`, nil)
	request.Header.Set("Accept", "text/event-stream")
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		response.Body.Close()
	}
	require.Error(t, err, "no write can meet that deadline")
	c.await(t, func(s span) bool { return s.name == "subscription rankChanged" })
}

func TestAQueryThatSharesAnAnswerLinksToItsExecution(t *testing.T) {
	c := newCollector(t)
	s := start(t)
	s.Must(create, nil)
	deadline := time.Now().Add(servertest.Patience)
	for hasShared := false; !hasShared; {
		require.True(t, time.Now().Before(deadline), "no query shared an answer")
		var sampled []caller
		var asking sync.WaitGroup
		for range 12 {
			sampled = append(sampled, newCaller())
			for _, from := range []caller{unsampledCaller(), sampled[len(sampled)-1]} {
				asking.Go(func() { assert.Empty(t, from.do(t, s, servertest.POST, top).Errors) })
			}
		}
		asking.Wait()
		for _, from := range sampled {
			operation := c.operationOf(t, from)
			assert.Equal(t, "query leaderboard", operation.name)
			if len(operation.links) > 0 {
				hasShared, operation = true, c.await(t, func(s span) bool { return s.id == operation.links[0] })
			}
			assert.Contains(t, c.childrenOf(operation.id), "store read")
		}
	}
}

func TestOnlySampledOperationsMakeSpans(t *testing.T) {
	c := newCollector(t)
	s := start(t)
	for _, path := range []string{"/healthz", "/readyz", "/metrics", "/", "/playground", "/main.js"} {
		request := s.NewRequest(http.MethodGet, path, nil)
		request.Header = newCaller().header
		require.Equal(t, http.StatusOK, s.Fetch(request).Status, path)
	}
	preflight := s.NewRequest(http.MethodOptions, "/graphql", nil)
	preflight.Header = http.Header{
		"Origin": {"http://localhost:3000"}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"traceparent,tracestate"},
	}
	assert.Equal(t, "traceparent,tracestate", s.Fetch(preflight).Header.Get("Access-Control-Allow-Headers"))
	s.Connect(servertest.WS).Close()
	unsampledCaller().do(t, s, servertest.POST, create).JSON()
	unsampledCaller().do(t, s, servertest.WS, submit).JSON()

	s.Must(`{ __typename }`, nil)
	s.Stop()
	require.Len(t, c.all(), 1)
	assert.Equal(t, "query __typename", c.all()[0].name)
	assert.Empty(t, c.all()[0].parent)
}
