package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
)

// maxKeptBytes is the largest buffer that a subscription keeps while it waits.
const maxKeptBytes = 16 << 10

// events stands between a live subscription and the channel that gqlgen reads, as gqlgen
// has no way to say why a channel closed, nor to take an event that is already written.
type events struct {
	// receive returns nil once the subscription has ended, and then its error. It is nil until the resolver succeeds.
	receive func() (any, error)
	// handOver puts an event where gqlgen's next response takes it from.
	handOver func(any)
}

type eventsKey struct{}

func follow[T any](ctx context.Context, sub *live.Subscription[T], err error) (<-chan T, error) {
	if err != nil {
		return nil, err
	}
	handed := make(chan T, 1)
	*ctx.Value(eventsKey{}).(*events) = events{
		receive: func() (any, error) {
			// The channel also closes when ctx ends.
			if event, open := <-sub.C; open {
				return event, nil
			}
			return nil, sub.Err()
		},
		handOver: func(event any) { handed <- event.(T) },
	}
	return handed, nil
}

// deliverEvents answers with each event of a subscription, and last with the error that ended it, on any transport.
func (r *resolver) deliverEvents(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	request := graphql.GetOperationContext(ctx)
	if request.Operation.Operation != ast.Subscription {
		return next(ctx)
	}
	fields := document.RootFields(request)
	if len(fields) != 1 {
		err := ranking.Errorf(ranking.InvalidInput, "query: a subscription must select one field, not %d", len(fields))
		return graphql.OneShot(r.failure(ctx, err))
	}
	source := &events{}
	responses := next(context.WithValue(ctx, eventsKey{}, source))
	if source.receive == nil {
		return responses
	}
	// gqlgen leaves the root field out of the paths of errors in events.
	root := &graphql.FieldContext{Object: "Subscription", Field: fields[0]}
	plan, opening := r.shortcut.planAt(graphql.WithFieldContext(ctx, root)), `{"`+fields[0].Alias+`":`
	// Like gqlgen's own, the response is valid until the next is asked for.
	var response graphql.Response
	ended := false
	return func(ctx context.Context) *graphql.Response {
		if ended {
			return nil
		}
		if cap(response.Data) > maxKeptBytes {
			response.Data = nil
		}
		event, err := source.receive()
		switch ended = event == nil || ctx.Err() != nil; {
		case err != nil:
			return r.failure(graphql.WithFieldContext(ctx, root), err)
		case ended:
			return nil
		}
		if json := r.shortcut.write(ctx, plan, event); json != nil {
			response.Data = append(append(append(response.Data[:0], opening...), json...), '}')
			return &response
		}
		// gqlgen writes an event without a pause in which to measure it.
		if !gaugeOf(ctx).admitRows(int(document.CostOf(request).AnswerBytes)) {
			return &response
		}
		source.handOver(event)
		return responses(graphql.WithFieldContext(ctx, root))
	}
}
