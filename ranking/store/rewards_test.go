package store

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var podium = []ranking.Tier{{Name: "gold", Rank: new(1), Reward: []byte(`{"coins":100}`)}, {Name: "silver", Rank: new(2)}}

// finalDay plays Monday on a new daily board, best first, and makes it final.
func (w *world) finalDay(players ...string) *Table {
	w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day}, Tiers: podium})
	w.travel(monday)
	for i, player := range players {
		w.submit(player, int64(100-i))
	}
	w.travel(monday.Add(day))
	return must(w.Finalize(w.Context(), w.name, &monday))
}

func (w *world) claim(player string, periodAt time.Time, key string) (*Claim, error) {
	return w.Claim(w.Context(), ClaimRequest{Board: w.name, PlayerID: player, PeriodAt: &periodAt, IdempotencyKey: key})
}

func TestAFinalPeriodOutlastsABanAndAnErasure(t *testing.T) {
	each(t, func(w *world) {
		ctx, final := w.Context(), w.finalDay("secret", "bee")
		must(w.Ban(ctx, w.name, "secret", nil))
		require.Equal(w, []string{"1 secret 100", "2 bee 99"}, rows(must(final.Entries(ctx, Range{}))))
		require.Equal(w, ranking.PlayerBanned, codeOf(w.claim("secret", monday, "key")))

		must(w.Erase(ctx, "secret"))
		page := must(final.Entries(ctx, Range{}))
		alias := page.Entries[0].PlayerID
		require.Equal(w, []string{"1 " + alias + " 100", "2 bee 99"}, rows(page))
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		for _, player := range []string{"secret", alias} {
			require.Equal(w, ranking.NotFound, codeOf(w.claim(player, monday, "key")))
		}
		require.Equal(w, "silver", must(w.claim("bee", monday, "key")).Reward.Tier.Name)
		w.requireTidy()
	})
}

func TestOneOfTwentyClaimsIsGranted(t *testing.T) {
	each(t, func(w *world) {
		final, other := w.finalDay("ant"), w.otherServer()
		granted := make(chan string, 20)
		var claims sync.WaitGroup
		for i := range cap(granted) {
			claims.Go(func() {
				if key := fmt.Sprint(i); must([]*world{w, other}[i%2].claim("ant", monday, key)).Granted {
					granted <- key
				}
			})
		}
		claims.Wait()
		require.Len(w, granted, 1)
		again := must(w.claim("ant", monday, <-granted))
		require.True(w, again.Granted)
		rewards := must(final.Rewards(w.Context(), "ant", 20, nil))
		require.Len(w, rewards, 1)
		require.NotNil(w, rewards[0].ClaimedAt)
		require.Equal(w, again.Reward.ClaimedAt, rewards[0].ClaimedAt)
	})
}

func TestTheTopTenPercentNeedsTenEntries(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Tiers: []ranking.Tier{{Name: "elite", Percent: new(10.0)}}})
		for i := range 9 {
			w.submit(fmt.Sprint("p", i), int64(-i))
		}
		require.Nil(w, must(w.entry("p0").Tier(w.Context())))
		w.submit("p9", -9)
		require.Equal(w, "elite", must(w.entry("p0").Tier(w.Context())).Name)
		require.Nil(w, must(w.entry("p1").Tier(w.Context())))
	})
}

func TestAPeriodThatTheClockMadeFinalKeepsItsTimeAndTiers(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day}, Tiers: podium, FinalAfter: new(3600)})
		w.travel(monday)
		w.submit("ant", 1)
		played := w.table()
		finalAt := played.Period.End.Add(time.Hour)
		w.travel(finalAt.Add(-time.Second))
		require.Nil(w, must(played.FinalAt(ctx)))

		w.travel(finalAt)
		must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.FinalAfter, s.Tiers = nil, nil }))
		require.Equal(w, &finalAt, must(played.FinalAt(ctx)))
		require.Equal(w, "gold", must(must(must(w.table().At(ctx, monday)).Entry(ctx, "ant")).Tier(ctx)).Name)
		require.Equal(w, ranking.Closed, codeOf(w.Remove(ctx, Removal{Board: w.name, PlayerID: "ant", PeriodAt: &monday})))
		require.True(w, must(w.claim("ant", monday, "key")).Granted)
	})
}

func TestAFollowersTiersHaveItsSourcesDecimals(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Decimals: 2})
		tooLarge := ranking.Settings{Name: "other", Source: &w.name, Tiers: []ranking.Tier{{Name: "top", Score: new(ranking.Whole(1e18))}}}
		require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.Create(w.Context(), tooLarge)))

		follower := w.follow("cup", ranking.Settings{Tiers: []ranking.Tier{{Name: "top", Score: new(ranking.ScoreFromUnits(958, 2))}}})
		w.submit("ant", 10)
		w.submit("bee", 9)
		require.NotNil(w, must(follower.entry("ant").Tier(w.Context())))
		require.Nil(w, must(follower.entry("bee").Tier(w.Context())))
	})
}

func TestASealedBoardKeepsItsSegmentsThoughTheClockIsSetBack(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{ClosesAt: &monday, Segments: []ranking.Segment{{Name: "clan"}}})
		must(w.try(Submission{PlayerID: "ant", Segments: []ranking.SegmentValue{{Name: "clan", Value: new("owls")}}}))
		played := w.table().Version
		w.travel(monday)
		must(w.Finalize(ctx, w.name, nil))
		w.travel(time.UnixMicro(played))

		must(w.SetSegments(ctx, SegmentChange{Board: w.name, PlayerID: "ant", Segments: []ranking.SegmentValue{{Name: "clan", Value: new("foxes")}}}))
		require.Equal(w, new("owls"), must(w.entry("ant").Segment("clan")))
	})
}

func TestAClaimOnAHalfSweptPeriodFindsNothing(t *testing.T) {
	each(t, func(w *world) {
		settings := ladder(2, 0, 0, new(0))
		settings.Ranks, settings.Tiers = ranking.Dense, podium
		w.start(settings)
		w.travel(monday)
		w.submit("ant", 1)
		league := must(w.table().League(w.Context(), "ant")).Table.table.ID
		w.travel(monday.Add(30 * day))
		gone := w.board().Keys.Table(league)
		require.NoError(w, w.client.Del(w.Context(), string(gone.Order), string(gone.Groups)).Err())
		require.Equal(w, ranking.NotFound, codeOf(w.claim("ant", monday, "key")))
	})
}
