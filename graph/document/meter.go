package document

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/scalar"
	"github.com/tiebreak/tiebreak/ranking"
)

// unit is something that an operation may ask for maxPerOperation of.
type unit int

const (
	uncounted unit = iota
	entries
	scores
	boards
	lookups
	runs
	profiles
	units
)

var unitNames = [units]string{
	entries: "entries", scores: "scores", boards: "leaderboards", lookups: "ranks, counts and tables", runs: "runs and rewards", profiles: "profiles",
}

// meter says how many things a field stands for: the largest of its arguments, each a number or a
// list, or else its fallback. Whatever is selected below the field is asked for that many times.
type meter struct {
	unit      unit
	arguments []string
	fallback  int
}

func (m *meter) isPage() bool { return m.unit == entries && m.arguments != nil }

var meters = map[string]meter{
	"Query.leaderboards":          {boards, []string{"first"}, 50},
	"Query.node":                  {boards, nil, 1},
	"Mutation.submitScore":        {scores, nil, 1},
	"Mutation.setScore":           {scores, nil, 1},
	"Mutation.proposeScore":       {scores, nil, 1},
	"Mutation.judgeRun":           {scores, nil, 1},
	"Mutation.claimReward":        {scores, nil, 1},
	"Mutation.setSegments":        {scores, nil, 1},
	"Mutation.setDivision":        {scores, nil, 1},
	"Mutation.submitScores":       {scores, []string{"inputs"}, 0},
	"Mutation.updatePlayers":      {profiles, []string{"inputs"}, 0},
	"Subscription.entriesChanged": {entries, []string{"first"}, 10},
	"Leaderboard.entries":         {entries, []string{"first", "last"}, 10},
	"Leaderboard.entry":           {entries, nil, 1},
	"Leaderboard.around":          {entries, []string{"size"}, 11},
	"Leaderboard.among":           {entries, []string{"playerIds"}, 0},
	"Leaderboard.search":          {profiles, []string{"first"}, 10},
	"Leaderboard.bans":            {entries, []string{"first"}, 100},
	"Leaderboard.ban":             {entries, nil, 1},
	"Leaderboard.rankOf":          {lookups, nil, 1},
	"Leaderboard.count":           {lookups, nil, 1},
	"Leaderboard.followers":       {boards, nil, 8},
	"Leaderboard.segment":         {lookups, nil, 1},
	"Leaderboard.segmentValues":   {lookups, []string{"first"}, 100},
	"Leaderboard.teams":           {lookups, nil, 1},
	"Leaderboard.league":          {lookups, nil, 1},
	"Leaderboard.runs":            {runs, []string{"first"}, 20},
	"Leaderboard.rewards":         {runs, []string{"first"}, 20},
	"Leaderboard.runsLeft":        {lookups, nil, 1},
	"Leaderboard.finalAt":         {lookups, nil, 1},
	"LeaderboardSettings.source":  {boards, nil, 1},
	// The most that these hold, or for introspection about what they do, for the size of the answer.
	"Submission.followers":         {uncounted, nil, 8},
	"LeaderboardSettings.segments": {uncounted, nil, 4},
	"LeaderboardSettings.tiers":    {uncounted, nil, 20},
	"Segment.values":               {uncounted, nil, 1000},
	"LeagueRules.divisions":        {uncounted, nil, 20},
	"__Schema.types":               {uncounted, nil, 64},
	"__Type.fields":                {uncounted, nil, 8},
}

// leastCosts are what some fields count as however little they ask for, as the store searches far for it.
var leastCosts = map[string]int{"Leaderboard.rewards": 200, "Leaderboard.search": 1000}

// leastCostOf also knows that a player's boards may be the last of 1,000.
func leastCostOf(field *Field) int {
	name := field.Parent.Name + "." + field.Name
	if name == "Query.leaderboards" && field.Arguments.ForName("playerId") != nil {
		return maxList
	}
	return leastCosts[name]
}

var pageSizes = []string{"first", "last"}

// meterOf returns the meter of an object's field. One that takes a page size needs no line in meters.
func meterOf(object *ast.Definition, field *ast.FieldDefinition) (_ meter, isMetered bool) {
	if listed, isListed := meters[object.Name+"."+field.Name]; isListed {
		return listed, true
	}
	// The field may be selected on an interface, whose arguments the object can add to and give other defaults.
	arguments := field.Arguments
	if own := object.Fields.ForName(field.Name); own != nil {
		arguments = slices.Concat(arguments, own.Arguments)
	}
	fallback := 0
	for _, argument := range arguments {
		if !slices.Contains(pageSizes, argument.Name) {
			continue
		}
		if isMetered = true; argument.DefaultValue != nil {
			size, _ := strconv.Atoi(argument.DefaultValue.Raw)
			fallback = max(fallback, size)
		}
	}
	return meter{entries, pageSizes, cmp.Or(fallback, maxList)}, isMetered
}

func (m *meteredField) size(variables map[string]any) (int, error) {
	largest := -1
	for _, name := range m.arguments {
		argument := m.field.Arguments.ForName(name)
		if argument == nil {
			continue
		}
		size, isGiven := sizeOf(argument.Value, variables)
		switch {
		case size > maxList:
			return 0, ranking.Errorf(ranking.LimitExceeded, "%s: is %d, and the limit in one field is 1,000", name, size)
		case size < 0:
			return 0, ranking.Errorf(ranking.InvalidInput, "%s: is %d, and must not be negative", name, size)
		case isGiven:
			largest = max(largest, size)
		}
	}
	if largest < 0 {
		return m.fallback, nil
	}
	return largest, nil
}

// sizeOf returns an Int's value or a list's length. The value's type has been checked.
func sizeOf(argument *ast.Value, variables map[string]any) (size int, isGiven bool) {
	if argument.Kind == ast.ListValue {
		return len(argument.Children), true
	}
	value, _ := argument.Value(variables)
	if value == nil {
		return 0, false
	}
	if argument.ExpectedType.Elem == nil {
		size, _ = scalar.UnmarshalInt(value)
		return size, true
	}
	if list, isList := value.([]any); isList {
		return len(list), true
	}
	return 1, true
}

func (m *meteredField) tooMany(total int64, size int) error {
	var least string
	if m.least > size {
		least = fmt.Sprintf("counts as %d however few it asks for, and so ", m.least)
	}
	return ranking.Errorf(ranking.LimitExceeded, "%s: %sbrings the operation to %d %s, and the limit is 10,000", m.field.Name, least, total, unitNames[m.unit])
}
