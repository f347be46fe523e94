package live_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// rank gives the players falling scores, so that they stand in that order.
func (s *server) rank(ids []string) {
	var list []store.Submission
	for i, id := range ids {
		list = append(list, store.Submission{Board: board, PlayerID: id, Score: ranking.Whole(int64(len(ids) - i))})
	}
	for _, outcome := range s.store.SubmitAll(s.Context(), list) {
		require.NoError(s, outcome.Err)
	}
}

func TestAMoveCostsATableAFewRowsAtMost(t *testing.T) {
	t.Parallel()
	const views, moves = 6, 60
	ids, random := playerIDs(1200), rand.New(rand.NewPCG(1, 1))
	// Each list has all who will move, and is otherwise its own.
	list := func() []string { return append(someOf(random, ids[200:], 800), ids[:200]...) }
	for name, optionsOf := range map[string]func(i int) live.TableOptions{
		"best friend":      func(int) live.TableOptions { return live.TableOptions{First: 1, PlayerIDs: list()} },
		"100 friends":      func(int) live.TableOptions { return live.TableOptions{First: 100, PlayerIDs: list(), Profiles: true} },
		"tops":             func(i int) live.TableOptions { return live.TableOptions{First: 100 - i, Profiles: true} },
		"around the field": func(i int) live.TableOptions { return live.TableOptions{First: 100, Around: &ids[500+i]} },
	} {
		for _, settings := range []ranking.Settings{{Ranks: ranking.Dense}, {Encoding: ranking.Composite}} {
			t.Run(fmt.Sprint(name, " ", settings.Ranks, settings.Encoding), func(t *testing.T) {
				eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
					writer, s := newServer(t, connect()), newServer(t, connect())
					settings.Aggregation = ranking.Latest
					writer.create(settings)
					writer.rank(ids)
					cost := metered(s)
					var tables []*live.Subscription[*store.Page]
					for i := range views {
						tables = append(tables, s.table(optionsOf(i)))
						next(t, tables[i])
					}

					cost.take()
					for i, leader := range ids[:moves] {
						switch i % 3 {
						case 0:
							writer.submit(leader, int64(-i))
						case 1:
							must(writer.store.Ban(t.Context(), board, leader, nil))
						default:
							must(writer.store.Erase(t.Context(), leader))
						}
						for _, table := range tables {
							next(t, table)
						}
					}
					words, bytes := cost.take()
					t.Logf("%d words and %d bytes for each view and move", words/views/moves, bytes/views/moves)
					require.Less(t, words/views/moves, 50, "a list is 1,000 words, and 100 profiles 100")
					require.Less(t, bytes/views/moves, 300, "100 rows are over 2,000 bytes")
				})
			})
		}
	}
}

func TestResetsAndNewPeriodsReadNoList(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		cost := metered(s)
		s.create(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Hour, Anchor: time.Now().Add(time.Second)}})
		s.submit("p7", 1)
		friends := s.table(live.TableOptions{First: 1, PlayerIDs: playerIDs(1000)})
		next(s, friends)
		cost.take()
		for _, end := range []func(){func() { time.Sleep(time.Second) }, func() { must(s.store.Reset(s.Context(), board)) }} {
			end()
			require.Empty(s, next(s, friends).Entries)
			s.submit("p9", 2)
			require.Equal(s, "1:p9=2 ", rows(next(s, friends).Entries...))
		}
		words, _ := cost.take()
		require.Less(s, words, 1000)
	})
}

func TestListsOnASharedKeyArePacedAndSlowNoSmallTable(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		const lists = 80
		cost, ids := metered(s), playerIDs(1000+lists)
		s.create(ranking.Settings{Encoding: ranking.Composite, RedisKey: new("shared")})
		s.rank(ids[lists : lists+10])
		top := s.table(live.TableOptions{First: 1})
		next(s, top)
		var last *live.Subscription[*store.Page]
		for i := range lists {
			last = s.table(live.TableOptions{First: 1, PlayerIDs: ids[i : i+1000]})
			next(s, last)
		}
		synctest.Wait()

		cost.take()
		start := time.Now()
		s.client.ZAdd(s.Context(), "shared", redis.Z{Member: "p500", Score: 838201195199})
		require.Equal(s, "1:p500=83 ", rows(next(s, top).Entries...))
		require.Equal(s, time.Second, time.Since(start))
		for rows(next(s, last).Entries...) != "1:p500=83 " {
		}
		require.Equal(s, 4*time.Second, time.Since(start), "20 lists a second")
		synctest.Wait()
		words, _ := cost.take()
		require.Less(s, words, lists*1200, "each list once")
	})
}
