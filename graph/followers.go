package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// No answer names a board that the caller may not read.

func (leaderboardFields) Followers(ctx context.Context, table *store.Table) ([]*store.Table, error) {
	followers, err := table.Followers(ctx)
	return readableAmong(ctx, followers, func(t *store.Table) *store.Table { return t }), unnamed(ctx, "followers", err)
}

// unnamed rewords a failure to read another board, as the store's message may name it.
func unnamed(ctx context.Context, field string, err error) error {
	if ranking.CodeOf(err) != ranking.Unavailable || readsEveryBoard(auth.KindFrom(ctx)) {
		return err
	}
	return &ranking.Error{Code: ranking.Unavailable, Message: field + ": cannot be read at present", Cause: err}
}

type submissionFields struct{}

func (submissionFields) Followers(ctx context.Context, result *store.Result) ([]*store.Result, error) {
	return readableAmong(ctx, result.Followers(), func(r *store.Result) *store.Table { return r.Table }), nil
}

func readableAmong[T any](ctx context.Context, items []T, tableOf func(T) *store.Table) []T {
	allow, readable := readableBy(auth.KindFrom(ctx)), make([]T, 0, len(items))
	for _, item := range items {
		if allow.Check(tableOf(item).Settings) == nil {
			readable = append(readable, item)
		}
	}
	return readable
}

func (f settingsFields) Source(ctx context.Context, settings *ranking.Settings) (*string, error) {
	allow := readableBy(auth.KindFrom(ctx))
	if settings.Source == nil || allow == nil {
		return settings.Source, nil
	}
	source, err := f.store.Table(ctx, *settings.Source)
	switch {
	case err == nil && allow.Check(source.Settings) == nil:
		return settings.Source, nil
	case ranking.CodeOf(err) == ranking.NotFound:
		return nil, nil
	}
	return nil, unnamed(ctx, "source", err)
}
