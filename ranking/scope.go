package ranking

// Scope picks one of a period's tables. The zero value is the whole one.
type Scope struct {
	// Segment with a Value is that value's table, and alone the segment's teams.
	Segment, Value string
	// Division with a Number, from 1, is a league's table. Number 0 is an empty one, for players without a seat.
	Division string
	Number   int
}

// IsTeams reports whether the table's rows are teams.
func (s Scope) IsTeams() bool { return s.Segment != "" && s.Value == "" }

// CheckScope refuses a scope that the board has no table for.
func (s *Settings) CheckScope(scope Scope) error {
	switch {
	case scope == Scope{}:
		return nil
	case scope.Segment == "" && scope.Value == "" && scope.Number >= 0:
		_, err := s.DivisionIndex(scope.Division)
		return InField("division", err)
	case scope.Division != "" || scope.Number != 0:
		return Errorf(InvalidInput, "table: must be a segment's, or a league's with a number from 0")
	}
	segment, err := s.Segment(scope.Segment)
	switch {
	case err != nil:
		return InField("segment", err)
	case !scope.IsTeams():
		return validateValue("value", scope.Value)
	case segment.Teams == nil:
		return Errorf(InvalidInput, "segment: %q has no teams", segment.Name)
	}
	return nil
}
