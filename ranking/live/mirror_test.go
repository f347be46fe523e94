package live_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func playerIDs(count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprint("p", i))
	}
	return ids
}

func someOf(random *rand.Rand, ids []string, count int) (some []string) {
	for _, i := range random.Perm(len(ids))[:count] {
		some = append(some, ids[i])
	}
	return some
}

// query reads afresh what a subscription with those options shows.
func (s *server) query(table *store.Table, options live.TableOptions) *store.Page {
	switch table = s.chosen(table, options.Table); {
	case options.Around != nil:
		return must(table.Around(s.Context(), *options.Around, options.First))
	case options.PlayerIDs != nil:
		return must(table.Among(s.Context(), options.PlayerIDs)).First(options.First)
	}
	return must(table.Entries(s.Context(), store.Range{First: &options.First}))
}

// shown is all of a page that a change of its rows must bring.
func shown(page *store.Page) string {
	text := fmt.Sprintln(page.HasPrevious, page.HasNext)
	for _, e := range page.Entries {
		text += fmt.Sprintln(e.Rank, e.PlayerID, e.Score, e.Tiebreakers, e.AchievedAt, string(e.Metadata))
	}
	return text
}

func totals(page *store.Page) []float64 {
	all := []float64{float64(page.Total)}
	for _, e := range page.Entries {
		all = append(all, e.TopPercent())
	}
	return all
}

// audit compares each page of a subscription with a query at its version.
type audit struct {
	options live.TableOptions
	queried []*store.Page // after each write

	mu       sync.Mutex
	received []*store.Page
}

func (s *server) audit(options live.TableOptions) *audit {
	a := &audit{options: options, queried: []*store.Page{s.query(must(s.store.Table(s.Context(), board)), options)}}
	subscription := s.table(options)
	go func() {
		for page := range subscription.C {
			a.mu.Lock()
			a.received = append(a.received, page)
			a.mu.Unlock()
		}
	}()
	return a
}

func (a *audit) requireCurrent(t *testing.T) {
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		a.mu.Lock()
		defer a.mu.Unlock()
		require.NotEmpty(t, a.received)
		require.Equal(t, shown(a.queried[len(a.queried)-1]), shown(a.received[len(a.received)-1]))
	}, patience, time.Millisecond)
}

func (a *audit) requireEachRight(t *testing.T) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, got := range a.received {
		// An erasure makes two versions with the same rows, and only the second was queried.
		want := a.queried[slices.IndexFunc(a.queried, func(page *store.Page) bool { return page.Version >= got.Version })]
		require.Equal(t, shown(want), shown(got))
		require.Equal(t, totals(want), totals(got))
		for _, e := range got.Entries {
			profileID := e.PlayerID
			if scope := a.options.Table.Scope; scope.IsTeams() {
				profileID = scope.Segment + ":" + e.PlayerID
			}
			require.Equal(t, profileID, must(e.Player(t.Context())).PlayerID)
		}
	}
}

// disturb makes one write. It favours the rows of a page, so that mirrors run out of spare ones.
func (s *server) disturb(random *rand.Rand, settings *ranking.Settings, ids []string, page *store.Page) {
	ctx := s.Context()
	score := func(player string) store.Submission {
		submission := store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(random.Int64N(21) - 10)}
		for range settings.Tiebreakers {
			submission.Tiebreakers = append(submission.Tiebreakers, ranking.Whole(random.Int64N(2)))
		}
		if random.IntN(2) == 0 {
			submission.Metadata = json.RawMessage(fmt.Sprintf(`{"n":%d}`, random.IntN(9)))
		}
		if random.IntN(2) == 0 {
			submission.AchievedAt = new(time.Now().Truncate(time.Hour)) // COMPOSITE then orders by name
		}
		return submission
	}
	player := ids[random.IntN(len(ids))]
	if len(page.Entries) > 0 && random.IntN(2) == 0 {
		player = page.Entries[0].PlayerID
	}
	var err error
	switch n := random.IntN(100); {
	case n < 50:
		_, err = s.store.Submit(ctx, score(player))
	case n < 70 || page.Total == 0:
		var list []store.Submission
		for _, id := range someOf(random, ids, 1+random.IntN(len(ids)/2)) {
			list = append(list, score(id))
		}
		s.store.SubmitAll(ctx, list)
	case n < 84:
		_, err = s.store.Remove(ctx, store.Removal{Board: board, PlayerID: player})
	case n < 89:
		_, err = s.store.Ban(ctx, board, player, nil)
	case n < 96:
		_, err = s.store.Unban(ctx, board, ids[random.IntN(len(ids))])
	case n < 98:
		_, err = s.store.Erase(ctx, player)
	default:
		_, err = s.store.Reset(ctx, board)
	}
	require.Contains(s, []ranking.Code{"", ranking.PlayerBanned}, ranking.CodeOf(err))
}

func TestEveryPageEqualsAQueryAtItsVersion(t *testing.T) {
	t.Parallel()
	for seed, settings := range []ranking.Settings{
		{Aggregation: ranking.Latest},
		{Aggregation: ranking.Latest, Ranks: ranking.Shared, Order: ranking.Asc},
		{Aggregation: ranking.Sum, Ranks: ranking.Dense, Tiebreakers: []ranking.Tiebreaker{{Name: "time", Order: ranking.Asc}}},
		{Aggregation: ranking.Latest, Encoding: ranking.Composite},
		{Aggregation: ranking.Sum, Encoding: ranking.Composite, Ranks: ranking.Shared},
		{Aggregation: ranking.Latest, Encoding: ranking.Composite, RedisKey: new("shared")},
	} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			each(t, settings, func(s *server) {
				random, ids := rand.New(rand.NewPCG(uint64(seed), 1)), playerIDs(50)
				var audits []*audit
				for range 3 {
					for _, options := range []live.TableOptions{
						{}, {Around: &ids[random.IntN(len(ids))]}, {PlayerIDs: someOf(random, ids, 35)}, {PlayerIDs: someOf(random, ids, random.IntN(9)+1)},
					} {
						options.First, options.Profiles, options.Totals = 1+random.IntN(7), random.IntN(2) == 0, random.IntN(2) == 0
						audits = append(audits, s.audit(options))
					}
					for range 25 {
						target := audits[random.IntN(len(audits))]
						s.disturb(random, &settings, ids, target.queried[len(target.queried)-1])
						table := must(s.store.Table(s.Context(), board))
						for _, a := range audits {
							a.queried = append(a.queried, s.query(table, a.options))
						}
						target.requireCurrent(s.T)
					}
				}
				for _, a := range audits {
					a.requireCurrent(s.T)
					a.requireEachRight(s.T)
				}
			})
		})
	}
}

func TestListsSeeOtherProgramsWrites(t *testing.T) {
	each(t, ranking.Settings{Encoding: ranking.Composite, RedisKey: new("shared")}, func(s *server) {
		ids := playerIDs(30)
		for i, id := range ids[1:] {
			s.submit(id, int64(i))
		}
		lists := []*live.Subscription[*store.Page]{
			s.table(live.TableOptions{First: 1, PlayerIDs: ids}), s.table(live.TableOptions{First: 1, PlayerIDs: []string{"p0", "p29"}}),
		}
		expect := func(want string) {
			s.Helper()
			for _, list := range lists {
				for rows(next(s, list).Entries...) != want {
				}
			}
		}
		expect("1:p29=28 ")
		s.client.ZAdd(s.Context(), "shared", redis.Z{Member: "p0", Score: 838201195199})
		expect("1:p0=83 ")
		s.client.ZRem(s.Context(), "shared", "p0")
		expect("1:p29=28 ")
	})
}
