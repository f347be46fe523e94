package store

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelValues are a player's values, by segment. Entries share them, so they are replaced and never changed.
type modelValues map[string]string

// assign reports whether the player's values changed.
func (b *modelBoard) assign(player string, given []ranking.SegmentValue) bool {
	earlier, values := b.values[player], modelValues{}
	maps.Copy(values, earlier)
	for _, segment := range given {
		if delete(values, segment.Name); segment.Value != nil {
			values[segment.Name] = *segment.Value
		}
	}
	b.values[player] = values
	return !maps.Equal(earlier, values)
}

// entry returns the player's, also if a ban hides it.
func (m *model) entry(player string) *modelEntry {
	if e := m.shown[player]; e != nil {
		return e
	}
	return m.hidden[player]
}

// relist puts the player's entry under their present values.
func (m *model) relist(player string) {
	if e := m.entry(player); e != nil {
		e.values = m.values[player]
	}
}

// in returns one of the period's tables.
func (m *model) in(scope ranking.Scope) *model {
	table := &model{modelBoard: m.modelBoard, shown: map[string]*modelEntry{}}
	if scope.IsTeams() {
		for members, team := range m.teams {
			if members.Segment == scope.Segment {
				table.shown[members.Value] = &team.modelEntry
			}
		}
		return table
	}
	for player, e := range m.shown {
		if e.values[scope.Segment] == scope.Value && (scope.Division == "" || m.seats[player] == scope) {
			table.shown[player] = e
		}
	}
	return table
}

// counts returns the values of a segment that have entries, in byte order.
func (m *model) counts(segment string) []SegmentCount {
	totals, counts := map[string]int{}, []SegmentCount{}
	for _, e := range m.shown {
		totals[e.values[segment]]++
	}
	delete(totals, "")
	for _, value := range slices.Sorted(maps.Keys(totals)) {
		counts = append(counts, SegmentCount{value, totals[value]})
	}
	return counts
}

// scopes lists all the period's tables, with some that are empty.
func (m *model) scopes() []ranking.Scope {
	scopes := []ranking.Scope{{}}
	for _, segment := range m.Segments {
		for _, value := range modelValueChoices {
			scopes = append(scopes, ranking.Scope{Segment: segment.Name, Value: value})
		}
		if segment.Teams != nil {
			scopes = append(scopes, ranking.Scope{Segment: segment.Name})
		}
	}
	if m.League != nil {
		for i, division := range m.League.Divisions {
			for before := range m.seatsGiven[i]/m.League.Size + 1 {
				scopes = append(scopes, ranking.Scope{Division: division.Name, Number: before + 1})
			}
		}
	}
	return scopes
}

// modelTeam is a listed team. Its time is the store's to choose, and zero until it has been read.
type modelTeam struct {
	modelEntry
	exactSums string
}

// recountTeams ends a step: each team that it listed or changed arrives anew, in byte order.
func (m *model) recountTeams() {
	earlier := m.teams
	m.teams = map[ranking.Scope]*modelTeam{}
	for _, segment := range m.Segments {
		for _, count := range m.counts(segment.Name) {
			if segment.Teams == nil || count.Total < segment.Teams.Least {
				continue
			}
			scope := ranking.Scope{Segment: segment.Name, Value: count.Value}
			members := m.in(scope).sorted()
			if best := segment.Teams.Best; best != nil {
				members = members[:min(*best, len(members))]
			}
			team := teamOf(count.Value, members)
			if m.teams[scope] = earlier[scope]; earlier[scope] == nil || earlier[scope].exactSums != team.exactSums {
				m.arrivals++
				team.arrival, m.teams[scope] = m.arrivals, team
			}
		}
	}
}

func teamOf(value string, members []*modelEntry) *modelTeam {
	team := &modelTeam{modelEntry: modelEntry{player: value}}
	for column := range members[0].columns {
		sum := new(big.Int)
		for _, e := range members {
			sum.Add(sum, big.NewInt(e.columns[column]))
		}
		shown := sum.Int64()
		if !sum.IsInt64() {
			shown = map[int]int64{-1: math.MinInt64, 1: math.MaxInt64}[sum.Sign()]
		}
		team.columns, team.exactSums = append(team.columns, shown), team.exactSums+fmt.Sprintln(sum)
	}
	return team
}
