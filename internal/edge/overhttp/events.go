package overhttp

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
)

// The events of the graphql-sse protocol, in its distinct connections mode.
var (
	keepAliveComment = []byte(":\n\n")
	// EventSource drops an event that has no data field.
	completeEvent = []byte("event: complete\ndata:\n\n")
	// With no complete event before the end, clients connect again.
	reconnectComment = []byte(": the token expired, the key was withdrawn or the server is stopping; connect again\n\n")
)

func (t *Transport) subscribe(
	w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor, op *graphql.OperationContext, client admit.Client,
) *wire.Refusal {
	if refusal := t.Gate.Streams.Take(client, 1); refusal != nil {
		return refusal
	}
	defer t.Gate.Streams.Release(client, 1)
	release, refusal := t.Gate.Subscriptions.Take(client, op, headerBytes(r))
	if refusal != nil {
		return refusal
	}
	defer release()
	t.Metrics.EventStreams.Inc()
	defer t.Metrics.EventStreams.Dec()
	t.Metrics.Subscriptions.Inc()
	defer t.Metrics.Subscriptions.Dec()

	ctx, cancel := context.WithCancel(auth.WithCaller(r.Context(), client.Caller))
	defer cancel()
	defer context.AfterFunc(t.Closing, cancel)()
	defer client.OnWithdrawal(cancel)()
	if !client.Expires.IsZero() {
		defer time.AfterFunc(time.Until(client.Expires), cancel).Stop()
	}

	ctx, held := t.Gate.StreamHolding(ctx, client)
	defer held.Release()
	responses, opCtx := exec.DispatchOperation(ctx, op)
	responses = tracing.EndAtFirstMessage(ctx, responses)
	stream := t.openStream(w, cancel)
	defer stream.close()
	stream.keepAlive(t.Timeouts.KeepAlive)
	for {
		resp := responses(opCtx)
		switch {
		case ctx.Err() != nil || client.Withdrawn():
			stream.write(reconnectComment)
			return nil
		case resp == nil:
			stream.write(completeEvent)
			return nil
		}
		t.Metrics.CountErrors(resp)
		t.Metrics.Messages.Inc()
		stream.next(resp)
		held.Release()
	}
}

// headerBytes estimates what net/http keeps of a request until its handler returns.
func headerBytes(r *http.Request) int {
	const bytesPerLine = 128
	size := len(r.RequestURI) + len(r.Host)
	for name, values := range r.Header {
		for _, value := range values {
			size += bytesPerLine + len(name) + len(value)
		}
	}
	return size
}

func (t *Transport) sendOneEvent(w http.ResponseWriter, resp *graphql.Response) {
	stream := t.openStream(w, func() {})
	stream.next(resp)
	stream.write(completeEvent)
}

// eventStream is a response that the handler and the keep-alive timer both write to.
type eventStream struct {
	w            http.ResponseWriter
	writeTimeout time.Duration
	onFailure    func()

	mu     sync.Mutex
	timer  *time.Timer
	closed bool
}

func (t *Transport) openStream(w http.ResponseWriter, onFailure func()) *eventStream {
	header := w.Header()
	header.Set("Content-Type", "text/event-stream; charset=utf-8")
	header.Set("Cache-Control", "no-store, no-transform")
	header.Set("X-Accel-Buffering", "no") // or nginx holds events back
	return &eventStream{w: w, writeTimeout: t.Timeouts.Write, onFailure: onFailure}
}

// keepAlive sends a comment now, which also sends the headers, and again after each interval.
func (s *eventStream) keepAlive(interval time.Duration) {
	s.write(keepAliveComment)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.timer = time.AfterFunc(interval, func() { s.keepAlive(interval) })
	}
}

func (s *eventStream) next(resp *graphql.Response) {
	buf := wire.GetBuffer()
	defer wire.PutBuffer(buf)
	buf.WriteString("event: next\ndata: ")
	start := buf.Len()
	wire.WriteResponse(buf, resp)
	// A line break in JSON is only white space, but here it would end the event.
	payload := buf.Bytes()[start:]
	for i, c := range payload {
		if c == '\n' || c == '\r' {
			payload[i] = ' '
		}
	}
	buf.WriteString("\n\n")
	s.write(buf.Bytes())
}

func (s *eventStream) write(event []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	controller := http.NewResponseController(s.w)
	// A failure of either call shows again in Flush.
	_ = controller.SetWriteDeadline(time.Now().Add(s.writeTimeout))
	_, _ = s.w.Write(event)
	if controller.Flush() != nil {
		s.closed = true
		s.onFailure()
	}
}

// close makes sure that nothing touches the response once the handler has returned.
func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	if s.timer != nil {
		s.timer.Stop()
	}
}
