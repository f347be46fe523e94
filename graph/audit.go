package graph

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

// audit logs an admin's or a moderator's action, with its outcome and key. Callers pass ids and numbers, and never
// names, metadata, reasons or segments' values, which may be personal.
func (r *resolver) audit(ctx context.Context, err error, details ...any) {
	if !isAudited(ctx) {
		return
	}
	if key := auth.KindFrom(ctx).KeyName; key != "" {
		details = append(details, "key", key)
	}
	r.Logger.With(
		"action", graphql.GetFieldContext(ctx).Field.Name,
		"outcome", cmp.Or(string(ranking.CodeOf(err)), "OK"),
	).InfoContext(ctx, "audit", details...)
}

func isAudited(ctx context.Context) bool {
	return slices.Contains(moderators.roles, auth.KindFrom(ctx).Role)
}

// beforehand reads what an action is about to change, for its line. A board that cannot be read must still be
// deletable, so a failure gives nil; and a silent store is not waited out twice.
func beforehand[T any](ctx context.Context, read func(context.Context) (*T, error)) *T {
	if !isAudited(ctx) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	value, _ := read(ctx)
	return value
}

func onBoard(name string) slog.Attr { return auditID("leaderboard", name) }
func onPlayer(id string) slog.Attr  { return auditID("playerId", id) }

// auditID cuts an id to the longest valid one, as refused actions are logged too.
func auditID(key, id string) slog.Attr { return slog.String(key, fmt.Sprintf("%.128s", id)) }
