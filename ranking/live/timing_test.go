package live_test

import (
	"bytes"
	"context"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// inBubble runs test on synctest's clock, with an embedded store that shares it. Connections pass through wrap, if it is set.
func inBubble(t *testing.T, wrap func(net.Conn) net.Conn, test func(s *server)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(24 * time.Hour) // The clock starts at the first instant that a score may have.
		options := *redistest.Embedded(t).Options()
		if dial := options.Dialer; wrap != nil {
			options.Dialer = func(ctx context.Context, network, addr string) (net.Conn, error) {
				conn, err := dial(ctx, network, addr)
				return wrap(conn), err
			}
		}
		options.PoolSize = 1000 // A full pool waits on timers that go-redis shares with clients outside the bubble.
		client := redis.NewClient(&options)
		t.Cleanup(func() {
			require.NoError(t, client.Close())
			time.Sleep(link.CallBudget) // for a batch that was under way, and would outlive the bubble in its retries
		})
		test(newServer(t, client))
	})
}

type arrival struct {
	after time.Duration
	rows  string
}

// arrivals reads a subscription at once, so that only its throttle holds values back, until it has seen last.
func arrivals[T any](subscription *live.Subscription[T], rowsOf func(T) string, last string) <-chan []arrival {
	start, all := time.Now(), make(chan []arrival, 1)
	go func() {
		var seen []arrival
		for value := range subscription.C {
			if seen = append(seen, arrival{time.Since(start), rowsOf(value)}); rowsOf(value) == last {
				break
			}
		}
		all <- seen
	}()
	return all
}

func TestAThrottleSkipsToTheLastState(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		const throttle = time.Second
		s.create(ranking.Settings{})
		standing := must(s.hub.Standing(s.Context(), live.StandingOptions{Board: board, PlayerID: "a", Throttle: throttle}))
		top := s.table(live.TableOptions{First: 1, Throttle: throttle})
		standings := arrivals(standing, func(s *live.Standing) string { return rows(s.Entry) }, "1:a=8 ")
		tables := arrivals(top, func(page *store.Page) string { return rows(page.Entries...) }, "1:a=8 ")
		for i := range int64(8) {
			time.Sleep(300 * time.Millisecond)
			s.submit("a", i+1)
		}
		want := []arrival{{0, ""}, {throttle, "1:a=3 "}, {2 * throttle, "1:a=6 "}, {3 * throttle, "1:a=8 "}}
		require.Equal(s, want, <-standings)
		require.Equal(s, want, <-tables)
	})
}

func TestAPeriodsEndIsAnnouncedWithNoWrite(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		end := time.Now().Add(3 * time.Second)
		s.create(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Hour, Anchor: end}})
		s.submit("a", 1)
		feed, other := s.changes(live.ChangesOptions{}), newServer(s.T, s.client).changes(live.ChangesOptions{})
		standing, top := s.standing("a"), s.table(live.TableOptions{First: 1})
		require.Equal(s, "1:a=1 1:a=1 ", rows(next(s, standing).Entry, next(s, top).Entries[0]))

		require.True(s, end.Equal(s.expect(feed, "SYNC", "RESET").Period.Start))
		require.Zero(s, time.Since(end))
		require.Nil(s, next(s, standing).Entry)
		require.Empty(s, next(s, top).Entries)

		must(s.store.SetScore(s.Context(), store.Correction{Board: board, PlayerID: "a", PeriodAt: new(end.Add(-time.Second))}))
		require.True(s, end.Equal(s.expect(other, "SYNC", "RESET", "MOVED a from 1 to 1").Period.End))
		s.submit("a", 2)
		require.Equal(s, "1:a=2 ", rows(next(s, standing).Entry), "a correction in an ended period is not the standing")
	})
}

// deaf is a connection on which nothing reaches Redis from SUBSCRIBE on.
type deaf struct {
	net.Conn
	hasSubscribed bool
}

func (c *deaf) Write(p []byte) (int, error) {
	if c.hasSubscribed = c.hasSubscribed || bytes.Contains(p, []byte("\r\nsubscribe\r\n")); c.hasSubscribed {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestAChangeThatPubSubLostArrivesWithinTwoSeconds(t *testing.T) {
	inBubble(t, func(conn net.Conn) net.Conn { return &deaf{Conn: conn} }, func(s *server) {
		s.create(ranking.Settings{})
		feed := s.changes(live.ChangesOptions{})
		s.expect(feed, "SYNC")
		synctest.Wait()
		start := time.Now()
		s.submit("a", 1)
		s.expect(feed, "MOVED a to 1")
		require.Equal(s, 2*time.Second, time.Since(start))
	})
}
