package live_test

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestChangesReachAnotherServer(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		feed := newServer(s.T, s.client).changes(live.ChangesOptions{})
		s.expect(feed, "SYNC")
		s.submit("a", 70)
		s.submit("b", 70)
		s.submit("a", 70)
		must(s.store.Update(s.Context(), board, func(s *ranking.Settings) { s.Title = new("no event") }))
		moved := s.submit("b", 9007199254740993)
		last := s.expect(feed, "MOVED a to 1", "MOVED b to 2", "MOVED b from 2 to 1")
		require.Equal(s, []any{moved.Version, moved.Entry.Score, ranking.Whole(70)}, []any{last.Version, last.Entry.Score, *last.PreviousScore})

		must(s.store.Ban(s.Context(), board, "b", nil))
		must(s.store.Unban(s.Context(), board, "b"))
		must(s.store.Reset(s.Context(), board))
		s.expect(feed, "REMOVED b from 1", "MOVED b to 1", "RESET")
		must(s.store.Erase(s.Context(), "a"))
		s.expect(feed, "SYNC")
		s.submit("c", 1)
		s.expect(feed, "MOVED c to 1")

		must(s.store.Delete(s.Context(), board))
		require.Nil(s, next(s, feed))
		require.Equal(s, ranking.NotFound, ranking.CodeOf(feed.Err()))
		_, err := s.hub.Changes(s.Context(), live.ChangesOptions{Board: board})
		require.Equal(s, ranking.NotFound, ranking.CodeOf(err))
	})
}

func TestResuming(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		first := s.submit("a", 1).Version
		s.fill("b", 2, 3)
		feed := s.changes(live.ChangesOptions{After: &first})
		middle := s.expect(feed, "MOVED b to 1", "MOVED b from 1 to 1").Version
		head := s.expect(feed, "MOVED b from 1 to 1").Version

		fromMiddle, fromHead := s.changes(live.ChangesOptions{After: &middle}), s.changes(live.ChangesOptions{After: &head})
		for _, unknown := range []int64{-5, 0, first - 1, head + 1} {
			require.Equal(s, head, s.expect(s.changes(live.ChangesOptions{After: &unknown}), "SYNC").Version)
		}
		s.submit("c", 0)
		s.expect(fromMiddle, "MOVED b from 1 to 1", "MOVED c to 3")
		s.expect(fromHead, "MOVED c to 3")
	})
}

func TestTheHistoryKeepsTenThousandChanges(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		s := newServer(t, connect())
		s.create(ranking.Settings{})
		old := s.submit("a", 0).Version
		stalled := s.changes(live.ChangesOptions{})
		s.fill("a", 1, 25_000)
		recent := s.submit("a", 30_000).Version
		s.fill("a", 30_001, 10_000)

		s.expect(s.changes(live.ChangesOptions{After: &old}), "SYNC")
		feed := s.changes(live.ChangesOptions{After: &recent})
		for i := range int64(10_000) {
			require.Equal(t, ranking.Whole(30_001+i), next(t, feed).Entry.Score)
		}

		// A subscriber that stopped reading gets each change in turn, or is told that it did not.
		s.expect(stalled, "SYNC")
		for c, want := next(t, stalled), int64(1); c.Kind != store.Sync && want < 25_000; c, want = next(t, stalled), want+1 {
			require.Equal(t, ranking.Whole(want), c.Entry.Score)
		}
	})
}

func TestASlowSubscriberCatchesUp(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		slow, prompt := s.changes(live.ChangesOptions{}), s.changes(live.ChangesOptions{})
		s.expect(prompt, "SYNC")
		for i := range int64(150) {
			require.Equal(s, s.submit("a", i).Version, next(s, prompt).Version)
		}
		s.expect(slow, "SYNC")
		for i := range int64(150) {
			require.Equal(s, ranking.Whole(i), next(s, slow).Entry.Score)
		}
	})
}

func TestTopLeavesOutTheRest(t *testing.T) {
	each(t, ranking.Settings{Aggregation: ranking.Latest}, func(s *server) {
		s.submit("a", 9)
		feed := s.changes(live.ChangesOptions{Top: new(1)})
		s.expect(feed, "SYNC")
		left := s.submit("b", 5).Version
		require.Equal(s, left, s.expect(feed, "CHECKPOINT").Version)
		s.submit("a", 1)
		s.submit("a", 7)
		s.expect(feed, "MOVED a from 1 to 2", "MOVED a from 2 to 1")
	})
}

func TestAGuardEndsASubscriptionBeforeTheNextChange(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		onlyPublic := func(settings *ranking.Settings) error {
			return map[ranking.Visibility]error{ranking.Private: store.NoSuchBoard(board)}[settings.Visibility]
		}
		feed, top := s.changes(live.ChangesOptions{Allow: onlyPublic}), s.table(live.TableOptions{First: 1, Allow: onlyPublic})
		s.expect(feed, "SYNC")
		next(s, top)
		must(s.store.Update(s.Context(), board, func(s *ranking.Settings) { s.Visibility = ranking.Private }))
		s.submit("hidden", 1)
		require.Nil(s, next(s, feed))
		require.Nil(s, next(s, top))
		require.Equal(s, ranking.NotFound, ranking.CodeOf(top.Err()))
	})
}

func TestLeavingFreesEverything(t *testing.T) {
	t.Parallel()
	s := newServer(t, redistest.Start(t).Client())
	s.create(ranking.Settings{})
	channels := func() int { return len(s.client.PubSubChannels(s.Context(), "*").Val()) }
	ctx, leave := context.WithCancel(s.Context())
	feed := must(s.hub.Changes(ctx, live.ChangesOptions{Board: board}))
	must(s.hub.Standing(ctx, live.StandingOptions{Board: board, PlayerID: "a"}))
	must(s.hub.Table(ctx, live.TableOptions{Board: board, First: 1}))
	require.Equal(t, live.Stats{Boards: 1, Subscriptions: 3}, s.hub.Stats())
	require.Eventually(t, func() bool { return channels() == 1 }, patience, time.Millisecond)

	leave()
	require.Eventually(t, func() bool { return channels() == 0 && s.hub.Stats() == live.Stats{} }, patience, time.Millisecond)
	for range feed.C {
	}
	require.NoError(t, feed.Err())
}
