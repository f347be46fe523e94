// Package socket is GraphQL over websockets, in both subprotocols.
//
// An idle socket costs one goroutine that waits to read, and one for each subscription. It has no
// write queue: an operation writes its own messages, so a slow peer holds up only its own
// subscriptions, whose backlog the hub bounds.
package socket

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
	"github.com/tiebreak/tiebreak/ranking"
)

// Transport serves websocket handshakes.
type Transport struct {
	Gate     *admit.Gate
	Metrics  *metrics.Metrics
	Tracer   *tracing.Tracer
	Logger   *slog.Logger
	Timeouts wire.Timeouts
	// CheckOrigin reports whether the page that sent a handshake may connect.
	CheckOrigin func(*http.Request) bool
	// Closing closes every socket with 1001 when the server shuts down.
	Closing context.Context

	writeBuffers sync.Pool
	open         sync.WaitGroup
	lobby        lobby
}

// Supports implements graphql.Transport.
func (*Transport) Supports(r *http.Request) bool { return websocket.IsWebSocketUpgrade(r) }

// Do implements graphql.Transport. It returns once the socket is open, which frees the request's
// goroutine and buffers.
func (t *Transport) Do(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) {
	client, refusal := t.Gate.Identify(r)
	if refusal != nil {
		t.refuse(w, refusal)
		return
	}
	noSlot := t.Gate.Streams.Take(client, 1)
	if noSlot != nil && (client.Role != auth.Anonymous || t.Gate.Streams.IsFull()) {
		t.refuse(w, noSlot)
		return
	}
	// Counted before the upgrade, while http.Server.Shutdown still waits for this request.
	t.open.Add(1)
	upgrader := websocket.Upgrader{
		HandshakeTimeout: t.Timeouts.Write,
		ReadBufferSize:   256,
		WriteBufferPool:  &t.writeBuffers,
		Subprotocols:     []string{current.name, legacy.name},
		CheckOrigin:      t.CheckOrigin,
		Error:            t.refuseHandshake,
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		if noSlot == nil {
			t.Gate.Streams.Release(client, 1)
		}
		t.open.Done()
		return
	}
	if s := start(t, conn, exec, client, noSlot == nil, t.Tracer.ParentInHeader(r.Header)); noSlot != nil {
		t.lobby.enter(s, noSlot)
	}
}

// Wait returns when every socket has ended. Call it after http.Server.Shutdown.
func (t *Transport) Wait() { t.open.Wait() }

func (t *Transport) refuse(w http.ResponseWriter, refusal *wire.Refusal) {
	t.Metrics.Failed(refusal.Code)
	refusal.Send(w)
}

func (t *Transport) refuseHandshake(w http.ResponseWriter, _ *http.Request, status int, reason error) {
	if status == http.StatusForbidden {
		t.refuse(w, wire.Refuse(status, ranking.Forbidden, "the page's origin is not in --allowed-origins"))
		return
	}
	t.refuse(w, wire.Refuse(status, ranking.InvalidInput, "%s", reason))
}
