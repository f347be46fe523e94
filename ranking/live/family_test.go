package live_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

var clanNames = []string{"owls", "foxes", "apes"}

// chosen returns the table that a choice stands for now.
func (s *server) chosen(whole *store.Table, choice live.Choice) *store.Table {
	if choice.LeagueOf != nil {
		if league := must(whole.League(s.Context(), *choice.LeagueOf)); league.Table != nil {
			return league.Table
		}
		choice.Scope.Division = whole.Settings.League.Divisions[0].Name
	}
	return must(whole.AssumeIn(choice.Scope))
}

// tableAudit holds all three subscriptions to one table.
type tableAudit struct {
	*audit
	player   string
	standing func() *live.Standing
	copy     *replica // nil for a player's league, which has no feed
}

func (s *server) auditTable(random *rand.Rand, choice live.Choice, ids []string) *tableAudit {
	if choice.Scope.IsTeams() {
		ids = clanNames
	}
	options := []live.TableOptions{{}, {}, {Around: &someOf(random, ids, 1)[0]}, {PlayerIDs: someOf(random, ids, len(ids)-1)}}[random.IntN(4)]
	options.Table, options.First, options.Totals, options.Segments = choice, 1+random.IntN(4), random.IntN(2) == 0, random.IntN(2) == 0
	a := &tableAudit{audit: s.audit(options), player: someOf(random, ids, 1)[0]}
	a.standing = last(s.standingIn(choice, a.player)).Load
	if choice.LeagueOf == nil {
		a.copy = &replica{}
		feed := s.changes(live.ChangesOptions{Table: choice.Scope})
		go func() {
			for c := range feed.C {
				a.copy.apply(c)
			}
		}()
	}
	return a
}

func (a *tableAudit) requireAllCurrent(s *server, whole *store.Table) {
	a.requireCurrent(s.T)
	table := s.chosen(whole, a.options.Table)
	entry, all := must(table.Entry(s.Context(), a.player)), s.query(whole, live.TableOptions{Table: a.options.Table, First: 100})
	require.EventuallyWithT(s, func(t *assert.CollectT) {
		require.True(t, entry.Same(a.standing().Entry), "%s is %s in %+v", rows(entry), rows(a.standing().Entry), table.Scope())
		if a.copy != nil {
			a.copy.mu.Lock()
			defer a.copy.mu.Unlock()
			require.Equal(t, scoresOf(all.Entries, table.Settings), scoresOf(a.copy.entries, table.Settings), "%+v", table.Scope())
		}
	}, patience, time.Millisecond)
}

// disturbFamily makes one write to the board or its source. It never erases the first two players, whose leagues are
// watched: an erasure takes several versions, and the rows in between are not queried.
func (s *server) disturbFamily(random *rand.Rand, source string, ids []string) {
	ctx, player, either := s.Context(), someOf(random, ids, 1)[0], someOf(random, []string{source, board}, 1)[0]
	values := func() []ranking.SegmentValue {
		name := someOf(random, []string{"clan", "clan", "land"}, 1)[0]
		return []ranking.SegmentValue{{Name: name, Value: []*string{nil, &clanNames[0], &clanNames[0], &clanNames[1], &clanNames[2]}[random.IntN(5)]}}
	}
	var err error
	switch n := random.IntN(100); {
	case n < 55:
		var list []store.Submission
		for _, id := range someOf(random, ids, 1+random.IntN(4)) {
			list = append(list, store.Submission{Board: source, PlayerID: id, Score: ranking.Whole(random.Int64N(7) - 3), Segments: values()[:random.IntN(2)]})
		}
		err = s.store.SubmitAll(ctx, list)[0].Err
	case n < 75:
		_, err = s.store.SetSegments(ctx, store.SegmentChange{Board: source, PlayerID: player, Segments: values()})
	case n < 81:
		_, err = s.store.Remove(ctx, store.Removal{Board: board, PlayerID: player})
	case n < 85:
		_, err = s.store.Ban(ctx, either, player, nil)
	case n < 91:
		for _, ban := range must(must(s.store.Table(ctx, either)).Bans(ctx, 1, "")) {
			_, err = s.store.Unban(ctx, either, ban.PlayerID)
		}
	case n < 94:
		_, err = s.store.SetDivision(ctx, board, player, "gold")
	case n < 97:
		_, err = s.store.Erase(ctx, someOf(random, ids[2:], 1)[0])
	default:
		_, err = s.store.Reset(ctx, either)
	}
	require.Contains(s, []ranking.Code{"", ranking.PlayerBanned}, ranking.CodeOf(err))
}

func TestSubscriptionsToEveryTableEqualFreshReads(t *testing.T) {
	t.Parallel()
	for seed, ranks := range []ranking.RankStyle{ranking.Unique, ranking.Shared, ranking.Dense} {
		settings := ladder(12 * time.Hour)
		settings.Ranks, settings.Aggregation, settings.Segments = ranks, ranking.Latest, byClan.Segments
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			each(t, settings, func(s *server) {
				random, ids, source := rand.New(rand.NewPCG(uint64(seed), 2)), playerIDs(10), board
				if ranks == ranking.Shared {
					source = s.becomeAFollower(settings)
				}
				var audits []*tableAudit
				for _, choice := range []live.Choice{
					{}, {Scope: clan("owls")}, {Scope: clan("foxes")}, {Scope: clans}, {Scope: ranking.Scope{Division: "bronze", Number: 2}},
					{LeagueOf: &ids[0]}, {LeagueOf: &ids[1]},
				} {
					audits = append(audits, s.auditTable(random, choice, ids))
				}
				var whole *store.Table
				for range 60 {
					s.disturbFamily(random, source, ids)
					whole = must(s.store.Table(s.Context(), board))
					for _, a := range audits {
						a.queried = append(a.queried, s.query(whole, a.options))
					}
					audits[random.IntN(len(audits))].requireAllCurrent(s, whole)
				}
				for _, a := range audits {
					a.requireAllCurrent(s, whole)
					a.requireEachRight(s.T)
				}
			})
		})
	}
}

// becomeAFollower makes the board anew, to follow the one whose name it returns.
func (s *server) becomeAFollower(settings ranking.Settings) string {
	must(s.store.Delete(s.Context(), board))
	settings.Source = &must(s.store.Create(s.Context(), ranking.Settings{Name: "source", Segments: settings.Segments})).Settings.Name
	s.create(settings)
	return *settings.Source
}
