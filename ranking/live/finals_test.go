package live_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (s *server) update(edit func(*ranking.Settings)) { must(s.store.Update(s.Context(), board, edit)) }

func TestAnErasureFromAFinalBoardReachesEverySubscription(t *testing.T) {
	each(t, ranking.Settings{Segments: byClan.Segments}, func(s *server) {
		ctx := s.Context()
		for i, player := range []string{"bee", "secret"} {
			must(s.store.Submit(ctx, store.Submission{
				Board: board, PlayerID: player, Score: ranking.Whole(int64(i)), Segments: []ranking.SegmentValue{{Name: "clan", Value: new("owls")}},
			}))
		}
		s.update(func(settings *ranking.Settings) { settings.ClosesAt = new(time.Now().Add(-time.Hour)) })
		final := must(s.store.Finalize(ctx, board, nil))

		other := newServer(s.T, s.client)
		feeds := []*live.Subscription[*store.Change]{other.changes(live.ChangesOptions{}), other.changes(live.ChangesOptions{Table: clan("owls")})}
		tables := []*live.Subscription[*store.Page]{
			other.table(live.TableOptions{First: 2}), other.table(live.TableOptions{First: 2, Table: live.Choice{Scope: clan("owls")}}),
		}
		standing := other.standing("secret")
		require.Equal(s, "1:secret=1 ", rows(next(s, standing).Entry))
		for i := range feeds {
			s.expect(feeds[i], "SYNC")
			require.Equal(s, "1:secret=1 2:bee=0 ", rows(next(s, tables[i]).Entries...))
		}

		must(s.store.Erase(ctx, "secret"))
		alias := must(final.Entries(ctx, store.Range{})).Entries[0].PlayerID
		require.NotEqual(s, "secret", alias)
		for i := range feeds {
			s.expect(feeds[i], "SYNC")
			require.Equal(s, "1:"+alias+"=1 2:bee=0 ", rows(next(s, tables[i]).Entries...))
		}
		require.Nil(s, next(s, standing).Entry)
	})
}

func TestAJudgedRunReachesAFollowersSubscriptions(t *testing.T) {
	each(t, ranking.Settings{}, func(s *server) {
		ctx, source := s.Context(), s.becomeAFollower(ranking.Settings{})
		must(s.store.Update(ctx, source, func(settings *ranking.Settings) { settings.KeepRuns = true }))
		score := func(player string, score int64) store.Submission {
			return store.Submission{Board: source, PlayerID: player, Score: ranking.Whole(score)}
		}
		proposal := must(s.store.Propose(ctx, score("cat", 70)))
		must(s.store.Submit(ctx, score("bee", 70)))
		must(s.store.Submit(ctx, score("ant", 70)))
		cheated := must(must(s.store.Submit(ctx, score("ant", 999))).Run(ctx))

		feed, table := s.changes(live.ChangesOptions{}), s.table(live.TableOptions{First: 3})
		s.expect(feed, "SYNC")
		require.Equal(s, "1:ant=999 2:bee=70 ", rows(next(s, table).Entries...))
		for _, c := range []struct {
			run          *store.Run
			status       ranking.RunStatus
			change, rows string
		}{
			{cheated, ranking.Void, "MOVED ant from 1 to 2", "1:bee=70 2:ant=70 "},
			{proposal, ranking.Counted, "MOVED cat to 1", "1:cat=70 2:bee=70 3:ant=70 "},
			{proposal, ranking.Void, "REMOVED cat from 1", "1:bee=70 2:ant=70 "},
		} {
			must(s.store.Judge(ctx, store.Judgement{Board: source, RunID: c.run.ID, Status: c.status}))
			s.expect(feed, c.change)
			require.Equal(s, c.rows, rows(next(s, table).Entries...))
		}
	})
}

func TestATableWithTiersFollowsThemAndTheTotalThatTheyNeed(t *testing.T) {
	each(t, ranking.Settings{Tiers: []ranking.Tier{{Name: "gold", Rank: new(1)}}}, func(s *server) {
		s.submit("ant", 9)
		with, without := s.table(live.TableOptions{First: 1, Tiers: true}), s.table(live.TableOptions{First: 1})
		expect := func(want string) {
			s.Helper()
			leader := next(s, with).Entries[0]
			got := fmt.Sprint(leader.Score)
			if tier := must(leader.Tier(s.Context())); tier != nil {
				got += " " + tier.Name
			}
			require.Equal(s, want, got)
		}
		expect("9 gold")
		require.Equal(s, "1:ant=9 ", rows(next(s, without).Entries...))

		s.update(func(settings *ranking.Settings) { settings.Tiers = []ranking.Tier{{Name: "half", Percent: new(50.0)}} })
		expect("9")
		s.submit("bee", 1)
		expect("9 half")
		s.update(func(settings *ranking.Settings) { settings.Tiers = nil })
		expect("9")

		s.submit("ant", 10)
		expect("10")
		require.Equal(s, "1:ant=10 ", rows(next(s, without).Entries...))
	})
}
