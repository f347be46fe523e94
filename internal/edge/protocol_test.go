package edge_test

import (
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestCloseCodes(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t, servertest.Secured()...))
	const (
		initialise = `{"type":"connection_init"}`
		subscribe  = `{"id":"1","type":"START","payload":{"query":"subscription { rankChanged(leaderboard: \"arcade\") { kind } }"}}`
	)
	each(t, servertest.Subprotocols, func(t *testing.T, subprotocol servertest.Transport) {
		type closing struct {
			code     int
			messages []string
		}
		cases := []closing{
			{4400, []string{`not JSON`}},
			{4400, []string{`{"type":"connection_init","payload":"a string"}`}},
			{4400, []string{initialise, `{"type":"nonsense"}`}},
			{4400, []string{initialise, `{"type":"START","payload":{"query":"{__typename}"}}`}},
			{4400, []string{initialise, `{"id":"1","type":"START"}`}},
			{4401, []string{subscribe}},
			{4403, []string{`{"type":"connection_init","payload":{"authorization":7}}`}},
			{4429, []string{initialise, initialise}},
		}
		start := "subscribe"
		if subprotocol == servertest.LegacyWS {
			start = "start"
			cases = append(cases, closing{1000, []string{initialise, subscribe, subscribe, `{"type":"connection_terminate"}`}})
		} else {
			cases = append(cases, closing{4409, []string{initialise, subscribe, subscribe}})
		}
		for _, c := range cases {
			socket := s.For(t).Dial(subprotocol)
			for _, text := range c.messages {
				require.NoError(t, socket.Conn.WriteMessage(websocket.TextMessage, []byte(strings.Replace(text, "START", start, 1))))
			}
			last := socket.Receive()
			for last.CloseCode == 0 {
				last = socket.Receive()
			}
			assert.Equal(t, c.code, last.CloseCode, "%s: %s", c.messages, last.CloseReason)
		}
	})
	assert.Equal(t, 4406, s.Dial("chat").Receive().CloseCode)
	awaitMetric(t, s, "tiebreak_websockets", 0)
	awaitMetric(t, s, "tiebreak_subscriptions", 0)
}

func TestASocketOutlivesItsOperations(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	each(t, servertest.Subprotocols, func(t *testing.T, subprotocol servertest.Transport) {
		socket := s.For(t).Connect(subprotocol)
		const id = `one "id", used again`
		for range 50 {
			socket.Start(id, typename, nil)
			assert.Equal(t, typenameAnswer, socket.Receive().JSON())
			end := socket.Receive()
			require.Equal(t, []string{id, "complete"}, []string{end.ID, end.Type})

			for _, failing := range []string{`{`, moves} {
				socket.Start(id, failing, nil)
				end = socket.Receive()
				require.Equal(t, []string{id, "error"}, []string{end.ID, end.Type})
			}
		}
	})
}

func TestASubscriptionEndsWithAnErrorWhenItsBoardIsDeleted(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	each(t, servertest.Streaming, func(t *testing.T, transport servertest.Transport) {
		stream := watch(t, withArcade(s).Client, transport)
		s.Must(`mutation { deleteLeaderboard(name: "arcade") }`, nil)
		last := stream.Next()
		assert.Equal(t, ranking.NotFound, last.Code())
		assert.Empty(t, last.Data)
		if transport == servertest.SSE {
			assert.True(t, stream.Next().Complete)
		}
		awaitMetric(t, s, "tiebreak_subscriptions", 0)
	})
}

func TestShutdownTellsSubscribersToReconnect(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	current, legacy, events := watch(t, s.Client, servertest.WS), watch(t, s.Client, servertest.LegacyWS), watch(t, s.Client, servertest.SSE)
	uninitialised := s.Dial(servertest.WS)
	s.Stop()
	assert.Equal(t, 1001, current.Next().CloseCode)
	assert.Equal(t, 1001, legacy.Next().CloseCode)
	assert.Equal(t, 1001, uninitialised.Receive().CloseCode)
	assert.NotZero(t, events.Next().CloseCode, "the stream must end without a complete event")
	assert.NotContains(t, s.Log(), "cutting off")
}
