package socket

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
)

const (
	// With this many queries and mutations in progress, the socket is not read until one ends.
	maxRequests = 100
	maxIDBytes  = 256
)

// operation is a query, mutation or subscription that a socket is running.
type operation struct {
	id         string
	nextPrefix string
	cancel     context.CancelFunc
	// release is set for a subscription, and gives back what it was charged.
	release func()
}

func (op *operation) isSubscription() bool { return op.release != nil }

// startOperation checks an operation on the reader, and runs it on a goroutine of its own.
func (s *socket) startOperation(msg message) {
	params := s.paramsOf(msg)
	if params == nil {
		return
	}
	ctx := s.Tracer.Start(s.Tracer.ParentIn(params.Extensions, s.parent))
	if refusal := s.Gate.Throttle(s.client); refusal != nil {
		s.refuseOperation(ctx, msg.ID, refusal.Response())
		return
	}
	ctx = auth.WithCaller(graphql.StartOperationTrace(ctx), s.client.Caller)
	parsed, errs := s.exec.CreateOperationContext(ctx, params)
	if errs != nil {
		s.refuseOperation(ctx, msg.ID, s.exec.DispatchError(graphql.WithOperationContext(ctx, parsed), errs))
		return
	}
	tracing.Name(ctx, parsed)
	ctx, cancel := context.WithCancel(ctx)
	op := &operation{id: msg.ID, nextPrefix: s.protocol.nextPrefix(msg.ID), cancel: cancel}
	switch refusal := s.remember(op, parsed); {
	case refusal != nil:
		cancel()
		s.refuseOperation(ctx, op.id, refusal.Response())
	case op.isSubscription():
		go s.subscribe(ctx, op, parsed)
	case s.takeRequestToken():
		go s.answer(ctx, op, parsed)
	default:
		tracing.Failed(ctx, errStopped.Code)
		tracing.End(ctx)
	}
}

func (s *socket) refuseOperation(ctx context.Context, id string, resp *graphql.Response) {
	tracing.Answered(ctx, resp)
	tracing.End(ctx)
	s.reject(id, resp)
}

// paramsOf closes the socket and returns nil if msg breaks the protocol or comes too late.
func (s *socket) paramsOf(msg message) *graphql.RawParams {
	params := &graphql.RawParams{}
	switch err := wire.Decode(msg.Payload, params); {
	case !s.acknowledged:
		s.close(closeNotInitialised, "an operation before connection_init")
	case s.client.Withdrawn(): // the message overtook the close
		s.closeWithdrawn()
	case msg.ID == "" || len(msg.ID) > maxIDBytes:
		s.close(closeBadMessage, "an operation needs an id of 1 to 256 bytes")
	case err != nil:
		s.close(closeBadMessage, "the payload "+err.Error())
	// The legacy client can send an operation twice when it reconnects, and means the second to replace the first.
	case s.stopOperation(msg.ID) && s.protocol != legacy:
		s.close(closeDuplicateID, "Subscriber for "+msg.ID+" already exists")
	default:
		return params
	}
	return nil
}

func (s *socket) answer(ctx context.Context, op *operation, parsed *graphql.OperationContext) {
	defer func() { <-s.requests }()
	defer tracing.End(ctx)
	defer s.recoverPanic()
	held := s.Gate.Holding(s.client)
	defer held.Release()
	resp, refusal := s.Gate.Execute(ctx, s.exec, parsed, held)
	if refusal != nil {
		resp = refusal.Response()
	}
	tracing.Answered(ctx, resp)
	if resp != nil && ctx.Err() == nil {
		s.sendResponse(op, resp)
	}
	s.complete(op)
}

func (s *socket) subscribe(ctx context.Context, op *operation, parsed *graphql.OperationContext) {
	defer s.recoverPanic()
	ctx, held := s.Gate.StreamHolding(ctx, s.client)
	responses, ctx := s.exec.DispatchOperation(ctx, parsed)
	// As in read, the goroutine that waits starts with a small stack.
	go s.stream(ctx, op, tracing.EndAtFirstMessage(ctx, responses), held)
}

func (s *socket) stream(ctx context.Context, op *operation, responses graphql.ResponseHandler, held *admit.Holding) {
	defer s.recoverPanic()
	defer held.Release()
	for resp := responses(ctx); resp != nil && ctx.Err() == nil; resp = responses(ctx) {
		s.sendResponse(op, resp)
		held.Release()
		s.Metrics.Messages.Inc()
	}
	s.complete(op)
}

// sendResponse ends op with the protocol's error message if resp has no data.
func (s *socket) sendResponse(op *operation, resp *graphql.Response) {
	if len(resp.Data) == 0 {
		if s.end(op) {
			s.reject(op.id, resp)
		}
		return
	}
	s.Metrics.CountErrors(resp)
	buf := wire.GetBuffer()
	buf.WriteString(op.nextPrefix)
	wire.WriteResponse(buf, resp)
	buf.WriteByte('}')
	s.send(buf.Bytes())
	wire.PutBuffer(buf)
}

func (s *socket) reject(id string, resp *graphql.Response) {
	s.Metrics.CountErrors(resp)
	s.send(s.protocol.errorMessage(id, resp.Errors))
}

// complete frees the id before it tells the client, who may use it again at once.
func (s *socket) complete(op *operation) {
	if s.end(op) {
		s.send(encode(message{ID: op.id, Type: "complete"}))
	}
}

// takeRequestToken waits for room for one more request, and reports false if the socket stopped first.
func (s *socket) takeRequestToken() bool {
	select {
	case s.requests <- struct{}{}:
		return true
	case <-s.done:
		return false
	}
}
