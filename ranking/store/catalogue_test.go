package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// contents prints every key with all that it holds.
func (w *world) contents() map[string]string {
	contents := map[string]string{}
	var mu sync.Mutex
	readNode := func(ctx context.Context, node *redis.Client) error {
		for _, key := range node.Keys(ctx, "*").Val() {
			command := map[string][]any{
				"string": {"get", key}, "hash": {"hgetall", key}, "zset": {"zrange", key, 0, -1}, "stream": {"xrange", key, "-", "+"},
			}[node.Type(ctx, key).Val()]
			mu.Lock()
			contents[key] = fmt.Sprint(node.Do(ctx, command...).Val())
			mu.Unlock()
		}
		return nil
	}
	if cluster, ok := w.client.(*redis.ClusterClient); ok {
		require.NoError(w, cluster.ForEachMaster(w.Context(), readNode))
	} else {
		require.NoError(w, readNode(w.Context(), w.client.(*redis.Client)))
	}
	return contents
}

// requireTidy walks the store. Each key must be in the catalogue, and have an owner that still needs it.
func (w *world) requireTidy() {
	w.Helper()
	require.Empty(w, w.strayKeys())
}

func (w *world) strayKeys() (strays []string) {
	registry := w.client.HGetAll(w.Context(), string(w.boards.Keys.Registry())).Val()
	boardAt := map[keys.Location]string{}
	for name, location := range registry {
		boardAt[keys.Location(location)] = name
	}
	for key := range w.contents() {
		if fault := w.faultOf(key, boardAt); fault != "" && w.boards.Keys.Owns(key) {
			strays = append(strays, key+" "+fault)
		}
	}
	return strays
}

func (w *world) faultOf(key string, boardAt map[keys.Location]string) string {
	ctx := w.Context()
	e, isKnown := w.boards.Keys.Explain(key)
	if !isKnown {
		return "is not in the catalogue"
	}
	kind, expires, board := w.client.Type(ctx, key).Val(), w.client.PTTL(ctx, key).Val() > 0, w.boards.Keys.Board(e.Location)
	isMark := key == string(board.State().Plain) && w.client.Exists(ctx, string(board.State().Marked)).Val() == 1
	switch {
	case kind != e.Type && !isMark:
		return "is a " + kind
	case e.End == keys.Expiring && !expires:
		return "never expires"
	case (e.Name == "once" || e.Name == "receipts") && boardAt[e.Location] == "":
		return "is a receipt of a deleted board"
	case e.End == keys.Expiring, e.End == keys.AsTombstone && expires:
	case w.boards.Keys.IsOfIndex(key): // a server may stop during its pass
	case e.Owner == keys.OfJobs, e.Name == "withdrawn", e.Name == "discarded":
		return "is of an unfinished job"
	case e.Owner == keys.OfSlot && !slices.Contains(slices.Collect(maps.Values(boardAt)), w.client.Get(ctx, key).Val()),
		e.Location != "" && boardAt[e.Location] == "":
		return "is of a deleted board"
	case e.Owner == keys.OfTable:
		whole := keys.TableID{Period: e.Table.Period}
		if w.client.ZScore(ctx, string(board.Index()), whole.String()).Err() != nil ||
			e.Table != whole && w.client.ZScore(ctx, string(board.Scopes(whole)), e.Table.Scope).Err() != nil {
			return "is of a table that was dropped or reset"
		}
		if _, err := must(w.Table(ctx, boardAt[e.Location])).table.Rules.Kept("", e.Table); err != nil {
			return "is of an expired period"
		}
	}
	return ""
}

// useEveryKey leaves a key of each kind that a plain board has.
func (w *world) useEveryKey(players ...string) {
	for _, player := range players {
		must(w.try(Submission{PlayerID: player, Metadata: []byte(`{"a":1}`), IdempotencyKey: fmt.Sprint(w.table().Version)}))
		must(w.UpdatePlayer(w.Context(), player, PlayerUpdate{SetName: true, Name: &player}))
	}
	must(w.Ban(w.Context(), w.name, players[0], nil))
}

func TestNothingIsLeftBehind(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		for _, settings := range []ranking.Settings{
			{Ranks: ranking.Dense, Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(1)}},
			{Encoding: ranking.Composite},
			{Encoding: ranking.Composite, RedisKey: new("shared")},
		} {
			w.start(settings)
			for i := range 4 {
				w.travel(monday.Add(time.Duration(i) * day))
				w.useEveryKey(fmt.Sprint("banned}:", i), "secret", "other")
				w.requireTidy()
			}
			must(w.Erase(ctx, "secret"))
			w.requireTidy()
			require.NotContains(w, fmt.Sprint(w.contents()), "secret")
			must(w.Reset(ctx, w.name))
			w.requireTidy()
			w.useEveryKey("last", "other")
			must(w.Delete(ctx, w.name))
			w.requireTidy()
		}
	})
}

func TestTheWalkFindsStrayKeys(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		board, deleted := w.board().Keys, w.boards.Keys.Board("deleted 1")
		for key, fault := range map[string]string{
			board.Base + "thrones":                      "is not in the catalogue",
			board.Base + "0:thrones":                    "is not in the catalogue",
			string(board.BannedIDs()):                   "is a hash",
			string(board.Table(keys.TableID{}).Hidden):  "is of a table that was dropped or reset",
			string(deleted.Bans()):                      "is of a deleted board",
			string(w.boards.Keys.Jobs("kind").Progress): "is of an unfinished job",
		} {
			w.client.HSet(w.Context(), key, "a", "b")
			require.Equal(w, []string{key + " " + fault}, w.strayKeys())
			w.client.Del(w.Context(), key)
		}
	})
}
