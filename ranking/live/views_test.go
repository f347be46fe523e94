package live_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestAStandingFollowsBeingPassed(t *testing.T) {
	each(t, ranking.Settings{Ranks: ranking.Dense}, func(s *server) {
		kim := s.standing("kim")
		require.Nil(s, next(s, kim).Entry)
		s.submit("kim", 5)
		require.Equal(s, "1:kim=5 ", rows(next(s, kim).Entry))
		s.submit("below", 1)
		s.submit("level", 5)
		s.submit("above", 9)
		passed := next(s, kim)
		require.Equal(s, []any{2, 1, 4, 50.0}, []any{passed.Entry.Rank, *passed.PreviousRank, passed.Total, passed.Entry.TopPercent()})
		s.submit("level", 9)
		must(s.store.Reset(s.Context(), board))
		gone := next(s, kim)
		require.Equal(s, []any{"", 2, 0}, []any{rows(gone.Entry), *gone.PreviousRank, gone.Total})
	})
}

func TestTablesFollowTheirRowsOnly(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		for i, player := range []string{"e", "d", "c", "b", "a"} {
			s.submit(player, int64(10*i))
		}
		top, around := s.table(live.TableOptions{First: 2}), s.table(live.TableOptions{First: 2, Around: new("c")})
		friends := s.table(live.TableOptions{First: 2, PlayerIDs: []string{"d", "new", "c", "a"}})
		expect := func(want ...string) {
			s.Helper()
			for i, subscription := range []*live.Subscription[*store.Page]{top, around, friends} {
				if want[i] != "" {
					require.Equal(s, want[i], rows(next(s, subscription).Entries...))
				}
			}
		}
		expect("1:a=40 2:b=30 ", "2:b=30 3:c=20 ", "1:a=40 3:c=20 ")
		s.submit("e", 1)
		s.submit("new", 25)
		expect("", "3:new=25 4:c=20 ", "1:a=40 3:new=25 ")
		must(s.store.Ban(s.Context(), board, "a", nil))
		expect("1:b=30 2:new=25 ", "2:new=25 3:c=20 ", "2:new=25 3:c=20 ")
	})
}

func TestATableShowsRenamesAndTotals(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		s.submit("a", 9)
		s.submit("b", 8)
		names, totals := s.table(live.TableOptions{First: 1, Profiles: true}), s.table(live.TableOptions{First: 1, Totals: true})
		require.Nil(s, must(next(s, names).Entries[0].Player(s.Context())).Name)
		require.Equal(s, 2, next(s, totals).Total)
		s.submit("c", 7)
		ace := store.PlayerUpdate{SetName: true, Name: new("Ace")}
		must(s.store.UpdatePlayers(s.Context(), []store.PlayerEdit{{PlayerID: "b"}, {PlayerID: "a", PlayerUpdate: ace}}))
		require.Equal(s, "Ace", *must(next(s, names).Entries[0].Player(s.Context())).Name)
		require.Equal(s, 3, next(s, totals).Total)
	})
}

func TestATableShowsAFormatThatAnotherServerSet(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		must(s.store.Create(s.Context(), ranking.Settings{Name: "follower", Source: new(board)}))
		s.submit("a", 61)
		tables := []*live.Subscription[*store.Page]{
			s.table(live.TableOptions{First: 1}), must(s.hub.Table(s.Context(), live.TableOptions{Board: "follower", First: 1, PlayerIDs: []string{"a"}})),
		}
		expect := func(want string) {
			for _, table := range tables {
				require.Equal(s, want, next(s, table).Entries[0].Display())
			}
		}
		other := newServer(s.T, s.client)
		expect("61")
		must(other.store.Update(s.Context(), board, func(settings *ranking.Settings) { settings.Format = ranking.Duration }))
		expect("1:01")
		other.submit("a", 62)
		expect("1:02")
		must(other.store.Update(s.Context(), board, func(settings *ranking.Settings) { settings.Format = ranking.Number }))
		expect("62")
	})
}

func TestADenseTableFollowsTopPercent(t *testing.T) {
	each(t, ranking.Settings{Ranks: ranking.Dense}, func(s *server) {
		for player, score := range map[string]int64{"a": 30, "me": 20, "c": 10, "e": 5} {
			s.submit(player, score)
		}
		mine := s.table(live.TableOptions{First: 1, PlayerIDs: []string{"me"}, Totals: true})
		require.InDelta(s, 50, next(s, mine).Entries[0].TopPercent(), 0)
		s.submit("c", 30)
		require.InDelta(s, 75, next(s, mine).Entries[0].TopPercent(), 0)
	})
}

func TestViewsSeeOtherProgramsWrites(t *testing.T) {
	each(t, ranking.Settings{Encoding: ranking.Composite, RedisKey: new("shared")}, func(s *server) {
		s.submit("a", 1)
		standing, top := s.standing("a"), s.table(live.TableOptions{First: 1})
		require.Equal(s, "1:a=1 1:a=1 ", rows(next(s, standing).Entry, next(s, top).Entries[0]))
		s.client.ZAdd(s.Context(), "shared", redis.Z{Member: "outsider", Score: 838201195199})
		require.Equal(s, "2:a=1 1:outsider=83 ", rows(next(s, standing).Entry, next(s, top).Entries[0]))
	})
}

// spy counts the words of the commands that a client sends, and can make its reads of profiles fail.
type spy struct {
	words, failures      atomic.Int64
	failProfiles, panics atomic.Bool
}

func (*spy) DialHook(next redis.DialHook) redis.DialHook { return next }

func (s *spy) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if s.panics.Load() {
			panic("broken")
		}
		s.words.Add(int64(len(cmd.Args())))
		return next(ctx, cmd)
	}
}

func (s *spy) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if s.failProfiles.Load() && commands[0].Name() == "mget" {
			s.failures.Add(1)
			return redis.ErrClosed
		}
		return next(ctx, commands)
	}
}

func TestAStandingWaitsForItsProfile(t *testing.T) {
	t.Parallel()
	s, hook := newServer(t, redistest.Embedded(t)), &spy{}
	s.client.AddHook(hook)
	s.create(ranking.Settings{})
	s.submit("kim", 1)
	kim := must(s.hub.Standing(t.Context(), live.StandingOptions{Board: board, PlayerID: "kim", Profile: true}))
	next(t, kim)

	hook.failProfiles.Store(true)
	s.submit("zoe", 2)
	require.Eventually(t, func() bool { return hook.failures.Load() > 0 }, patience, time.Millisecond)
	require.Empty(t, kim.C)
	hook.failProfiles.Store(false)
	entry := next(t, kim).Entry
	hook.failProfiles.Store(true)
	require.Equal(t, []any{2, "kim"}, []any{entry.Rank, must(entry.Player(t.Context())).PlayerID})
}

func TestWatchersAndFriendsCostRedisNothingOnceRead(t *testing.T) {
	t.Parallel()
	eachAtScale(t, func(t *testing.T, connect func() *redis.Client) {
		writer, sent := newServer(t, connect()), &spy{}
		writer.create(ranking.Settings{Ranks: ranking.Shared})
		watching := newServer(t, connect())
		watching.client.AddHook(sent)

		var standings []*live.Subscription[*live.Standing]
		var ids []string
		for i := range 1000 {
			ids = append(ids, fmt.Sprint(i))
			writer.submit(fmt.Sprint(i), 0)
			standings = append(standings, watching.standing(fmt.Sprint(i)))
			next(t, standings[i])
		}
		friends := watching.table(live.TableOptions{First: 1, PlayerIDs: ids})
		next(t, friends)
		before := sent.words.Load()
		for i := range 10 {
			writer.submit(fmt.Sprint("passer", i), 1)
			require.Equal(t, i+2, next(t, friends).Entries[0].Rank)
			for _, standing := range standings {
				require.Equal(t, i+2, next(t, standing).Entry.Rank)
			}
		}
		require.Less(t, sent.words.Load()-before, int64(len(standings)), "less than one word for each watcher, over ten changes")
	})
}

func TestBadOptionsAreRefused(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		for field, options := range map[string]live.TableOptions{
			"first":      {First: 101},
			"throttleMs": {First: 1, Throttle: time.Minute + 1},
			"around":     {First: 1, Around: new("a"), PlayerIDs: []string{}},
			"playerIds":  {First: 1, PlayerIDs: []string{"a\nb"}},
		} {
			_, err := s.hub.Table(s.Context(), options)
			require.ErrorContains(s, err, field+": ")
		}
		_, err := s.hub.Changes(s.Context(), live.ChangesOptions{Board: board, Top: new(0)})
		require.ErrorContains(s, err, "top: ")
	})
}
