package graph

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (m mutations) RemoveEntry(ctx context.Context, board, playerID string, periodAt, ifAchievedAt *time.Time) (*store.Moderation, error) {
	done, err := m.Store.Remove(ctx, store.Removal{Board: board, PlayerID: playerID, PeriodAt: periodAt, IfAchievedAt: ifAchievedAt})
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), moderated(done), inPeriod(periodAt))
	return done, err
}

func (m mutations) BanPlayer(ctx context.Context, board, playerID string, reason *string) (*store.Moderation, error) {
	done, err := m.Store.Ban(ctx, board, playerID, reason)
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), moderated(done))
	return done, err
}

func (m mutations) UnbanPlayer(ctx context.Context, board, playerID string) (*store.Moderation, error) {
	done, err := m.Store.Unban(ctx, board, playerID)
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), moderated(done))
	return done, err
}

func moderated(done *store.Moderation) slog.Attr {
	if done == nil {
		return slog.Attr{}
	}
	return slog.Group("", "changed", done.Changed, changed(valuesOfEntry(done.Removed), nil))
}

func (m mutations) UpdatePlayer(ctx context.Context, playerID string, name *string, metadata json.RawMessage) (*store.Player, error) {
	if err := needOwnID(auth.CallerFrom(ctx), playerID); err != nil {
		return nil, err
	}
	update := store.PlayerUpdate{Name: name, Metadata: metadata}
	given := givenArguments(ctx)
	_, update.SetName = given["name"]
	_, update.SetMetadata = given["metadata"]
	player, err := m.Store.UpdatePlayer(ctx, playerID, update)
	delete(given, "playerId")
	m.audit(ctx, err, onPlayer(playerID), "fields", slices.Sorted(maps.Keys(given)))
	return player, err
}

func (m mutations) UpdatePlayers(ctx context.Context, inputs []*generated.PlayerInput) ([]*store.Player, error) {
	edits := make([]store.PlayerEdit, len(inputs))
	for i, input := range inputs {
		edit := &edits[i]
		edit.PlayerID = input.PlayerID
		edit.Name, edit.SetName = input.Name.ValueOK()
		edit.Metadata, edit.SetMetadata = input.Metadata.ValueOK()
	}
	players, err := m.Store.UpdatePlayers(ctx, edits)
	m.audit(ctx, err, "players", len(inputs))
	return players, err
}

// givenArguments returns the field's arguments as they were sent, where null differs from omitted.
func givenArguments(ctx context.Context) map[string]any {
	return graphql.GetFieldContext(ctx).Field.ArgumentMap(graphql.GetOperationContext(ctx).Variables)
}

func (m mutations) ErasePlayer(ctx context.Context, playerID string) (*generated.Erasure, error) {
	removed, err := m.Store.Erase(ctx, playerID)
	m.audit(ctx, err, onPlayer(playerID), "entriesRemoved", removed)
	return &generated.Erasure{EntriesRemoved: removed}, err
}
