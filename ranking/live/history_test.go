package live_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// record makes that many changes, each with that much metadata, and returns their versions.
func (s *server) record(player string, count, metadataBytes int) (versions []int64) {
	list := make([]store.Submission, count)
	metadata := json.RawMessage(`{"x":"` + strings.Repeat("x", metadataBytes-8) + `"}`)
	for i := range list {
		list[i] = store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(1), Metadata: metadata}
	}
	for _, outcome := range s.store.SubmitAll(s.Context(), list) {
		require.NoError(s, outcome.Err)
		versions = append(versions, outcome.Result.Version)
	}
	return versions
}

// resume requires the changes after the first version, and leaves.
func (s *server) resume(versions []int64) {
	ctx, leave := context.WithCancel(s.Context())
	feed := must(s.hub.Changes(ctx, live.ChangesOptions{Board: board, After: &versions[0]}))
	for _, want := range versions[1:] {
		if c := <-feed.C; c.Kind != store.Moved || c.Version != want {
			assert.Fail(s, "a wrong change", "%s at %d, not MOVED at %d", c.Kind, c.Version, want)
			break
		}
	}
	leave()
	for range feed.C {
	}
}

var summed = ranking.Settings{Aggregation: ranking.Sum}

func (s *server) historyKey() string { return s.client.Keys(s.Context(), "*:history").Val()[0] }

func TestResumesShareOneReadOfTheHistory(t *testing.T) {
	each(t, summed, func(s *server) {
		var versions []int64
		for range 100 {
			versions = append(versions, s.record("a", 5, 500)...)
		}
		cost := metered(s)
		for i := range 50 {
			s.resume(versions[len(versions)-2-5*i:])
		}
		var together sync.WaitGroup
		for i := range 50 {
			together.Go(func() { s.resume(versions[3*i:]) })
		}
		together.Wait()
		_, bytes := cost.take()
		require.Less(s, bytes, len(versions)*700)
		require.Greater(s, bytes, len(versions)*500, "or the meter missed them")
	})
}

func TestTenThousandChangesWithAKibibyteEachCanBeResumed(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		s := newServer(t, connect())
		s.create(summed)
		s.resume(s.record(strings.Repeat("a", 128), 10_001, 1024))
	})
}

func TestACatchUpPastTheBoundIsASyncThatFetchesNothing(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		writer, s := newServer(t, connect()), newServer(t, connect())
		writer.create(summed)
		versions := writer.record("a", 4400, 4096)
		cost := metered(s)
		for i := range 20 {
			require.Equal(t, versions[len(versions)-1], s.expect(s.changes(live.ChangesOptions{After: &versions[i]}), "SYNC").Version)
		}
		_, bytes := cost.take()
		require.Less(t, bytes, 4096)
		s.resume(versions[1000:])
	})
}

func TestASubscriberThatLagsPastTheBoundGetsASyncAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		s := newServer(t, connect())
		s.create(summed)
		stalled, prompt := s.changes(live.ChangesOptions{}), s.changes(live.ChangesOptions{})
		s.expect(prompt, "SYNC")
		for range 160 {
			for _, version := range s.record("a", 50, 4096) {
				require.Equal(t, version, next(t, prompt).Version)
			}
		}
		s.expect(stalled, "SYNC", "SYNC")
	})
}

func TestAFeedRepairsNoMoreThanTheBound(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		s := newServer(t, connect())
		s.create(summed)
		feed := must(s.store.Follow(t.Context(), board))
		defer feed.Close()
		require.NoError(t, s.store.Close()) // no message arrives from here on
		s.record("a", 4400, 4096)
		changes := must(feed.Check(t.Context()))
		require.Equal(t, store.Sync, changes[len(changes)-1].Kind)
		require.Less(t, len(changes), 4096)
	})
}

func TestSharedHistoryDoesNotOutliveItsSource(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(s *server){
		"erasure": func(s *server) { must(s.store.Erase(s.Context(), "kim")) },
		// Erasure would then find nothing to announce.
		"trimming": func(s *server) {
			require.Positive(s, must(s.client.Do(s.Context(), "XTRIM", s.historyKey(), "MAXLEN", 1).Int()))
		},
		"expiry": func(s *server) { s.client.Del(s.Context(), s.historyKey()) },
		"deletion": func(s *server) {
			must(s.store.Delete(s.Context(), board))
			s.create(summed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redistest.EachStandalone(t, func(t *testing.T, connect func() *redis.Client) {
				other, s := newServer(t, connect()), newServer(t, connect())
				s.create(summed)
				versions := append(s.record("kim", 3, 10), s.record("zoe", 1, 10)...)
				s.resume(versions)
				lose(other)
				s.expect(s.changes(live.ChangesOptions{After: &versions[0]}), "SYNC")
			})
		})
	}
}

func TestSharedHistoryDoesNotOutliveAFailover(t *testing.T) {
	t.Parallel()
	node := redistest.Start(t)
	s := newServer(t, node.Client())
	s.create(summed)
	kept := s.record("kim", 2, 10)
	node.Do("save")
	s.resume(append(kept, s.record("lost", 2, 10)...))
	node.Restart()
	s.resume(append(kept, s.record("zoe", 2, 10)...))
}

func TestARoomKeepsItsHistoryForHalfAMinute(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		cost := metered(s)
		s.create(summed)
		s.resume(s.record("a", 2, 10))
		synctest.Wait()
		require.Equal(s, live.Stats{}, s.hub.Stats())
		time.Sleep(33 * time.Second)
		cost.take()
		time.Sleep(time.Minute)
		words, _ := cost.take()
		require.Zero(s, words)
	})
}
