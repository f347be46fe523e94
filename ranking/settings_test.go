package ranking_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestBadSettingsNameTheField(t *testing.T) {
	one, two, noon := ranking.Whole(1), ranking.Whole(2), instant("2027-01-01T12:00:00Z")
	for _, c := range []struct {
		field    string
		settings ranking.Settings
	}{
		{"name", ranking.Settings{Name: "a{b}"}},
		{"name", ranking.Settings{Name: strings.Repeat("a", 129)}},
		{"title", ranking.Settings{Title: new("two\nlines")}},
		{"order", ranking.Settings{Order: "UP"}},
		{"decimals", ranking.Settings{Decimals: 10}},
		{"format", ranking.Settings{Format: "CLOCK"}},
		{"rounding", ranking.Settings{Rounding: "EVEN"}},
		{"rounding", ranking.Settings{Rounding: ranking.RoundUp, Source: new("source")}},
		{"maxScore", ranking.Settings{Rounding: ranking.RoundUp, MaxScore: new(ranking.ScoreFromUnits(15, 1))}},
		{"tiebreakers.decimals", ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "laps", Decimals: 10}}}},
		{"tiebreakers.decimals", ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "laps", Decimals: -1}}}},
		{"tiebreakers", ranking.Settings{Tiebreakers: make([]ranking.Tiebreaker, 5)}},
		{"tiebreakers", ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "laps"}, {Name: "Laps"}}}},
		{"schedule.length", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Month, Length: 1201}}},
		{"schedule.timeZone", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, TimeZone: "Local"}}},
		{"schedule.keep", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(-1)}}},
		{"redisKey", ranking.Settings{RedisKey: new("scores")}},
		{"order", ranking.Settings{Encoding: ranking.Composite, Order: ranking.Asc}},
		{"ranks", ranking.Settings{Encoding: ranking.Composite, Ranks: ranking.Dense}},
		{"decimals", ranking.Settings{Encoding: ranking.Composite, Decimals: 1}},
		{"schedule", ranking.Settings{Encoding: ranking.Composite, Schedule: &ranking.Schedule{Unit: ranking.Day}}},
		{"minScore", ranking.Settings{MinScore: &two, MaxScore: &one}},
		{"maxScore", ranking.Settings{MaxScore: new(ranking.ScoreFromUnits(15, 1))}},
		{"closesAt", ranking.Settings{OpensAt: &noon, ClosesAt: &noon}},
		{"closesAt", ranking.Settings{ClosesAt: new(instant("9999-12-31T23:59:59-05:00"))}},
		{"schedule.anchor", ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, Anchor: noon.AddDate(9000, 0, 0)}}},
		{"metadata", ranking.Settings{Metadata: []byte(`[1]`)}},
		{"metadata", ranking.Settings{Metadata: []byte(`{"a":"` + strings.Repeat("x", 4096) + `"}`)}},
	} {
		if c.settings.Name == "" {
			c.settings.Name = "board"
		}
		_, err := c.settings.Normalized()
		require.Error(t, err, c.field)
		require.True(t, strings.HasPrefix(err.Error(), c.field+": "), err.Error())
	}
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint("n", i))
	}
	return names
}

func segmented(segments ...ranking.Segment) ranking.Settings {
	return ranking.Settings{Segments: segments}
}

func withValues(values ...string) ranking.Settings {
	return segmented(ranking.Segment{Name: "clan", Values: values})
}

func withTeams(rules ranking.TeamRules) ranking.Settings {
	return segmented(ranking.Segment{Name: "clan", Teams: &rules})
}

func withLeague(size int, divisions ...ranking.Division) ranking.Settings {
	return ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Week}, League: &ranking.LeagueRules{Size: size, Divisions: divisions}}
}

func divisions(count int) (all []ranking.Division) {
	for _, name := range numbered(count) {
		all = append(all, ranking.Division{Name: name})
	}
	return all
}

func TestBadSettingsOfOtherTablesSayWhatIsWrong(t *testing.T) {
	clan, gold, source, one := ranking.Segment{Name: "clan"}, ranking.Division{Name: "gold"}, new("all"), new(ranking.Whole(1))
	league := withLeague(2, gold).League
	for _, c := range []struct {
		start    string
		settings ranking.Settings
	}{
		{"segments: a board has at most 4", segmented(make([]ranking.Segment, 5)...)},
		{`segments: two are named "clan"`, segmented(clan, ranking.Segment{Name: "land"}, clan)},
		{`segments.name: "" is not 1 to 32 of`, segmented(ranking.Segment{})},
		{`segments.name: "a.b" is not`, segmented(ranking.Segment{Name: "a.b"})},
		{`segments.name: "a:b" is not`, segmented(ranking.Segment{Name: "a:b"})},
		{`segments.name: "a=b" is not`, segmented(ranking.Segment{Name: "a=b"})},
		{`segments.name: "aaa`, segmented(ranking.Segment{Name: strings.Repeat("a", 33)})},
		{`segments.values: "clan" has 1001, and the limit is 1000`, withValues(numbered(1001)...)},
		{`segments.values: "clan" has "owls" twice`, withValues("owls", "apes", "owls")},
		{"segments.values: must be 1 to 95 bytes, not 0", withValues("")},
		{"segments.values: must be 1 to 95 bytes, not 96", withValues(strings.Repeat("é", 48))},
		{"segments.values: ", withValues("a\ttab")},
		{"segments.teams.best: must be from 1 to 100", withTeams(ranking.TeamRules{Best: new(0)})},
		{"segments.teams.best: must be from 1 to 100", withTeams(ranking.TeamRules{Best: new(101)})},
		{"segments.teams.least: must be at least 1", withTeams(ranking.TeamRules{Least: -1})},

		{"league: needs a schedule", ranking.Settings{League: league}},
		{"league.size: must be from 2 to 1000", withLeague(1, gold)},
		{"league.size: must be from 2 to 1000", withLeague(1001, gold)},
		{"league.divisions: must be 1 to 20, not 0", withLeague(2)},
		{"league.divisions: must be 1 to 20, not 21", withLeague(2, divisions(21)...)},
		{"league.divisions.name: ", withLeague(2, ranking.Division{})},
		{`league.divisions: two are named "gold"`, withLeague(2, gold, gold)},
		{`league.divisions: promote and demote of "a" must not be negative`, withLeague(2, ranking.Division{Name: "a", Promote: -1})},
		{`league.divisions: promote and demote of "a" must not be negative`, withLeague(2, ranking.Division{Name: "a", Demote: -1})},
		{`league.divisions: promote + demote of "a" is more than the size, 4`, withLeague(4, ranking.Division{Name: "a", Promote: 2, Demote: 3})},

		{"source: a board cannot follow itself", ranking.Settings{Source: new("board")}},
		{"source: ", ranking.Settings{Source: new("a{b}")}},
		{"source: ", ranking.Settings{Source: new("")}},
		{"minScore: cannot be set on a follower", ranking.Settings{Source: source, MinScore: one}},
		{"maxScore: cannot be set on a follower", ranking.Settings{Source: source, MaxScore: one}},
		{"playersCanSubmit: cannot be set on a follower", ranking.Settings{Source: source, PlayersCanSubmit: true}},

		{"source: encoding COMPOSITE cannot have a source", ranking.Settings{Encoding: ranking.Composite, Source: source}},
		{"segments: encoding COMPOSITE cannot have segments", ranking.Settings{Encoding: ranking.Composite, Segments: []ranking.Segment{clan}}},
		{"league: encoding COMPOSITE cannot have leagues", ranking.Settings{Encoding: ranking.Composite, League: league}},
	} {
		c.settings.Name = "board"
		_, err := c.settings.Normalized()
		require.Equal(t, ranking.InvalidInput, ranking.CodeOf(err), c.start)
		require.True(t, strings.HasPrefix(err.Error(), c.start), "%q does not start with %q", err, c.start)
	}
}

func TestSettingsOfOtherTablesMayReachTheirLimits(t *testing.T) {
	for _, settings := range []ranking.Settings{
		segmented(ranking.Segment{Name: strings.Repeat("a", 32)}, ranking.Segment{Name: "A"}, ranking.Segment{Name: "a"}, ranking.Segment{Name: "0_-"}),
		withValues(append(numbered(999), strings.Repeat("a", 95))...),
		withTeams(ranking.TeamRules{Best: new(100)}),
		withTeams(ranking.TeamRules{Best: new(1), Least: 5}),
		withLeague(1000, divisions(20)...),
		withLeague(2, ranking.Division{Name: "only", Promote: 1, Demote: 1}),
	} {
		settings.Name = "board"
		_, err := settings.Normalized()
		require.NoError(t, err)
	}
}
