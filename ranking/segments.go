package ranking

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxSegments         = 4
	maxSegmentNameBytes = 32
	maxSegmentValues    = 1000
	// maxValueBytes leaves room for "segment:value", a team's profile, within a player id.
	maxValueBytes = maxIDBytes - maxSegmentNameBytes - 1
	maxTeamBest   = 100
)

// Segment is a way to divide a board's players, such as by country. Each value has a table of its own in every period.
type Segment struct {
	// Name is 1 to 32 of A-Z a-z 0-9 _ -
	Name string `json:"name"`
	// PlayersCanSet lets a player's own token set that player's value. The store keeps it; the server enforces it.
	PlayersCanSet bool `json:"playersCanSet"`
	// Values, unless nil, are the only ones that can be given: up to 1,000.
	Values []string `json:"values,omitzero"`
	// Teams, if set, also ranks the values against each other.
	Teams *TeamRules `json:"teams,omitempty"`
}

// TeamRules says how a segment's values rank as teams.
type TeamRules struct {
	// Best is how many of a team's best entries add up to its score and tiebreakers: 1 to 100, or all if nil.
	Best *int `json:"best,omitempty"`
	// Least is how many entries a team needs to be listed: 1 by default.
	Least int `json:"least"`
}

// SegmentValue is a player's value in one segment: 1 to 95 bytes like a player id, or nil for none.
type SegmentValue struct {
	Name  string
	Value *string
}

// Segment returns the segment of that name, or [InvalidInput].
func (s *Settings) Segment(name string) (*Segment, error) {
	for i := range s.Segments {
		if s.Segments[i].Name == name {
			return &s.Segments[i], nil
		}
	}
	return nil, Errorf(InvalidInput, "the leaderboard has no segment named %.40q", name)
}

// CheckValues refuses values that the board's segments do not take.
func (s *Settings) CheckValues(values []SegmentValue) error {
	for i, given := range values {
		segment, err := s.Segment(given.Name)
		switch {
		case err != nil:
			return InField("segments.name", err)
		case slices.ContainsFunc(values[:i], func(earlier SegmentValue) bool { return earlier.Name == given.Name }):
			return Errorf(InvalidInput, "segments: %q is given twice", given.Name)
		case given.Value == nil:
			continue
		}
		if err := validateValue("segments.value", *given.Value); err != nil {
			return err
		}
		if segment.Values != nil && !slices.Contains(segment.Values, *given.Value) {
			return Errorf(InvalidInput, "segments.value: %q is not one of the values of %q", *given.Value, given.Name)
		}
	}
	return nil
}

func validateValue(field, value string) error {
	if value == "" || len(value) > maxValueBytes {
		return Errorf(InvalidInput, "%s: must be 1 to %d bytes, not %d", field, maxValueBytes, len(value))
	}
	return ValidateText(field, value, maxValueBytes)
}

func (s *Settings) normalizeSegments() error {
	if len(s.Segments) > maxSegments {
		return Errorf(InvalidInput, "segments: a board has at most %d", maxSegments)
	}
	s.Segments = append([]Segment(nil), s.Segments...) // none is nil, as when read from the stored form
	for i := range s.Segments {
		segment := &s.Segments[i]
		if ValidateBoardName("", segment.Name) != nil || len(segment.Name) > maxSegmentNameBytes || strings.ContainsAny(segment.Name, ".:") {
			return Errorf(InvalidInput, "segments.name: %.40q is not 1 to %d of A-Z a-z 0-9 _ -", segment.Name, maxSegmentNameBytes)
		}
		if first, _ := s.Segment(segment.Name); first != segment {
			return Errorf(InvalidInput, "segments: two are named %q", segment.Name)
		}
		if err := cmp.Or(segment.checkValues(), segment.normalizeTeams()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Segment) checkValues() error {
	if len(s.Values) > maxSegmentValues {
		return Errorf(InvalidInput, "segments.values: %q has %d, and the limit is %d", s.Name, len(s.Values), maxSegmentValues)
	}
	seen := make(map[string]bool, len(s.Values))
	for _, value := range s.Values {
		if err := validateValue("segments.values", value); err != nil {
			return err
		}
		if seen[value] {
			return Errorf(InvalidInput, "segments.values: %q has %q twice", s.Name, value)
		}
		seen[value] = true
	}
	return nil
}

func (s *Segment) normalizeTeams() error {
	if s.Teams == nil {
		return nil
	}
	s.Teams = &TeamRules{Best: s.Teams.Best, Least: cmp.Or(s.Teams.Least, 1)}
	switch {
	case s.Teams.Best != nil && (*s.Teams.Best < 1 || *s.Teams.Best > maxTeamBest):
		return Errorf(InvalidInput, "segments.teams.best: must be from 1 to %d, or null for all", maxTeamBest)
	case s.Teams.Least < 1:
		return Errorf(InvalidInput, "segments.teams.least: must be at least 1")
	}
	return nil
}
