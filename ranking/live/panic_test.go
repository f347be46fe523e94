package live_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
)

func requireEnds[T any](s *server, subscription *live.Subscription[*T], code ranking.Code) {
	s.Helper()
	for next(s, subscription) != nil {
	}
	require.Equal(s, code, ranking.CodeOf(subscription.Err()))
}

func TestAPanicEndsTheBoardsSubscriptionsAndNotTheHub(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		hook := &spy{}
		s.client.AddHook(hook)
		feed, standing, top := s.changes(live.ChangesOptions{}), s.standing("a"), s.table(live.TableOptions{First: 1})
		s.expect(feed, "SYNC")

		hook.panics.Store(true)
		requireEnds(s, feed, ranking.Internal)
		requireEnds(s, standing, ranking.Internal)
		requireEnds(s, top, ranking.Internal)
		// A board that is not cached is looked up on the room's own goroutine.
		_, err := s.hub.Changes(s.Context(), live.ChangesOptions{Board: "other"})
		require.Equal(s, ranking.Internal, ranking.CodeOf(err))
		require.Zero(s, s.hub.Stats().Subscriptions)

		hook.panics.Store(false)
		feed = s.changes(live.ChangesOptions{})
		s.submit("a", 1)
		s.expect(feed, "SYNC", "MOVED a to 1")
	})
}

func TestAGuardThatPanicsEndsOnlyItsSubscription(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		broken := s.changes(live.ChangesOptions{Allow: func(settings *ranking.Settings) error {
			if settings.Title != nil {
				panic("broken")
			}
			return nil
		}})
		feed := s.changes(live.ChangesOptions{})
		must(s.store.Update(s.Context(), board, func(s *ranking.Settings) { s.Title = new("New") }))
		requireEnds(s, broken, ranking.Internal)
		s.submit("a", 1)
		s.expect(feed, "SYNC", "MOVED a to 1")
	})
}
