package store

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestTiesGoToWhoeverCameFirst(t *testing.T) {
	each(t, func(w *world) {
		for _, encoding := range encodings {
			w.start(ranking.Settings{Encoding: encoding})
			for i, player := range []string{"m", "z", "a"} {
				require.Equal(w, i+1, w.submit(player, 500).Entry.Rank)
			}
			w.requireRows("1 m 500", "2 z 500", "3 a 500")

			w.start(ranking.Settings{Encoding: encoding})
			var list []Submission
			for _, player := range []string{"m", "z", "a"} {
				list = append(list, Submission{Board: w.name, PlayerID: player, Score: ranking.Whole(500)})
			}
			w.SubmitAll(w.Context(), list)
			w.requireRows("1 m 500", "2 z 500", "3 a 500")
		}
	})
}

func TestOrderAndNumbers(t *testing.T) {
	type score struct {
		player  string
		columns []int64
	}
	of := func(player string, columns ...int64) score { return score{player, columns} }
	each(t, func(w *world) {
		for _, c := range []struct {
			settings    ranking.Settings
			scores      []score
			lastChanges bool
			want        []string
		}{
			{ranking.Settings{}, []score{of("a", 10_000_000), of("b", 10_000_000)}, true, []string{"1 a 10000000", "2 b 10000000"}},
			{ranking.Settings{}, []score{of("a", 3_000_000_000), of("b", 9007199254740992), of("c", 9007199254740993)}, true,
				[]string{"1 c 9007199254740993", "2 b 9007199254740992", "3 a 3000000000"}},
			{ranking.Settings{}, []score{of("a", 70), of("b", 70), of("a", 70)}, false, []string{"1 a 70", "2 b 70"}},
			{ranking.Settings{}, []score{of("a", 90), of("b", 60), of("a", 40)}, false, []string{"1 a 90", "2 b 60"}},
			{ranking.Settings{Aggregation: ranking.Sum}, []score{of("a", 30), of("b", 30), of("a", 0)}, false, []string{"1 a 30", "2 b 30"}},
			{ranking.Settings{Aggregation: ranking.Latest}, []score{of("a", 8), of("b", 2), of("a", 0)}, true, []string{"1 b 2", "2 a 0"}},
			{ranking.Settings{Aggregation: ranking.Latest}, []score{of("a", 8), of("b", 2), of("a", 0), of("a", 3)}, true, []string{"1 a 3", "2 b 2"}},
			{ranking.Settings{Order: ranking.Asc, Ranks: ranking.Shared}, []score{of("a", 41), of("b", 41), of("c", 39)}, true,
				[]string{"1 c 39", "2 a 41", "2 b 41"}},
			{ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "stars"}}}, []score{of("a", 100, 1), of("b", 100, 2), of("a", 50, 9)}, false,
				[]string{"1 b 100", "2 a 100"}},
			{ranking.Settings{Encoding: ranking.Composite}, []score{of("a", -5), of("b", -4), of("c", -5)}, true, []string{"1 b -4", "2 a -5", "3 c -5"}},
		} {
			w.start(c.settings)
			var last *Result
			var before int64
			for _, s := range c.scores {
				before = w.table().Version
				last = w.submit(s.player, s.columns[0], s.columns[1:]...)
			}
			w.requireRows(c.want...)
			require.Equal(w, c.lastChanges, last.Changed, c.want)
			require.Equal(w, c.lastChanges, w.table().Version > before, "only a change is an event")
			require.True(w, last.Entry.Same(w.entry(last.Entry.PlayerID)))
		}
	})
}

func TestRefusalsNameTheFieldAndWriteNothing(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Decimals: 2, MinScore: new(ranking.Whole(0)), MaxScore: new(ranking.Whole(10))})
		before := w.table().Version
		for _, c := range []struct {
			field      string
			code       ranking.Code
			submission Submission
		}{
			{"playerId", ranking.InvalidInput, Submission{PlayerID: "a\nb"}},
			{"playerId", ranking.InvalidInput, Submission{PlayerID: "\xff"}},
			{"playerId", ranking.InvalidInput, Submission{PlayerID: strings.Repeat("a", 129)}},
			{"score", ranking.InvalidInput, Submission{PlayerID: "a", Score: ranking.ScoreFromUnits(291, 3)}},
			{"score", ranking.ScoreOutOfRange, Submission{PlayerID: "a", Score: ranking.ScoreFromUnits(1001, 2)}},
			{"score", ranking.ScoreOutOfRange, Submission{PlayerID: "a", Score: ranking.ScoreFromUnits(-1, 2)}},
			{"tiebreakers", ranking.InvalidInput, Submission{PlayerID: "a", Tiebreakers: wholes([]int64{1})}},
			{"metadata", ranking.InvalidInput, Submission{PlayerID: "a", Metadata: []byte("3")}},
			{"achievedAt", ranking.InvalidInput, Submission{PlayerID: "a", AchievedAt: new(instant("1999-12-31T23:59:59Z"))}},
			{"achievedAt", ranking.InvalidInput, Submission{PlayerID: "a", AchievedAt: new(time.Now().Add(time.Hour))}},
			{"idempotencyKey", ranking.LimitExceeded, Submission{PlayerID: "a", IdempotencyKey: strings.Repeat("k", 129)}},
		} {
			_, err := w.try(c.submission)
			require.Equal(w, c.code, ranking.CodeOf(err), c.field)
			require.ErrorContains(w, err, c.field+": ")
		}
		cancelled, cancel := context.WithCancel(w.Context())
		cancel()
		require.Equal(w, ranking.Unavailable, codeOf(w.Submit(cancelled, Submission{Board: w.name, PlayerID: "a"})))
		require.Equal(w, before, w.table().Version)
		require.Equal(w, "0.29", must(w.try(Submission{PlayerID: "a", Score: ranking.ScoreFromUnits(29, 2)})).Entry.ScoreText())
	})
}

func TestEachScoreOfAListStandsAlone(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Encoding: ranking.Composite})
		other := w.name
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		list := []Submission{{Board: "#format", PlayerID: "a"}, {Board: other, PlayerID: "a", Score: ranking.Whole(900_720)}, {Board: other, PlayerID: "a"}}
		for range 250 {
			list = append(list, Submission{Board: w.name, PlayerID: "a", Score: ranking.Whole(1)})
		}
		outcomes := w.SubmitAll(w.Context(), list)
		require.Equal(w, ranking.NotFound, ranking.CodeOf(outcomes[0].Err))
		require.Equal(w, ranking.ScoreOutOfRange, ranking.CodeOf(outcomes[1].Err))
		require.NoError(w, outcomes[2].Err)
		for i, outcome := range outcomes[3:] {
			require.Equal(w, ranking.Whole(int64(i+1)), outcome.Result.Entry.Score)
		}
	})
}

func TestCompositeTiesRunAtMostAMinuteAhead(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Encoding: ranking.Composite})
		var last *Result
		for i := range 80 {
			last = w.submit(fmt.Sprint("p", i), 7)
			if i <= 60 {
				require.Equal(w, i+1, last.Entry.Rank)
			}
		}
		require.False(w, last.Entry.AchievedAt.After(time.UnixMicro(last.Version).Add(time.Minute)))
		require.Equal(w, fmt.Sprint(must(ranking.EncodeComposite(7, last.Entry.AchievedAt))), *last.Entry.StoredScore())
	})
}

func TestIdempotencyKeyIsExactAcrossServers(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		servers := []*world{w, w.otherServer(), w.otherServer()}
		var firsts atomic.Int64
		var retries sync.WaitGroup
		for i := range 90 {
			retries.Go(func() {
				if !must(servers[i%3].try(Submission{PlayerID: "a", Score: ranking.Whole(15), IdempotencyKey: fmt.Sprint(i / 9)})).Replayed {
					firsts.Add(1)
				}
			})
		}
		retries.Wait()
		require.EqualValues(w, 10, firsts.Load())
		w.requireRows("1 a 150")
	})
}

func TestAKnownKeyIsAnsweredFirst(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		score := Submission{PlayerID: "a", Score: ranking.Whole(15), IdempotencyKey: "k"}
		first := must(w.try(score))
		w.submit("b", 20)
		must(w.Ban(w.Context(), w.name, "a", nil))
		must(w.Update(w.Context(), w.name, func(s *ranking.Settings) {
			s.MaxScore, s.ClosesAt = new(ranking.Whole(1)), new(time.Now().Add(-time.Hour))
		}))

		again := must(w.try(score))
		require.True(w, again.Replayed && again.Changed && again.Entry.Same(first.Entry))
		require.Equal(w, first.Version, again.Version)
		require.Equal(w, ranking.IdempotencyConflict, codeOf(w.try(Submission{PlayerID: "a", Score: ranking.Whole(1), IdempotencyKey: "k"})))

		// A refusal is not remembered, a key belongs to one player, and a reset forgets.
		late := Submission{PlayerID: "c", Score: ranking.Whole(1), IdempotencyKey: "k"}
		require.Equal(w, ranking.Closed, codeOf(w.try(late)))
		must(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.ClosesAt = nil }))
		require.False(w, must(w.try(late)).Replayed)
		must(w.Reset(w.Context(), w.name))
		require.False(w, must(w.try(late)).Replayed)
		w.requireRows("1 c 1")
	})
}
