package graph

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// maxMessageRunes cuts messages that quote the request, which may be megabytes long.
	maxMessageRunes = 500
	// maxErrorBytes bounds the errors below a response's root fields. Every row may have one, with a path as long as the query.
	maxErrorBytes = 256 << 10
)

// presenter decides what a client learns of an error.
type presenter struct {
	logger *slog.Logger
}

func (p presenter) present(ctx context.Context, err error) *gqlerror.Error {
	// A copy, since concurrent requests may have been given one error.
	shown := *graphql.DefaultErrorPresenter(ctx, err)
	if shown.Extensions["code"] == nil { // else it was refused before it ran
		public := p.public(ctx, err)
		// The error's own path would count the names of arguments too.
		if len(graphql.GetFieldContext(ctx).Path()) > 1 && graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation {
			public = afterWrite(public)
		}
		shown.Err, shown.Message = public, public.Message
		shown.Extensions = map[string]any{"code": string(public.Code)}
	}
	shown.Message = fmt.Sprintf("%.*s", maxMessageRunes, shown.Message)
	return &shown
}

// public returns what may be shown of err. The text of an unexpected error goes to the log only.
func (p presenter) public(ctx context.Context, err error) *ranking.Error {
	known, ok := errors.AsType[*ranking.Error](err)
	switch {
	case ok && known.Code != ranking.Internal:
		noteSilence(ctx, known.Code)
		return known
	case ok:
		p.logger.ErrorContext(ctx, "internal error", "error", err.Error(), "cause", known.Cause)
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return &ranking.Error{Code: ranking.OutcomeUnknown, Message: "the request was cancelled"}
	default:
		p.logger.ErrorContext(ctx, "internal error", "error", err.Error())
	}
	return &ranking.Error{Code: ranking.Internal, Message: "internal error; the server's log has the cause"}
}

// afterWrite rewords an error in a mutation's answer, which must not suggest that nothing was written.
func afterWrite(err *ranking.Error) *ranking.Error {
	if err.Code == ranking.Unavailable {
		return &ranking.Error{Code: ranking.OutcomeUnknown, Message: "the mutation was applied, but the store did not answer for this field"}
	}
	return &ranking.Error{Code: err.Code, Message: err.Message + " (the mutation itself was applied)"}
}

// failure returns the response of an operation that err stops at the field in ctx, if there is one.
func (p presenter) failure(ctx context.Context, err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{p.present(ctx, graphql.AddFieldLocationToError(ctx, err))}}
}

// recovered presents a panic itself, as the websocket transport shows its result as it is.
func (p presenter) recovered(ctx context.Context, value any) error {
	return p.present(ctx, fmt.Errorf("panic: %v\n%s", value, debug.Stack()))
}

// cutErrors keeps the error of every root field, which says whether a mutation applied, and the first of the others.
func cutErrors(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	response := next(ctx)
	if response == nil || len(response.Errors) == 0 {
		return response
	}
	var kept, left gqlerror.List
	size := 0
	for _, err := range response.Errors {
		if len(err.Path) > 1 {
			if size += sizeOfError(err); size > maxErrorBytes {
				left = append(left, err)
				continue
			}
		}
		kept = append(kept, err)
	}
	if len(left) > 0 {
		response.Errors = append(kept, &gqlerror.Error{
			Message: fmt.Sprintf("%d more errors are left out; the first: %s", len(left), left[0].Message), Extensions: left[0].Extensions,
		})
	}
	return response
}

// sizeOfError is about the size of err as JSON.
func sizeOfError(err *gqlerror.Error) int {
	const punctuationAndCode, perStep = 128, 6
	size := punctuationAndCode + len(err.Message)
	for _, step := range err.Path {
		name, _ := step.(ast.PathName)
		size += perStep + len(name)
	}
	return size
}
