package live_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// tick is how late a room may wake for a turn.
const tick = time.Millisecond

// inbox reads a subscription at once, and keeps what came.
type inbox[T any] struct {
	mu     sync.Mutex
	values []T
	times  []time.Time
}

func inboxOf[T any](subscription *live.Subscription[T]) *inbox[T] {
	in := &inbox[T]{}
	go func() {
		for value := range subscription.C {
			in.mu.Lock()
			in.values, in.times = append(in.values, value), append(in.times, time.Now())
			in.mu.Unlock()
		}
	}()
	synctest.Wait() // for the first value, which would otherwise race with the test's next write
	return in
}

func (in *inbox[T]) all() ([]T, []time.Time) {
	synctest.Wait()
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.values, in.times
}

func (in *inbox[T]) last() (T, time.Time) {
	values, times := in.all()
	return values[len(values)-1], times[len(times)-1]
}

// crowd watches one player many times.
func (s *server) crowd(ctx context.Context, size int, options live.StandingOptions) (crowd []*inbox[*live.Standing]) {
	for range size {
		crowd = append(crowd, inboxOf(must(s.hub.Standing(ctx, options))))
	}
	return crowd
}

// pass puts a new player at the top of a board, which shifts everyone.
func (s *server) pass(board string, score int) {
	must(s.store.Submit(s.Context(), store.Submission{Board: board, PlayerID: fmt.Sprint("new", score), Score: ranking.Whole(int64(score))}))
	synctest.Wait()
}

// overloaded has a hub that sends 100 states a second, and a board with the one player a.
func overloaded(t *testing.T, test func(s *server)) {
	inBubble(t, nil, func(s *server) {
		s.hub.SetBudget(100)
		s.create(ranking.Settings{})
		s.submit("a", 0)
		test(s)
	})
}

var watchingA = live.StandingOptions{Board: board, PlayerID: "a"}

func TestUnderOverloadTheWatchersOfAllBoardsTakeEqualTurns(t *testing.T) {
	overloaded(t, func(s *server) {
		const round, writes, interval = time.Second, 100, 50 * time.Millisecond // 100 watchers
		must(s.store.Create(s.Context(), ranking.Settings{Name: "small"}))
		must(s.store.Submit(s.Context(), store.Submission{Board: "small", PlayerID: "a"}))
		var times []func() []time.Time
		for _, in := range append(s.crowd(s.Context(), 90, watchingA), s.crowd(s.Context(), 5, live.StandingOptions{Board: "small", PlayerID: "a"})...) {
			times = append(times, func() []time.Time { _, times := in.all(); return times })
		}
		for range 5 {
			in := inboxOf(s.table(live.TableOptions{First: 1}))
			times = append(times, func() []time.Time { _, times := in.all(); return times })
		}

		for i := range writes {
			s.pass(board, i+1)
			s.pass("small", i+1)
			time.Sleep(interval)
		}
		sent := 0
		for _, of := range times {
			times := append(of(), time.Now())
			for i, at := range times[1:] {
				require.LessOrEqual(s, at.Sub(times[i]), round+interval+tick)
			}
			sent += len(times) - 2
		}
		require.InDelta(s, 100*(1+(writes*interval).Seconds()), sent, 1, "what was saved, and the steady rate")
	})
}

func TestUnderOverloadEveryValueIsTrueAndTheLastArrives(t *testing.T) {
	for _, ranks := range []ranking.RankStyle{ranking.Unique, ranking.Shared, ranking.Dense} {
		inBubble(t, nil, func(s *server) {
			s.hub.SetBudget(50)
			s.create(ranking.Settings{Ranks: ranks, Aggregation: ranking.Latest})
			ids, random := playerIDs(40), rand.New(rand.NewPCG(1, 1))
			s.rank(ids)
			standings := map[string]*inbox[*live.Standing]{}
			for i, id := range ids {
				throttle := time.Duration(i%3) * 100 * time.Millisecond
				standings[id] = s.crowd(s.Context(), 1, live.StandingOptions{Board: board, PlayerID: id, Profile: i%2 == 0, Throttle: throttle})[0]
			}
			top, feed := inboxOf(s.table(live.TableOptions{First: len(ids)})), inboxOf(s.changes(live.ChangesOptions{}))
			truths := map[int64]*store.Page{}
			look := func() *store.Page {
				page := must(must(s.store.Table(s.Context(), board)).Among(s.Context(), ids))
				truths[page.Version] = page
				return page
			}
			describe := func(e *store.Entry) string {
				if e == nil {
					return ""
				}
				return fmt.Sprint(rows(e), e.TopPercent())
			}
			entryIn := func(page *store.Page, id string) *store.Entry {
				for _, e := range page.Entries {
					if e.PlayerID == id {
						return e
					}
				}
				return nil
			}

			truth := look()
			for i := range 80 {
				synctest.Wait()
				if id := ids[random.IntN(len(ids))]; i == 30 {
					must(s.store.Reset(s.Context(), board))
				} else if i%8 == 0 {
					must(s.store.Remove(s.Context(), store.Removal{Board: board, PlayerID: id}))
				} else {
					s.submit(id, random.Int64N(20))
				}
				truth = look()
				time.Sleep(10 * time.Millisecond)
			}
			change, at := feed.last()
			require.Equal(s, []any{truth.Version, 10 * time.Millisecond}, []any{change.Version, time.Since(at)}, "changes do not queue")
			time.Sleep(200*time.Millisecond + time.Second) // a throttle and a round

			for id, in := range standings {
				values, _ := in.all()
				var previous *int
				for _, value := range values {
					require.Equal(s, describe(entryIn(truths[value.Version], id)), describe(value.Entry))
					require.Equal(s, truths[value.Version].Total, value.Total)
					require.Equal(s, previous, value.PreviousRank)
					if previous = nil; value.Entry != nil {
						previous = &value.Entry.Rank
					}
				}
				require.Equal(s, rows(entryIn(truth, id)), rows(values[len(values)-1].Entry))
			}
			page, _ := top.last()
			require.Equal(s, rows(truth.Entries...), rows(page.Entries...))
		})
	}
}

func TestWithoutOverloadNoStateWaits(t *testing.T) {
	overloaded(t, func(s *server) {
		crowd := s.crowd(s.Context(), 100, watchingA)
		for i := range 3 {
			s.pass(board, i+1)
			for _, in := range crowd {
				value, at := in.last()
				require.Equal(s, []any{i + 2, time.Duration(0)}, []any{value.Entry.Rank, time.Since(at)})
			}
			time.Sleep(time.Second)
		}
	})
}

func TestAFirstValueAndAPlayersOwnScorePassTheQueue(t *testing.T) {
	overloaded(t, func(s *server) {
		s.submit("b", 0)
		s.crowd(s.Context(), 200, watchingA)
		own := inboxOf(s.standing("b"))
		start := time.Now()
		s.pass(board, 1)
		value, _ := own.last()
		require.Equal(s, "2:b=0 ", rows(value.Entry), "the shift is queued")

		s.submit("b", 2)
		value, _ = own.last()
		require.Equal(s, "1:b=2 ", rows(value.Entry))
		require.Equal(s, "3:a=0 1:b=2 ", rows(next(s, s.standing("a")).Entry, next(s, s.table(live.TableOptions{First: 1})).Entries[0]))
		require.Zero(s, time.Since(start))
	})
}

func TestOwnScoresPassTheQueueOnlyWithinABound(t *testing.T) {
	overloaded(t, func(s *server) {
		crowd := s.crowd(s.Context(), 200, watchingA)
		s.submit("a", 1)
		have := func() (count int) {
			for _, in := range crowd {
				if value, _ := in.last(); rows(value.Entry) == "1:a=1 " {
					count++
				}
			}
			return count
		}
		require.Equal(s, 64+100, have(), "a burst, and what was saved")
		time.Sleep(360*time.Millisecond + tick)
		require.Equal(s, 200, have())
	})
}

func TestThoseWhoLeaveTheQueueHoldUpNobody(t *testing.T) {
	overloaded(t, func(s *server) {
		ctx, leave := context.WithCancel(s.Context())
		s.crowd(ctx, 199, watchingA)
		stays := s.crowd(s.Context(), 1, watchingA)[0]
		s.pass(board, 1)
		leave()
		for i := range 10 {
			s.pass(board, i+2)
			time.Sleep(100 * time.Millisecond)
		}
		time.Sleep(tick)
		value, _ := stays.last()
		require.Equal(s, "12:a=0 ", rows(value.Entry))
	})
}

func TestAStandingOnASharedKeyIsSentThoughItWaitsLongerThanItsRead(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.hub.SetBudget(10)
		s.create(ranking.Settings{Encoding: ranking.Composite, RedisKey: new("shared")})
		s.submit("a", 1)
		crowd := s.crowd(s.Context(), 40, watchingA)
		s.client.ZAdd(s.Context(), "shared", redis.Z{Member: "other", Score: 838201195199})
		time.Sleep(4*time.Second + tick)
		for _, in := range crowd {
			value, _ := in.last()
			require.Equal(s, "2:a=1 ", rows(value.Entry))
		}
	})
}

func TestAStandingCatchesUpWithALongRunOfMoves(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(ranking.Settings{})
		s.submit("a", 100)
		in := s.crowd(s.Context(), 1, live.StandingOptions{Board: board, PlayerID: "a", Throttle: time.Minute})[0]
		s.pass(board, 101)
		s.submit("a", 102)
		s.rank(playerIDs(300))
		time.Sleep(time.Minute)
		value, _ := in.last()
		require.Equal(s, []any{"199:a=102 ", 302}, []any{rows(value.Entry), value.Total})
	})
}

func TestTurnsThatAreGivenUpLeaveNoBacklog(t *testing.T) {
	for name, giveUpTurns := range map[string]func(s *server, score int){
		"by leaving": func(s *server, score int) {
			ctx, leave := context.WithCancel(s.Context())
			s.crowd(ctx, 10, watchingA)
			inboxOf(must(s.hub.Table(ctx, live.TableOptions{Board: board, First: 1})))
			s.pass(board, score)
			leave()
		},
		"by passing the queue": func(s *server, score int) {
			s.crowd(s.Context(), 1, live.StandingOptions{Board: board, PlayerID: "b"})
			s.pass(board, score)
			s.submit("b", int64(score+1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			overloaded(t, func(s *server) {
				s.submit("b", 1)
				ctx, leave := context.WithCancel(s.Context())
				s.crowd(ctx, 100, watchingA)
				s.pass(board, 2) // spends what was saved
				leave()
				for i := range 10 {
					giveUpTurns(s, 10+2*i)
					synctest.Wait()
				}
				in := s.crowd(s.Context(), 1, watchingA)[0]
				s.pass(board, 100)
				time.Sleep(110*time.Millisecond + tick) // the turns of all 11 who may be left
				value, _ := in.last()
				require.Equal(s, "14:a=0 ", rows(value.Entry))
			})
		})
	}
}
