package socket

import (
	"net/http"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const maxSubscriptions = 100

var (
	errTooManySubscriptions = wire.Refuse(http.StatusTooManyRequests, ranking.LimitExceeded,
		"this socket is at its limit of %d subscriptions", maxSubscriptions)
	errStopped = wire.Refuse(http.StatusServiceUnavailable, ranking.Unavailable, "the socket has closed")
)

// remember adds op to the socket, unless that has stopped or op is one subscription too many.
func (s *socket) remember(op *operation, parsed *graphql.OperationContext) (refusal *wire.Refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped() {
		return errStopped
	}
	if parsed.Operation.Operation == ast.Subscription {
		if s.subscriptions == maxSubscriptions {
			return errTooManySubscriptions
		}
		if op.release, refusal = s.Gate.Subscriptions.Take(s.client, parsed, 0); refusal != nil {
			return refusal
		}
		s.subscriptions++
		s.Metrics.Subscriptions.Inc()
	}
	s.operations[op.id] = op
	return nil
}

// stopOperation cancels the operation with this id, and reports whether there was one.
func (s *socket) stopOperation(id string) bool {
	s.mu.Lock()
	op := s.operations[id]
	s.mu.Unlock()
	return op != nil && s.end(op)
}

// end cancels op, and reports whether it was still running. Its id may by now belong to another.
func (s *socket) end(op *operation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.operations[op.id] != op {
		return false
	}
	s.forget(op)
	return true
}

// forget needs s.mu held.
func (s *socket) forget(op *operation) {
	op.cancel()
	delete(s.operations, op.id)
	if op.isSubscription() {
		op.release()
		s.subscriptions--
		s.Metrics.Subscriptions.Dec()
	}
}
