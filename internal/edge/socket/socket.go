package socket

import (
	"context"
	"errors"
	"net"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/tracing"
)

const (
	// closeGrace is how long a peer has to take the close frame, and then to answer it. Hanging up
	// at once could reset the connection before the peer has read the code.
	closeGrace = time.Second
	// maxReasonBytes is what a close frame holds beside its code.
	maxReasonBytes = 123
	// maxUnchargedBytes is above any message that holds no share of the memory budget, errors included.
	maxUnchargedBytes = 512 << 10
)

// socket is one connection.
type socket struct {
	*Transport
	conn     *websocket.Conn
	protocol *protocol
	exec     graphql.GraphExecutor
	// done is closed when the socket stops serving, which may be before the connection ends.
	done chan struct{}
	// requests holds a token for each query or mutation in progress.
	requests chan struct{}
	writeMu  sync.Mutex
	// backlog is the bytes of the small messages that wait for writeMu.
	backlog atomic.Int64

	// client does not change once operations can start.
	client admit.Client
	// hasSlot is set while the socket counts towards the client's streams.
	hasSlot atomic.Bool

	// Only the reader uses these.
	acknowledged bool
	stopWatching func() bool
	// stopWatchingKey is set once acknowledged is.
	stopWatchingKey func() bool
	// parent is for the operations that name none of their own.
	parent tracing.Parent

	mu            sync.Mutex
	operations    map[string]*operation
	subscriptions int
	// deadline closes the socket: first for want of connection_init, later when its token expires.
	deadline  *time.Timer
	keepAlive *time.Timer
}

func start(t *Transport, conn *websocket.Conn, exec graphql.GraphExecutor, client admit.Client, hasSlot bool, parent tracing.Parent) *socket {
	s := &socket{
		Transport:  t,
		conn:       conn,
		protocol:   current,
		exec:       exec,
		client:     client,
		parent:     parent,
		done:       make(chan struct{}),
		requests:   make(chan struct{}, maxRequests),
		operations: map[string]*operation{},
	}
	s.hasSlot.Store(hasSlot)
	t.Metrics.Sockets.Inc()
	switch conn.Subprotocol() {
	case legacy.name:
		s.protocol = legacy
	case "":
		s.close(closeBadSubprotocol, "the subprotocol must be graphql-transport-ws or graphql-ws")
	}
	conn.SetPongHandler(func(string) error { return s.awaitPeer() })
	s.schedule(&s.deadline, t.Timeouts.Init, func() { s.close(closeInitTimeout, "no connection_init in time") })
	s.schedule(&s.keepAlive, t.Timeouts.KeepAlive, s.ping)
	s.stopWatching = context.AfterFunc(t.Closing, s.goAway)
	go s.read()
	return s
}

// schedule replaces one of the socket's timers; with a nil run it only stops it.
func (s *socket) schedule(timer **time.Timer, wait time.Duration, run func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if *timer != nil {
		(*timer).Stop()
	}
	if run != nil && !s.stopped() {
		*timer = time.AfterFunc(wait, run)
	}
}

// ping sends a ping frame, which every websocket library answers by itself. So a vanished peer is
// noticed on the legacy subprotocol too, whose own keep-alive has no answer.
func (s *socket) ping() {
	s.schedule(&s.keepAlive, s.Timeouts.KeepAlive, s.ping)
	s.sendFrame(websocket.PingMessage, nil)
	if s.protocol == legacy {
		s.send(legacyKeepAliveMessage)
	}
}

// awaitPeer gives the peer until a ping has gone out and had time to be answered.
func (s *socket) awaitPeer() error {
	return s.conn.SetReadDeadline(time.Now().Add(s.Timeouts.KeepAlive + s.Timeouts.Write))
}

func (s *socket) send(text []byte) { s.sendFrame(websocket.TextMessage, text) }

func (s *socket) sendFrame(kind int, data []byte) {
	if !s.writeMu.TryLock() && !s.awaitWriter(int64(len(data))) {
		return
	}
	defer s.writeMu.Unlock()
	if s.stopped() {
		return
	}
	_ = s.conn.SetWriteDeadline(time.Now().Add(s.Timeouts.Write)) // only stores the time
	if err := s.conn.WriteMessage(kind, data); err != nil {
		s.drop(err)
	}
}

// awaitWriter takes writeMu for a message, or closes the socket if too much waits and the server has no memory for it.
func (s *socket) awaitWriter(size int64) bool {
	if size <= maxUnchargedBytes {
		defer s.backlog.Add(-size)
		if s.backlog.Add(size) > graph.SmallAnswer {
			held := s.Gate.Holding(s.client)
			defer held.Release()
			// The response that it was copied from is in memory too.
			if refusal := held.HoldWaiting(2 * size); refusal != nil {
				s.close(websocket.CloseTryAgainLater, string(refusal.Code)+": "+refusal.Message)
				return false
			}
		}
	}
	s.writeMu.Lock()
	return true
}

func (s *socket) stopped() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// stop ends all operations and timers, and reports whether this call was the first.
func (s *socket) stop() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped() {
		return false
	}
	close(s.done)
	for _, timer := range []*time.Timer{s.deadline, s.keepAlive} {
		if timer != nil {
			timer.Stop()
		}
	}
	for _, op := range s.operations {
		s.forget(op)
	}
	return true
}

// close tells the peer why the socket ends. It does not wait for a writer that is stuck.
func (s *socket) close(code int, reason string) {
	if !s.stop() {
		return
	}
	s.Metrics.SocketCloses.WithLabelValues(strconv.Itoa(code)).Inc()
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	// Whether or not the frame gets out, the connection ends.
	_ = s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(closeGrace))
	time.AfterFunc(closeGrace, func() { _ = s.conn.Close() })
}

// drop ends a connection that can no longer carry a close frame.
func (s *socket) drop(cause error) {
	if !s.stop() {
		return
	}
	if failure, ok := errors.AsType[net.Error](cause); ok && failure.Timeout() {
		s.Metrics.SocketCloses.WithLabelValues(strconv.Itoa(websocket.CloseAbnormalClosure)).Inc()
	}
	_ = s.conn.Close()
}

// goAway lets queries and mutations in progress answer, then closes. Subscriptions get no
// "complete", which would tell their clients not to subscribe again.
func (s *socket) goAway() {
	for range maxRequests {
		s.takeRequestToken()
	}
	s.close(websocket.CloseGoingAway, "the server is stopping")
}

// finish is the reader's last act.
func (s *socket) finish(cause error) {
	s.drop(cause)
	_ = s.conn.Close()
	s.stopWatching()
	if s.acknowledged {
		s.stopWatchingKey()
	}
	s.releaseSlot()
	s.open.Done()
	s.Metrics.Sockets.Dec()
}

// recoverPanic does for the socket's goroutines what net/http does for a handler's.
func (s *socket) recoverPanic() {
	if cause := recover(); cause != nil {
		s.Logger.Error("panic on a websocket", "cause", cause, "stack", string(debug.Stack()))
		s.close(closeInternal, "internal error")
	}
}
