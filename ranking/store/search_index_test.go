package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// indexWrite is in no script call but the writes to the name index.
const indexWrite = ":indexed\n"

// indexedWords returns each "word player" in the index, whose two keys must agree.
func (w *world) indexedWords() (members []string) {
	var listed []string
	for n := range keys.IndexShards {
		shard := w.boards.Keys.IndexShard(n)
		for _, member := range w.client.ZRange(w.Context(), string(shard.Words), 0, -1).Val() {
			members = append(members, strings.Replace(member, "\x00", " ", 1))
		}
		for player, words := range w.client.HGetAll(w.Context(), string(shard.Indexed)).Val() {
			for word := range strings.SplitSeq(words, " ") {
				listed = append(listed, word+" "+player)
			}
		}
	}
	slices.Sort(members)
	slices.Sort(listed)
	require.Equal(w, members, listed)
	return members
}

// storeProfile writes as the first release does, past the index.
func (w *world) storeProfile(player, stored string) {
	require.NoError(w, w.client.Set(w.Context(), string(w.boards.Keys.Profile(player)), stored, 0).Err())
}

// beforeIndexWrites calls do as each write to the index is about to be sent, but for those that do causes.
func (w *world) beforeIndexWrites(do func()) {
	var isBusy atomic.Bool
	w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
		if args := commands[0].Args(); args[0] == "evalsha" && strings.Contains(plainText(args), indexWrite) && !isBusy.Swap(true) {
			defer isBusy.Store(false)
			do()
		}
		return nil
	}))
}

func TestTheIndexHoldsOnlyPresentNames(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		must(w.UpdatePlayers(ctx, append(named("First", "kim"), named("Old Name", "kim", "abe", "zoe", "max", "lee")...)))
		require.NoError(w, w.rename("kim", "New Name"))
		require.NoError(w, w.rename("lee", ""))
		must(w.UpdatePlayer(ctx, "abe", PlayerUpdate{SetName: true}))
		must(w.Erase(ctx, "zoe"))
		seen := &spy{}
		must(w.UpdatePlayer(seen.on(ctx), "max", PlayerUpdate{SetMetadata: true, Metadata: []byte(`{"a":1}`)}))
		require.NotContains(w, seen.sent.String(), "#index")
		require.Equal(w, []string{"name kim", "name max", "new kim", "old max"}, w.indexedWords())
		w.requireTidy()
	})
}

func TestADelayedWriteToTheIndexUndoesNothing(t *testing.T) {
	each(t, func(w *world) {
		n := w.tapNetwork()
		for _, isLost := range []bool{false, true} {
			deliver := n.hold(indexWrite, isLost, func() error { return w.rename("secret", "Old") })
			must(w.Erase(w.Context(), "secret"))
			deliver()
			require.NotContains(w, fmt.Sprint(w.contents()), "secret")

			deliver = n.hold(indexWrite, isLost, func() error { return errOf(w.Erase(w.Context(), "kim")) })
			require.NoError(w, w.rename("kim", "Back"))
			deliver()
			require.Equal(w, []string{"back kim"}, w.indexedWords())
			must(w.Erase(w.Context(), "kim"))
		}
	})
}

func TestAnErasureOutlastsAnOlderWriteThatOvertakesIt(t *testing.T) {
	each(t, func(w *world) {
		deliver := w.tapNetwork().hold(indexWrite, true, func() error { return w.rename("secret", "Old") })
		w.beforeIndexWrites(sync.OnceFunc(deliver))
		must(w.Erase(w.Context(), "secret"))
		require.Empty(w, w.indexedWords())
	})
}

func TestARenameEndsThoughAnotherOvertakesItEachTime(t *testing.T) {
	each(t, func(w *world) {
		others := 0
		w.beforeIndexWrites(func() {
			others++
			assert.NoError(w, w.rename("kim", fmt.Sprint("Other", others)))
			w.storeProfile("kim", "\"Next\"\n") // as by one whose write to the index is still to come
		})
		require.NoError(w, w.rename("kim", "Mine"))
		require.Equal(w, []string{"other2 kim"}, w.indexedWords())
	})
}

func TestConcurrentRenamesConverge(t *testing.T) {
	each(t, func(w *world) {
		var writers sync.WaitGroup
		for i := range 8 {
			writers.Go(func() {
				for j := range 5 {
					assert.NoError(w, errOf(w.UpdatePlayers(w.Context(), named(fmt.Sprintf("n%d%d", i, j), "abe", "kim"))))
				}
			})
		}
		writers.Wait()
		require.ElementsMatch(w, []string{*w.profile("abe").Name + " abe", *w.profile("kim").Name + " kim"}, w.indexedWords())
	})
}

func TestAPassAlignsTheIndexBothWaysAndThenWritesNothing(t *testing.T) {
	each(t, func(w *world) {
		neighbour := newWorld(w.T, w.client)
		w.Store = must(New(w.client, Config{Prefix: `t*[\?k`, Logger: w.logger}))
		defer w.Close()
		neighbour.storeProfile("stranger", "\"Stranger\"\n")
		w.searchLimits = byIndex
		w.start(ranking.Settings{})
		w.cast("kim=Old", "secret=Old", "same=Same", "damaged=Old")
		w.submit("a}:b", 1)
		w.storeProfile("kim", "\"New\"\n")
		w.storeProfile("a}:b", "\"N\\u00e9w\"\n{}")
		w.storeProfile("damaged", "\"Old\n")
		w.storeProfile("nameless", "\n{}")
		w.client.Del(w.Context(), string(w.boards.Keys.Profile("secret")))
		w.requireFound("old", "")

		require.Contains(w, w.passIndex(), ":words")
		require.Equal(w, []string{"new a}:b", "new kim", "same same"}, w.indexedWords())
		w.requireFound("new", "1:kim 5:a}:b")
		require.NotContains(w, w.passIndex(), ":words")
	})
}

func TestAPassDoesNotPutAnErasedNameBack(t *testing.T) {
	each(t, func(w *world) {
		w.storeProfile("secret", "\"Old\"\n")
		erasures := 0
		w.beforeIndexWrites(func() {
			erasures++
			assert.NoError(w, errOf(w.Erase(w.Context(), "secret")))
		})
		w.passIndex()
		require.Equal(w, 1, erasures)
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
	})
}

func TestAServerTrustsTheIndexOnlyAfterAPassOfItsOwnTime(t *testing.T) {
	each(t, func(w *world) {
		w.searchLimits = searchLimits{page: 1, candidates: 2}
		w.start(ranking.Settings{})
		w.cast("abe=Abe", "zoe=Zoe", "kim=Kim")
		w.passIndex()
		w.storeProfile("kim", "\"Renamed\"\n")

		reached, proceed := make(chan struct{}), make(chan struct{})
		w.beforeIndexWrites(func() {
			close(reached)
			<-proceed
		})
		ctx, stop := context.WithCancel(w.Context())
		var server sync.WaitGroup
		defer server.Wait()
		defer stop()
		server.Go(func() { w.ResumeJobs(ctx) })
		<-reached
		assert.Equal(w, "...", found(w.table(), "renamed", 1))
		close(proceed)
		require.Eventually(w, func() bool { return must(w.names.IsWhole(ctx)) }, patience, time.Millisecond)
		w.requireFound("renamed", "3:kim")
	})
}

func TestTheLongestNameIsFoundBesideTheLongestMetadata(t *testing.T) {
	eachSearch(t, func(w *world) {
		w.start(ranking.Settings{})
		w.cast("abe=Abe", "kim="+strings.Repeat("<", 127)+"k")
		must(w.UpdatePlayer(w.Context(), "kim", PlayerUpdate{SetMetadata: true, Metadata: []byte(`{"a":"` + strings.Repeat("x", 4000) + `"}`)}))
		w.requireFound("k", "2:kim")
	})
}
