package ranking_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func tiered(tiers ...ranking.Tier) ranking.Settings { return ranking.Settings{Tiers: tiers} }

func reporting(top int, kinds ...ranking.EventKind) ranking.Settings {
	return ranking.Settings{Events: &ranking.EventRules{Kinds: kinds, Top: top}}
}

func TestBadSettingsOfRunsTiersAndEventsNameTheField(t *testing.T) {
	gold := ranking.Tier{Name: "gold", Rank: new(1)}
	elsewhere := withLeague(2, divisions(2)...)
	elsewhere.Tiers = []ranking.Tier{{Name: "gold", Rank: new(1), Division: new("n2")}}
	for _, c := range []struct {
		start    string
		settings ranking.Settings
	}{
		{"maxRuns: needs keepRuns", ranking.Settings{MaxRuns: new(1)}},
		{"maxRuns: must be", ranking.Settings{KeepRuns: true, MaxRuns: new(0)}},
		{"playersCanPropose: needs keepRuns", ranking.Settings{PlayersCanPropose: true}},
		{"keepRuns: cannot be set on a follower", ranking.Settings{Source: new("all"), KeepRuns: true}},
		{"maxRuns: cannot be set on a follower", ranking.Settings{Source: new("all"), MaxRuns: new(1)}},
		{"playersCanPropose: cannot be set on a follower", ranking.Settings{Source: new("all"), PlayersCanPropose: true}},
		{"keepRuns: encoding COMPOSITE", ranking.Settings{Encoding: ranking.Composite, KeepRuns: true}},
		{"tiers: encoding COMPOSITE", ranking.Settings{Encoding: ranking.Composite, Tiers: []ranking.Tier{gold}}},
		{"finalAfter: encoding COMPOSITE", ranking.Settings{Encoding: ranking.Composite, FinalAfter: new(0)}},
		{"events: encoding COMPOSITE", ranking.Settings{Encoding: ranking.Composite, Events: &ranking.EventRules{}}},
		{"tiers: a board has at most 20", tiered(slices.Repeat([]ranking.Tier{gold}, 21)...)},
		{`tiers: "a" needs exactly one`, tiered(ranking.Tier{Name: "a"})},
		{`tiers: "a" needs exactly one`, tiered(ranking.Tier{Name: "a", Rank: new(1), Percent: new(1.0)})},
		{`tiers: "a" needs exactly one`, tiered(ranking.Tier{Name: "a", Percent: new(1.0), Score: new(ranking.Whole(1))})},
		{"tiers.name: ", tiered(ranking.Tier{Rank: new(1)})},
		{"tiers.rank: ", tiered(ranking.Tier{Name: "a", Rank: new(0)})},
		{"tiers.percent: ", tiered(ranking.Tier{Name: "a", Percent: new(0.0)})},
		{"tiers.percent: ", tiered(ranking.Tier{Name: "a", Percent: new(100.5)})},
		{"tiers.percent: ", tiered(ranking.Tier{Name: "a", Percent: new(math.NaN())})},
		{"tiers.score: ", tiered(ranking.Tier{Name: "a", Score: new(ranking.ScoreFromUnits(15, 1))})},
		{"tiers.reward: ", tiered(ranking.Tier{Name: "a", Rank: new(1), Reward: []byte(`{`)})},
		{"tiers.division: ", tiered(elsewhere.Tiers...)},
		{"tiers.division: ", elsewhere},
		{"finalAfter: ", ranking.Settings{FinalAfter: new(-1)}},
		{"events.kinds: ", reporting(1, ranking.EventsDropped)},
		{"events.top: ", reporting(-1)},
		{"events.top: ", reporting(101)},
	} {
		c.settings.Name = "board"
		if _, err := c.settings.Normalized(); assert.Error(t, err, c.start) {
			assert.Equal(t, ranking.InvalidInput, ranking.CodeOf(err), c.start)
			assert.True(t, strings.HasPrefix(err.Error(), c.start), err.Error())
		}
	}
}

func TestAFollowersTiersAndEventsAreNormalizedInACopy(t *testing.T) {
	settings := reporting(0, ranking.PeriodFinal, ranking.LeaderChanged, ranking.PeriodFinal)
	settings.Name, settings.Source, settings.FinalAfter = "board", new("all"), new(0)
	settings.Tiers = []ranking.Tier{{Name: "all", Percent: new(100.0), Reward: []byte(`{ "coins": 1 }`)}}
	normalized, err := settings.Normalized()
	require.NoError(t, err)
	require.Equal(t, &ranking.EventRules{Kinds: []ranking.EventKind{ranking.PeriodFinal, ranking.LeaderChanged}, Top: 10}, normalized.Events)
	require.Equal(t,
		[]any{`{"coins":1}`, `{ "coins": 1 }`, 0},
		[]any{string(normalized.Tiers[0].Reward), string(settings.Tiers[0].Reward), settings.Events.Top})
}
