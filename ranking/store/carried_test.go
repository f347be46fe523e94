package store

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func (w *world) profilesOf(entries ...*Entry) (players []*Player) {
	for _, e := range entries {
		players = append(players, must(e.Player(w.Context())))
	}
	return players
}

// countProfileReads counts the round trips that are for profiles alone.
func (w *world) countProfileReads() *atomic.Int64 {
	var reads atomic.Int64
	w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
		if commands[0].Name() == "mget" {
			reads.Add(1)
		}
		return nil
	}))
	return &reads
}

func TestProfilesComeWithTheirRowsOutsideACluster(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: byClan(ranking.TeamRules{})})
		w.follow("too", ranking.Settings{})
		for i, player := range []string{"kim", "%1}{", "nameless"} {
			w.submitIn("clan", "owls", player, int64(i))
		}
		must(w.UpdatePlayers(ctx, append(named("Named", "kim", "clan:owls"), PlayerEdit{"%1}{", PlayerUpdate{SetMetadata: true, Metadata: []byte(`{"a":"\u0000\n"}`)}})))
		read := func(table *Table, withProfile bool) (entries []*Entry) {
			result := must(w.try(Submission{PlayerID: "kim", Score: ranking.Whole(0), WithProfile: withProfile}))
			entries = append(entries, result.Entry, result.Followers()[0].Entry, must(table.Entry(ctx, "kim")))
			for _, page := range []*Page{
				must(table.Entries(ctx, Range{})), must(table.Around(ctx, "kim", 2)), must(table.Among(ctx, []string{"absent", "kim", "nameless"})),
				must(must(table.In(ctx, clans)).Entries(ctx, Range{})),
			} {
				entries = append(entries, page.Entries...)
			}
			return entries
		}
		want, reads := w.profilesOf(read(w.table(), false)...), w.countProfileReads()
		require.Len(w, want, 11)
		carried := read(w.table().WithProfiles(), true)
		require.Equal(w, want, w.profilesOf(carried...))
		require.Equal(w, w.boards.Link.IsCluster(), reads.Load() > 0)

		must(w.UpdatePlayers(ctx, named("Renamed", "kim")))
		require.Equal(w, "Renamed", *w.profilesOf(carried[0].Clone())[0].Name)
	})
}

func TestAPageWithTooManyProfilesReadsThemAfterwards(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		var scores []Submission
		var edits []PlayerEdit
		for i := range 501 {
			player := fmt.Sprint("p", i)
			scores, edits = append(scores, Submission{Board: w.name, PlayerID: player}), append(edits, named(player, player)...)
		}
		w.SubmitAll(w.Context(), scores)
		want, reads := must(w.UpdatePlayers(w.Context(), edits)), w.countProfileReads()
		page := must(w.table().WithProfiles().Entries(w.Context(), Range{First: new(501)}))
		require.Equal(w, want, w.profilesOf(page.Entries...))
		require.Positive(w, reads.Load())
	})
}

func TestOnlyThoseWhoAskGetTheProfilesOfABatch(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.submit("kim", 1)
		table, plain := w.table(), make([][]*Entry, 32)
		var all sync.WaitGroup
		for i := range plain {
			for _, asks := range []bool{true, false} {
				all.Go(func() {
					from := map[bool]*Table{true: table.WithProfiles(), false: table}[asks]
					entries := []*Entry{
						must(from.Entries(w.Context(), Range{})).Entries[0], must(from.Entry(w.Context(), "kim")),
						must(w.try(Submission{PlayerID: "kim", WithProfile: asks})).Entry,
					}
					if !asks {
						plain[i] = entries
					}
				})
			}
		}
		all.Wait()
		later := must(w.UpdatePlayers(w.Context(), named("Later", "kim")))[0]
		for _, entries := range plain {
			assert.Equal(w, []*Player{later, later, later}, w.profilesOf(entries...))
		}
	})
}

func TestAScoreCountsThoughItsScriptMayNotReadProfiles(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	w := newWorld(t, server.Client())
	w.start(ranking.Settings{})
	kim := must(w.UpdatePlayers(t.Context(), named("Kim", "kim")))

	server.Do("ACL", "SETUSER", "default", "-mget")
	result := must(w.try(Submission{PlayerID: "kim", Score: ranking.Whole(5), WithProfile: true}))
	entry := must(w.table().WithProfiles().Entry(t.Context(), "kim"))
	server.Do("ACL", "SETUSER", "default", "+mget")
	require.Equal(t, append(kim, kim...), w.profilesOf(result.Entry, entry))
	w.requireRows("1 kim 5")
}
