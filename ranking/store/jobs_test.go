package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// patience is reached only by a broken test.
const patience = time.Minute

// afterOneSweep is the position that a job saves when one call was not enough to drop its tables.
const afterOneSweep = "more"

var jobKinds = []string{"ban", "erase", "delete", "sweep"}

// resumeJobs lets every lease run out, and has another server work until no job is left. It returns what that sent.
func (w *world) resumeJobs(later ...boards.Feature) string {
	ctx, pending := w.Context(), func() (n int64) {
		for _, kind := range jobKinds {
			n += w.client.Exists(w.Context(), string(w.boards.Keys.Jobs(kind).Leases)).Val()
		}
		return n
	}
	require.Positive(w, pending())
	for _, kind := range jobKinds {
		leases := string(w.boards.Keys.Jobs(kind).Leases)
		for _, subject := range w.client.ZRange(ctx, leases, 0, -1).Val() {
			w.client.ZAdd(ctx, leases, redis.Z{Member: subject})
		}
	}
	var server sync.WaitGroup
	other, seen := w.otherServer(later...), &spy{}
	ctx, stop := context.WithCancel(seen.on(ctx))
	server.Go(func() { other.ResumeJobs(ctx) })
	require.Eventually(w, func() bool { return pending() == 0 }, patience, 5*time.Millisecond)
	stop()
	server.Wait()
	return seen.sent.String()
}

// playDays starts a daily board with entries for the players in more periods than one step takes.
// It returns the key of the order in a period, counted from the first.
func (w *world) playDays(players ...string) (days int, orderOn func(day int) string) {
	w.start(ranking.Settings{Schedule: daily})
	days = boards.TablesPerStep + 20
	for i := range days {
		w.travel(monday.Add(time.Duration(i) * day))
		for _, player := range players {
			w.submit(player, 1)
		}
	}
	b := w.board()
	first := b.Rules().PeriodAt(monday)
	return days, func(day int) string { return string(b.Keys.Table(keys.TableID{Period: first + int64(day)}).Order) }
}

// createBoards makes b000 and on, each with a score of the player.
func (w *world) createBoards(count int, player string) {
	for i := range count {
		w.name = fmt.Sprintf("b%03d", i)
		must(w.Create(w.Context(), ranking.Settings{Name: w.name}))
		w.submit(player, 1)
	}
}

func cutAt(ctx context.Context, text string) context.Context { return (&spy{cutAt: text}).on(ctx) }

func TestAnotherServerFinishesABanAndAnUnban(t *testing.T) {
	each(t, func(w *world) {
		days, orderOn := w.playDays("kim")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Ban(cutAt(w.Context(), orderOn(10)), w.name, "kim", nil)))
		require.Equal(w, []string{"1 kim 1"}, w.rowsAgo(days-1))
		sent := w.resumeJobs()
		require.Empty(w, w.rowsAgo(days-1))
		require.Contains(w, sent, orderOn(10))
		require.NotContains(w, sent, strings.TrimSuffix(orderOn(50), "order"), "the first step is not done again")

		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Unban(cutAt(w.Context(), orderOn(10)), w.name, "kim")))
		require.Empty(w, w.rowsAgo(days-1))
		w.resumeJobs()
		for ago := range days {
			require.Equal(w, []string{"1 kim 1"}, w.rowsAgo(ago))
		}
		w.requireTidy()
	})
}

func TestAnUnbanUndoesAllOfAnUnfinishedBan(t *testing.T) {
	each(t, func(w *world) {
		days, orderOn := w.playDays("kim")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Ban(cutAt(w.Context(), orderOn(10)), w.name, "kim", nil)))
		must(w.otherServer().Unban(w.Context(), w.name, "kim"))
		for ago := range days {
			require.Equal(w, []string{"1 kim 1"}, w.rowsAgo(ago))
		}
		w.requireTidy()
	})
}

func TestAnErasureEndsThePlayersUnfinishedBan(t *testing.T) {
	each(t, func(w *world) {
		days, orderOn := w.playDays("secret")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Ban(cutAt(w.Context(), orderOn(10)), w.name, "secret", nil)))
		require.Equal(w, days, must(w.Erase(w.Context(), "secret")))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
	})
}

func TestAnotherServerFinishesAnErasure(t *testing.T) {
	each(t, func(w *world) {
		w.createBoards(300, "secret")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Erase(cutAt(w.Context(), "{b290}"), "secret")))
		require.NotNil(w, w.entry("secret"))
		require.NotContains(w, w.resumeJobs(), "{b000}", "it goes on from where it stopped")
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		w.requireTidy()
	})
}

func TestARepeatedErasureGoesOnAndThenCoversWhatCameMeanwhile(t *testing.T) {
	each(t, func(w *world) {
		w.createBoards(260, "secret")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Erase(cutAt(w.Context(), "{b255}"), "secret")))
		w.name = "b000"
		w.submit("secret", 2)
		must(w.UpdatePlayer(w.Context(), "secret", PlayerUpdate{SetName: true, Name: new("back")}))

		seen := &spy{}
		require.Equal(w, 10+1, must(w.otherServer().Erase(seen.on(w.Context()), "secret")))
		require.Less(w, strings.Index(seen.sent.String(), "{b255}"), strings.Index(seen.sent.String(), "{b000}"))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
	})
}

func TestAnErasureThatWaitsForABrokenBoardLeavesTheFinishedOnesAlone(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		must(w.Create(ctx, ranking.Settings{Name: "a", Encoding: ranking.Composite, RedisKey: new("shared")}))
		w.createBoards(3, "kim")
		w.client.Set(ctx, "shared", "no sorted set", 0)
		require.ErrorContains(w, errOf(w.Erase(ctx, "kim")), "holds another type of value")
		w.requireRows()

		w.submit("kim", 2)
		w.client.Del(ctx, "shared")
		w.client.ZAdd(ctx, "shared", redis.Z{Member: "kim", Score: 18_200_000_000})
		w.resumeJobs()
		w.requireRows("1 kim 2")
		require.Zero(w, w.client.ZCard(ctx, "shared").Val())
	})
}

func TestAnErasureProbesBoardsTogetherAndOpensOnlyThePlayers(t *testing.T) {
	each(t, func(w *world) {
		w.createBoards(300, "other")
		w.submit("kim", 1)
		must(w.Erase(w.Context(), "nobody")) // loads the scripts

		eraser, seen := w.otherServer(), &spy{}
		require.Equal(w, 1, must(eraser.Erase(seen.on(w.Context()), "kim")))
		require.Less(w, seen.roundTrips, 50)
		require.Nil(w, eraser.boards.Cached("b000"))
	})
}

func TestAnErasureSearchesAllOfALongHistory(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		bulk := Submission{PlayerID: "the kim", Score: ranking.Whole(1), Metadata: []byte(`{"a":"` + strings.Repeat("a", 4000) + `"}`)}
		for range 40 {
			must(w.try(bulk))
		}
		w.submit("secret", 1)
		must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "secret"}))

		history := string(w.board().Keys.History())
		must(w.Erase(w.Context(), "kim"))
		require.EqualValues(w, 42, w.client.XLen(w.Context(), history).Val(), "an id that ends in the player's is not theirs")
		must(w.Erase(w.Context(), "secret"))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
	})
}

func TestAnotherServerFinishesADeletion(t *testing.T) {
	each(t, func(w *world) {
		days, orderOn := w.playDays("kim")
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Delete(cutAt(w.Context(), afterOneSweep), w.name)))
		require.Equal(w, ranking.NotFound, codeOf(w.Table(w.Context(), w.name)))
		require.Contains(w, w.contents(), orderOn(days-1))
		w.resumeJobs()
		require.Empty(w, must(w.boards.Locate(w.Context(), w.name)))
		w.requireTidy()
	})
}

func TestAJobWhoseFirstWriteNeverCameDoesNoHarm(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily})
		w.submit("kim", 1)
		firstWrite := string(w.board().Keys.BannedIDs())
		require.Equal(w, ranking.Unavailable, codeOf(w.Ban(cutAt(w.Context(), firstWrite), w.name, "kim", nil)))
		require.Equal(w, ranking.Unavailable, codeOf(w.Delete(cutAt(w.Context(), firstWrite), w.name)))
		w.resumeJobs()
		w.requireRows("1 kim 1")
		w.requireTidy()
	})
}

// The keys and values are spelled out, since a later release must finish the jobs that this one leaves.
func TestStoredJobsKeepTheirFormat(t *testing.T) {
	each(t, func(w *world) {
		leave := func(kind, subject, progress string) {
			w.client.HSet(w.Context(), "tiebreak:{#jobs}:progress:"+kind, subject, progress)
			w.client.ZAdd(w.Context(), "tiebreak:{#jobs}:leases:"+kind, redis.Z{Member: subject, Score: 1_700_000_000_000_000})
		}
		w.createBoards(4, "the kim")
		leave("erase", "the kim", `HOLDER 0 {"after":"b002","visits":[{"board":"b001"},{"board":"b002","after":1,"upTo":2}]}`)

		w.name = "a"
		w.start(ranking.Settings{Schedule: daily})
		for i := range 3 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("the cheat", 1)
		}
		must(w.board().Ban(w.Context(), "the cheat", nil))
		leave("ban", "ab the cheat", fmt.Sprint("HOLDER 0 ", w.board().Rules().PeriodAt(monday)+1))

		must(w.Create(w.Context(), ranking.Settings{Name: "buried"}))
		buried := w.boards.Cached("buried")
		_, _, err := buried.Bury(w.Context(), must(buried.Describe(w.Context())), nil)
		require.NoError(w, err)
		leave("delete", "buried "+string(buried.Keys.Location), "HOLDER 1 more")

		w.resumeJobs()
		require.Equal(w, [][]string{{"1 the cheat 1"}, nil}, [][]string{w.rowsAgo(1), w.rowsAgo(2)})
		for i, total := range []int{1, 0, 1, 0} {
			require.Equal(w, total, must(w.Table(w.Context(), fmt.Sprintf("b%03d", i))).Total, i)
		}
		require.Empty(w, must(w.boards.Locate(w.Context(), "buried")))
	})
}

func TestAFullRedisRunsJobsOfManySteps(t *testing.T) {
	t.Parallel()
	node := redistest.Start(t)
	w := newWorld(t, node.Client())
	days, _ := w.playDays("kim", "abe")
	node.Do("config", "set", "maxmemory", 1)

	must(w.Ban(t.Context(), w.name, "kim", nil))
	require.Equal(t, []string{"1 abe 1"}, w.rowsAgo(days-1))
	require.Equal(t, days, must(w.Erase(t.Context(), "abe")))
	require.True(t, must(w.Delete(t.Context(), w.name)))
	w.requireTidy()
}
