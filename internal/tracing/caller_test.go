package tracing_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

const (
	create = `mutation { createLeaderboard(input: {name: "arcade", events: {kinds: [LEADER_CHANGED]}}) { name } }`
	submit = `mutation { submitScore(input: {leaderboard: "arcade", playerId: "kim", score: 1}) { entry { rank } } }`
	top    = `query Top { __typename leaderboard(name: "arcade") { entries { nodes { player { name } } } } }`
)

// caller is a client's own span, and what it sends with an operation.
type caller struct {
	trace, id string
	header    http.Header
}

var callers atomic.Int64

func newCaller() caller {
	n := callers.Add(1)
	c := caller{trace: fmt.Sprintf("%032x", n), id: fmt.Sprintf("%016x", n), header: http.Header{}}
	c.header.Set("traceparent", c.traceparent())
	return c
}

func unsampledCaller() caller {
	c := newCaller()
	c.header.Set("traceparent", "00-"+c.trace+"-"+c.id+"-00")
	return c
}

func (c caller) traceparent() string { return "00-" + c.trace + "-" + c.id + "-01" }

func (c caller) do(t *testing.T, s *servertest.Server, transport servertest.Transport, query string) servertest.Response {
	t.Helper()
	return c.open(t, s, transport, servertest.Vars{"query": query})()
}

// open sends an operation with the caller's headers, and returns a function that waits for its next response.
func (c caller) open(t *testing.T, s *servertest.Server, transport servertest.Transport, params servertest.Vars) func() servertest.Response {
	t.Helper()
	client := s.For(t)
	if kind, ok := map[servertest.Transport]string{servertest.WS: "subscribe", servertest.LegacyWS: "start"}[transport]; ok {
		socket, refusal := client.Handshake(transport, c.header)
		if socket == nil {
			return func() servertest.Response { return refusal }
		}
		_, acknowledged := socket.Init()
		require.True(t, acknowledged)
		socket.Send(servertest.Vars{"id": "1", "type": kind, "payload": params})
		return func() servertest.Response { return socket.Receive().Response }
	}
	request := client.NewRequest(http.MethodPost, "/graphql", bytes.NewReader(marshal(t, params)))
	if transport == servertest.GET {
		values := url.Values{"query": {params["query"].(string)}, "variables": {string(marshal(t, params["variables"]))}}
		request = client.NewRequest(http.MethodGet, "/graphql?"+values.Encode(), nil)
	}
	for name, values := range c.header {
		request.Header[name] = values
	}
	request.Host = c.header.Get("Host")
	if transport == servertest.SSE {
		request.Header.Set("Accept", "text/event-stream")
		return client.Events(request).Next
	}
	return func() servertest.Response { return client.Fetch(request) }
}

func marshal(t *testing.T, value any) []byte {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}
