package graph

import (
	"context"
	"strings"

	"github.com/tiebreak/tiebreak/graph/scalar"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

func (q queries) Node(ctx context.Context, id string) (scalar.Node, error) {
	node, err := q.find(ctx, auth.CallerFrom(ctx), id)
	if ranking.CodeOf(err) == ranking.NotFound {
		return nil, nil
	}
	return node, err
}

func (q queries) find(ctx context.Context, caller auth.Caller, id string) (scalar.Node, error) {
	text := revealed(id)
	if tableID, is := strings.CutPrefix(text, tablePrefix); is {
		return q.Store.TableByID(ctx, tableID, readableBy(caller))
	}
	if name, is := strings.CutPrefix(text, settingsPrefix); is {
		table, err := q.Leaderboard(ctx, name, nil, nil)
		if table == nil {
			return nil, err
		}
		return table.Settings, err
	}
	if playerID, is := strings.CutPrefix(text, playerPrefix); is {
		if signedIn.admit("node", caller) != nil || ranking.ValidatePlayerID("id", playerID) != nil {
			return nil, nil
		}
		return q.Store.Player(ctx, playerID)
	}
	return q.findRun(ctx, caller, id)
}

func (q queries) findRun(ctx context.Context, caller auth.Caller, id string) (scalar.Node, error) {
	run, err := q.Store.RunByID(ctx, id, readableBy(caller))
	if err != nil || actsFor(caller, run.Board, run.PlayerID) {
		return run, err
	}
	if isPublic, err := run.IsPublic(ctx); !isPublic {
		return nil, err
	}
	return run, nil
}
