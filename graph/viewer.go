package graph

import (
	"context"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (queries) Viewer(ctx context.Context) (*auth.Caller, error) {
	return new(auth.CallerFrom(ctx)), nil
}

type viewerFields struct{ store *store.Store }

func (f viewerFields) Player(ctx context.Context, caller *auth.Caller) (*store.Player, error) {
	if caller.Role != auth.Player {
		return nil, nil
	}
	return f.store.Player(ctx, caller.PlayerID)
}

func (viewerFields) KeyName(_ context.Context, caller *auth.Caller) (*string, error) {
	return nilIfZero(caller.KeyName), nil
}

func (viewerFields) Prefix(_ context.Context, caller *auth.Caller) (*string, error) {
	return nilIfZero(caller.Prefix), nil
}
