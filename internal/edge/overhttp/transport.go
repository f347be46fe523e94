// Package overhttp is GraphQL over HTTP: POST or GET, answered with JSON or with server-sent events.
package overhttp

import (
	"context"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
	"github.com/tiebreak/tiebreak/ranking"
)

var (
	errNeedsStream = wire.Refuse(http.StatusBadRequest, ranking.InvalidInput,
		"a subscription needs a websocket, or the header Accept: text/event-stream; multipart responses are not served")
	errMutationByGET = wire.Refuse(http.StatusMethodNotAllowed, ranking.InvalidInput, "a mutation needs POST")
)

// Transport serves every request that is not a websocket's handshake.
type Transport struct {
	Gate     *admit.Gate
	Metrics  *metrics.Metrics
	Timeouts wire.Timeouts
	// Closing ends event streams when the server shuts down.
	Closing context.Context

	// Traced queries share only with each other, so that the execution which a span links to is exported too.
	queries, tracedQueries sharing
}

// Supports implements graphql.Transport.
func (*Transport) Supports(*http.Request) bool { return true }

// Do implements graphql.Transport.
func (t *Transport) Do(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) {
	if refusal := t.serve(w, r, exec); refusal != nil {
		t.Metrics.Failed(refusal.Code)
		tracing.Failed(r.Context(), refusal.Code)
		refusal.Send(w)
	}
}

func (t *Transport) serve(w http.ResponseWriter, r *http.Request, exec graphql.GraphExecutor) *wire.Refusal {
	client, refusal := t.Gate.Identify(r)
	if refusal != nil {
		return refusal
	}
	if refusal := t.Gate.Throttle(client); refusal != nil {
		return refusal
	}
	held := t.Gate.Holding(client)
	defer held.Release()
	resp, subscription, refusal := t.readAndAnswer(r, exec, client.Caller, held)
	if subscription != nil {
		held.Release()
		return t.subscribe(w, r, exec, subscription, client)
	} else if resp == nil {
		return refusal // nil if the client has left
	}
	t.Metrics.CountErrors(resp)
	tracing.Answered(r.Context(), resp)
	// Some clients list every type that they can read. They get events only for a subscription.
	if accept := r.Header.Get("Accept"); takesEvents(r) && !strings.Contains(accept, "json") {
		t.sendOneEvent(w, resp)
	} else {
		sendJSON(w, r, resp, accept)
	}
	return nil
}

func takesEvents(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/event-stream")
}

// readAndAnswer runs the operation in r, or takes the response of an identical query.
// It returns a subscription unstarted, so that the stream does not hold the body or its share of the budget.
func (t *Transport) readAndAnswer(
	r *http.Request, exec graphql.GraphExecutor, caller auth.Caller, held *admit.Holding,
) (resp *graphql.Response, subscription *graphql.OperationContext, refusal *wire.Refusal) {
	buf := wire.GetBuffer()
	defer wire.PutBuffer(buf)
	if refusal := readText(r, caller.Role, held, buf); refusal != nil {
		return nil, nil, refusal
	}
	text := buf.Bytes()

	ctx, queries := r.Context(), &t.queries
	if tracing.IsRecording(ctx) {
		queries = &t.tracedQueries
	}
	var line *line
	turn, leads := queries.await(caller, r.Method, text)
	switch {
	case leads:
		ctx, line = context.WithoutCancel(ctx), turn.line // the others still want the answer if this client leaves
		defer queries.finish(turn)
	case turn != nil && turn.response != nil:
		tracing.Shared(ctx, turn.op, turn.span)
		// This client may take longer over it than the one whose execution it was.
		if refusal := held.HoldAnswer(int64(len(turn.response.Data))); refusal != nil {
			return nil, nil, refusal
		}
		t.Metrics.Answered(ctx, turn.op)
		return turn.response, nil, nil
	}

	params, refusal := parseParams(r, text)
	if refusal != nil {
		return nil, nil, refusal
	}
	watch := &auth.Watch{Context: auth.WithCaller(ctx, caller)}
	op, errs := exec.CreateOperationContext(watch, params)
	if errs != nil {
		return exec.DispatchError(graphql.WithOperationContext(watch, op), errs), nil, nil
	}
	tracing.Name(ctx, op)
	isOneOfMany := caller != caller.Kind()
	switch {
	case op.Operation.Operation == ast.Mutation && r.Method == http.MethodGet:
		return nil, nil, errMutationByGET
	case op.Operation.Operation == ast.Subscription && takesEvents(r):
		return nil, op, nil
	case op.Operation.Operation == ast.Subscription:
		return nil, nil, errNeedsStream
	case isOneOfMany && admit.IsHeavy(op, caller.Role):
		// It waits behind this player's other heavy operations, and no other player should.
	case op.Operation.Operation == ast.Query && !leads:
		line = queries.enter(caller, r.Method, text)
		defer queries.leave(line)
	}
	resp, refusal = t.Gate.Execute(watch, exec, op, held)
	if isOneOfMany && watch.AskedWho() {
		queries.markPersonal(line)
	} else if leads && resp != nil && len(resp.Data) > 0 {
		turn.op, turn.response, turn.span = op, resp, trace.SpanFromContext(ctx)
	}
	return resp, nil, refusal
}
