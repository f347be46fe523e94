package transfer

import (
	"encoding/json"
	"fmt"

	"github.com/tiebreak/tiebreak/ranking"
)

// selection says which of a board's tables to read, and what of each entry. The zero value is the whole table's scores.
type selection struct {
	// With a value, segment picks that value's table; without, the teams'.
	segment, value string
	hasNames       bool
	// segments are those whose values each entry gives.
	segments []ranking.Segment
}

// query asks only for what is selected, so that the first release can answer it too.
func (s selection) query() (query string, variables map[string]any) {
	declarations, fields := "", "rank playerId score tiebreakers achievedAt metadata"
	variables = map[string]any{}
	declare := func(name, value string) string {
		declarations, variables[name] = declarations+", $"+name+": String!", value
		return "$" + name
	}
	if s.hasNames {
		fields += " player { name }"
	}
	for i, segment := range s.segments {
		fields += fmt.Sprintf(" %s: segment(name: %s)", segmentAlias(i), declare(segmentAlias(i), segment.Name))
	}
	table := "entries(first: $first, after: $after) { nodes { " + fields + " } pageInfo { hasNextPage endCursor } totalCount version }"
	if s.value != "" {
		table = fmt.Sprintf("part: segment(name: %s, value: %s) { %s }", declare("segment", s.segment), declare("value", s.value), table)
	} else if s.segment != "" {
		table = fmt.Sprintf("part: teams(segment: %s) { %s }", declare("segment", s.segment), table)
	}
	const frame = "query Export($name: String!, $at: Time, $first: Int, $after: String%s) { leaderboard(name: $name, at: $at) { %s } }"
	return fmt.Sprintf(frame, declarations, table), variables
}

func segmentAlias(index int) string { return fmt.Sprint("segment", index) }

func (s selection) decode(node json.RawMessage) (e entry, err error) {
	if err := json.Unmarshal(node, &e); err != nil {
		return e, err
	}
	if e.Name = e.Player.Name; len(s.segments) == 0 {
		return e, nil
	}
	var fields map[string]json.RawMessage
	err = json.Unmarshal(node, &fields)
	e.Segments = make([]ranking.SegmentValue, len(s.segments))
	for i := 0; i < len(s.segments) && err == nil; i++ {
		e.Segments[i].Name = s.segments[i].Name
		err = json.Unmarshal(fields[segmentAlias(i)], &e.Segments[i].Value)
	}
	return e, err
}
