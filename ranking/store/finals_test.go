package store

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func (w *world) closeAt(at *time.Time) error {
	return errOf(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.ClosesAt = at }))
}

func TestABoardWithoutAScheduleIsFinalForGood(t *testing.T) {
	each(t, func(w *world) {
		ctx, closesAt := w.Context(), monday.Add(time.Hour)
		for _, finalAfter := range []*int{nil, new(60)} {
			w.start(ranking.Settings{KeepRuns: true, Tiers: podium, FinalAfter: finalAfter})
			w.travel(monday)
			run := w.run("ant", 5)
			require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(ctx, w.name, nil)), "it has no end")
			require.NoError(w, w.closeAt(&closesAt))
			require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(ctx, w.name, nil)), "it has not ended")

			w.travel(closesAt)
			require.Nil(w, must(w.table().FinalAt(ctx)))
			require.Equal(w, ranking.NotFound, codeOf(w.claim("ant", monday, "key")))
			must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "bee", Score: ranking.Whole(3)}))
			if w.travel(closesAt.Add(time.Minute)); finalAfter == nil {
				must(w.Finalize(ctx, w.name, nil))
			}

			for call, err := range []error{
				errOf(w.Reset(ctx, w.name)), w.closeAt(nil), w.closeAt(new(monday.Add(day))), errOf(w.try(Submission{PlayerID: "cat"})),
				errOf(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "bee"})), errOf(w.Remove(ctx, Removal{Board: w.name, PlayerID: "bee"})),
			} {
				require.Equal(w, ranking.Closed, ranking.CodeOf(err), "call %d", call)
			}
			w.judge(run, ranking.Void)
			must(w.Ban(ctx, w.name, "bee", nil))
			must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.FinalAfter, s.Tiers = nil, nil }))
			require.Equal(w, ranking.Closed, ranking.CodeOf(w.closeAt(nil)))
			w.requireRows("1 ant 5", "2 bee 3")
			require.Equal(w, new(closesAt.Add(time.Minute)), must(must(w.Finalize(ctx, w.name, nil)).FinalAt(ctx)))
			claim := must(w.Claim(ctx, ClaimRequest{Board: w.name, PlayerID: "ant", IdempotencyKey: "key"}))
			require.Equal(w, []any{true, "gold"}, []any{claim.Granted, claim.Reward.Tier.Name})
		}
	})
}

func TestFinalizingAPlainBoardMarksIt(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Schedule: daily})
		w.travel(monday)
		other, state := w.otherServer(), w.board().Keys.State()
		other.submit("ant", 1)
		require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(ctx, w.name, &monday)))
		w.travel(monday.Add(day))
		other.submit("ant", 2)
		require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(ctx, w.name, nil)))
		require.Equal(w, string(state.Plain), w.state(), "a refusal leaves it to earlier releases")

		must(w.Finalize(ctx, w.name, &monday))
		require.Equal(w, string(state.Marked), w.state())
		require.Equal(w, ranking.Closed, codeOf(other.Remove(ctx, Removal{Board: w.name, PlayerID: "ant", PeriodAt: &monday})))
		w.retitle("still no feature in its settings")
		must(other.Ban(ctx, w.name, "ant", nil))
		require.Equal(w, [][]string{nil, {"1 ant 1"}}, [][]string{w.rowsAgo(0), w.rowsAgo(1)})
		w.requireTidy()
	})
}

func TestABanLeavesTheVersionOfAClosedFollowerWhosePeriodsAreFinal(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		f := w.follow("f", ranking.Settings{Schedule: daily, ClosesAt: new(monday.Add(time.Hour)), FinalAfter: new(0)})
		w.travel(monday)
		w.submit("ant", 1)
		w.travel(monday.Add(day))
		f.travel(monday.Add(day))
		before := f.table().Version
		must(w.Ban(w.Context(), w.name, "ant", nil))
		require.Equal(w, []any{[]string{"1 ant 1"}, before}, []any{f.rowsAgo(1), f.table().Version})
	})
}

func TestACompositeBoardHasNoFinalPeriod(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Encoding: ranking.Composite, ClosesAt: new(instant("2020-01-01T00:00:00Z"))})
		require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(w.Context(), w.name, nil)))
		require.Nil(w, must(w.table().FinalAt(w.Context())))
	})
}

func TestAnErasedPlayerHasOneIDInAllOfAFinalPeriodsTables(t *testing.T) {
	each(t, func(w *world) {
		ctx, settings := w.Context(), ladder(2, 1, 0, nil)
		settings.Segments, settings.KeepRuns, settings.Tiers, settings.Events = byClan(ranking.TeamRules{Best: new(1)}), true, podium, everyEvent
		settings.Ranks, settings.FinalAfter = ranking.Dense, new(0)
		w.start(settings)
		days := []time.Time{monday, monday.Add(day)}
		for _, at := range days {
			w.travel(at)
			must(w.try(Submission{
				PlayerID: "secret", Score: ranking.Whole(9), Metadata: []byte(`{"secret":1}`), Segments: valueIn("clan", "owls"), IdempotencyKey: at.String(),
			}))
			w.submitIn("clan", "owls", "bee", 9)
			w.submitIn("clan", "foxes", "cat", 7)
			must(w.propose("secret", 10))
		}
		w.travel(monday.Add(2 * day))
		require.True(w, must(w.claim("secret", monday, "key")).Granted)
		tablesAt := func(at time.Time) (lines []string) {
			whole := must(w.table().At(ctx, at))
			league := must(whole.League(ctx, must(whole.Entries(ctx, Range{})).Entries[0].PlayerID)).Table.Scope()
			for _, scope := range []ranking.Scope{{}, {Segment: "clan", Value: "owls"}, {Segment: "clan"}, league} {
				lines = append(lines, linesOf(must(must(whole.In(ctx, scope)).Entries(ctx, Range{})).Entries...)...)
			}
			return lines
		}
		before := []string{fmt.Sprint(tablesAt(days[0])), fmt.Sprint(tablesAt(days[1]))}

		require.Equal(w, 2, must(w.Erase(ctx, "secret")))
		var aliases []string
		for i, at := range days {
			alias, _, _ := strings.Cut(tablesAt(at)[0], " ")
			require.Equal(w, strings.NewReplacer(`{"secret":1}`, "", "secret", alias).Replace(before[i]), fmt.Sprint(tablesAt(at)))
			require.Equal(w, ranking.NotFound, codeOf(w.claim(alias, at, "key")))
			require.Empty(w, must(w.table().Rewards(ctx, alias, 20, nil)))
			aliases = append(aliases, alias)
		}
		require.NotEqual(w, aliases[0], aliases[1], "or the rows would be known as one player's")
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
		must(w.Delete(ctx, w.name))
		w.requireTidy()
	})
}

func TestRaisingKeepBringsNoPeriodBack(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Schedule: keeping(1)})
		for i := range 2 {
			w.travel(monday.Add(time.Duration(i) * day))
			w.submit("ant", int64(i))
		}
		// Monday expires, and no score comes to drop it.
		w.travel(monday.Add(2 * day))
		for _, keep := range []*int{new(5), nil} {
			require.Equal(w, keep, must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.Schedule.Keep = keep })).Settings.Schedule.Keep)
			require.Equal(w, ranking.InvalidInput, codeOf(w.otherServer().table().At(ctx, monday)))
		}
		w.resumeJobs()
		w.requireTidy()
		w.travel(monday.Add(9 * day))
		w.submit("bee", 1)
		require.Equal(w, []string{"1 ant 1"}, w.rowsAgo(8))

		must(w.Update(ctx, w.name, func(s *ranking.Settings) { s.Schedule.Keep = new(7) }))
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().PeriodsAgo(ctx, 8)))
		w.resumeJobs()
		w.requireTidy()
	})
}

func TestAPeriodThatIsNotKeptStillAnnouncesItsEnd(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: keeping(0), Events: &ranking.EventRules{Kinds: []ranking.EventKind{ranking.PeriodEnded}}})
		w.travel(monday)
		w.submit("ant", 1)
		w.submit("bee", 1)
		// A score meets the first end, and only the job the second. The empty periods after that have no event.
		w.travel(monday.Add(day))
		w.submit("ant", 1)
		w.travel(monday.Add(5 * day))
		var got []string
		for _, e := range w.deliver(2) {
			got = append(got, fmt.Sprint(eventLine(e), " ", e.Period.Start.Weekday(), " ", e.Time.Equal(e.Period.End)))
		}
		require.Equal(w, []string{"PERIOD_ENDED 2 Monday true", "PERIOD_ENDED 1 Tuesday true"}, got)
	})
}

func TestAPeriodNeverChangesOnceItIsSeenFinal(t *testing.T) {
	const writes = 12
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Schedule: daily, KeepRuns: true, Tiers: podium, FinalAfter: new(3600), Aggregation: ranking.Sum})
		servers, players := []*world{w, w.otherServer()}, []string{"ant", "bee", "cat"}
		for round := range 6 {
			at := monday.Add(time.Duration(2*round) * day)
			w.travel(at)
			w.submit("ant", 30)
			w.submit("bee", 20)
			run := w.run("cat", 40)
			w.travel(at.Add(day))

			var mu sync.Mutex
			var sights []string
			granted := map[string][]string{}
			look := func(s *world) (isFinal bool) {
				table := must(s.table().At(ctx, at))
				if finalAt := must(table.FinalAt(ctx)); finalAt != nil {
					sight := fmt.Sprint(*finalAt, s.rowsOf(table))
					mu.Lock()
					defer mu.Unlock()
					sights, isFinal = append(sights, sight), true
				}
				return isFinal
			}
			claim := func(s *world, player, key string) error {
				c, err := s.claim(player, at, key)
				if err == nil && c.Granted {
					mu.Lock()
					defer mu.Unlock()
					granted[player] = append(granted[player], fmt.Sprint(c.Reward.Entry.Rank, " ", player, " ", c.Reward.Entry.Score))
				}
				return err
			}
			var racers sync.WaitGroup
			var halfway sync.Once
			isHalfway := make(chan struct{})
			for n, write := range []func(s *world, i int) error{
				func(s *world, i int) error {
					if i%2 == 0 {
						return errOf(s.Ban(ctx, w.name, "ant", nil))
					}
					return errOf(s.Unban(ctx, w.name, "ant"))
				},
				func(s *world, i int) error {
					return errOf(s.SetScore(ctx, Correction{Board: w.name, PlayerID: "bee", Score: ranking.Whole(int64(i%2*30 + i)), PeriodAt: &at}))
				},
				func(s *world, i int) error {
					return errOf(s.Judge(ctx, Judgement{Board: w.name, RunID: run.ID, Status: []ranking.RunStatus{ranking.Void, ranking.Counted}[i%2]}))
				},
				func(s *world, i int) error { return claim(s, players[i%3], fmt.Sprint("a", i)) },
				func(s *world, i int) error { return claim(s, players[i%3], fmt.Sprint("b", i)) },
			} {
				racers.Go(func() {
					for i := range writes {
						s := servers[(n+i)%2]
						assert.Contains(w, []ranking.Code{"", ranking.Closed, ranking.NotFound, ranking.PlayerBanned}, ranking.CodeOf(write(s, i)))
						if look(s); i == writes/3 {
							halfway.Do(func() { close(isHalfway) })
						}
					}
				})
			}
			if <-isHalfway; round%2 == 0 {
				must(w.Finalize(ctx, w.name, &at))
			} else {
				w.travel(at.Add(day + time.Hour))
			}
			assert.True(w, look(servers[1]))
			racers.Wait()

			look(w)
			require.Len(w, slices.Compact(sights), 1, "round %d", round)
			want, final := map[string][]string{}, w.rowsAgo(1)
			for _, row := range final[:min(len(podium), len(final))] {
				player := strings.Fields(row)[1]
				require.NoError(w, claim(w, player, "last"))
				want[player] = []string{row}
			}
			require.Equal(w, want, granted, "round %d", round)
		}
	})
}
