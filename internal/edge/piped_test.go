package edge_test

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

// pipedServer has the real timeouts and no sockets, so that it runs on synctest's clock.
// Its one subscription delivers what is sent to news.
type pipedServer struct {
	t     *testing.T
	news  chan string
	conns chan net.Conn
}

func startPiped(t *testing.T) *pipedServer {
	s := &pipedServer{t: t, news: make(chan string), conns: make(chan net.Conn)}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `type Query { news: String } type Subscription { news: String }`})
	graphQL := handler.New(&graphql.ExecutableSchemaMock{
		SchemaFunc: func() *ast.Schema { return schema },
		ExecFunc:   func(context.Context) graphql.ResponseHandler { return s.nextEvent },
	})
	logger := slog.New(slog.DiscardHandler)
	authenticator, err := auth.New(t.Context(), auth.Config{JWTSecret: servertest.JWTSecret}, logger)
	require.NoError(t, err)
	t.Cleanup(edge.New(edge.Config{
		GraphQL: graphQL, Dashboard: http.NotFoundHandler(), Playground: http.NotFoundHandler(),
		Auth:   authenticator,
		Limits: admit.Config{MaxConnections: 10}, Timeouts: wire.Timeouts{}.WithDefaults(), Metrics: metrics.New(), Logger: logger,
	}).ServeConnections(pipeListener(s.conns)))
	return s
}

func (s *pipedServer) nextEvent(ctx context.Context) *graphql.Response {
	select {
	case news := <-s.news:
		return &graphql.Response{Data: []byte(`{"news":"` + news + `"}`)}
	case <-ctx.Done():
		return nil
	}
}

type pipeListener chan net.Conn

func (pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, isOpen := <-l; isOpen {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error {
	close(l)
	return nil
}

// peer is the client's end of a pipe. It reads all the time, and so answers pings.
type peer struct {
	net.Conn
	// received has each message of a websocket, or each line of an event stream. It is closed when the connection ends.
	received chan string
	// These two may be read once received is closed.
	closeCode      int
	longestSilence time.Duration
}

func (p *peer) Read(data []byte) (int, error) {
	start := time.Now()
	defer func() { p.longestSilence = max(p.longestSilence, time.Since(start)) }()
	return p.Conn.Read(data)
}

// untilEnd returns all that the peer is yet to receive.
func (p *peer) untilEnd() (all string) {
	for text := range p.received {
		all += text + "\n"
	}
	return all
}

func (s *pipedServer) dial() *peer {
	client, server := net.Pipe()
	s.conns <- server
	return &peer{Conn: client, received: make(chan string, 1000)}
}

func (s *pipedServer) openSocket(subprotocol servertest.Transport, header http.Header, messages ...string) *peer {
	p := s.dial()
	dialer := websocket.Dialer{Subprotocols: []string{string(subprotocol)}, NetDial: func(_, _ string) (net.Conn, error) { return p, nil }}
	socket, resp, err := dialer.Dial("ws://localhost/graphql", header)
	require.NoError(s.t, err)
	resp.Body.Close()
	go func() {
		defer close(p.received)
		defer p.Close()
		_, text, err := socket.ReadMessage()
		for ; err == nil; _, text, err = socket.ReadMessage() {
			p.received <- string(text)
		}
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			p.closeCode = closed.Code
		}
	}()
	for _, text := range messages {
		require.NoError(s.t, socket.WriteMessage(websocket.TextMessage, []byte(text)))
	}
	return p
}

// subscribe follows the news as a player whose token lasts for lifetime.
func (s *pipedServer) subscribe(transport servertest.Transport, lifetime time.Duration) *peer {
	const payload = `{"query":"subscription { news }"}`
	header := http.Header{"Authorization": {"Bearer " + servertest.Token(s.t, "kim", lifetime)}}
	if start := map[servertest.Transport]string{servertest.WS: "subscribe", servertest.LegacyWS: "start"}[transport]; start != "" {
		return s.openSocket(transport, header, `{"type":"connection_init"}`, `{"id":"1","type":"`+start+`","payload":`+payload+`}`)
	}
	request, err := http.NewRequest(http.MethodPost, "http://localhost/graphql", strings.NewReader(payload))
	require.NoError(s.t, err)
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "text/event-stream")
	request.Header = header
	p := s.dial()
	require.NoError(s.t, request.Write(p))
	resp, err := http.ReadResponse(bufio.NewReader(p), request) //nolint:bodyclose // the pipe is closed
	require.NoError(s.t, err)
	go func() {
		defer close(p.received)
		defer p.Close()
		for lines := bufio.NewScanner(resp.Body); lines.Scan(); {
			p.received <- lines.Text()
		}
	}()
	return p
}
