package ranking

import "slices"

const (
	minLeagueSize = 2
	maxLeagueSize = 1000
	maxDivisions  = 20
)

// LeagueRules divides a scheduled board's players into small tables. In each period a player's first entry seats
// them in their division's newest league, and their row there decides the division of their next seat.
type LeagueRules struct {
	// Size is the seats in a league: 2 to 1,000.
	Size int `json:"size"`
	// Divisions are 1 to 20, the highest first. New players start in the last.
	Divisions []Division `json:"divisions"`
}

// Division is one level of leagues. The first Promote rows of each go up, and those after the first Size - Demote go down.
type Division struct {
	Name    string `json:"name"`
	Promote int    `json:"promote"`
	Demote  int    `json:"demote"`
}

// DivisionIndex returns where the division of that name is in the league's list, or [InvalidInput].
func (s *Settings) DivisionIndex(name string) (int, error) {
	if s.League == nil {
		return 0, Errorf(InvalidInput, "the leaderboard has no leagues")
	}
	index := slices.IndexFunc(s.League.Divisions, func(d Division) bool { return d.Name == name })
	if index < 0 {
		return 0, Errorf(InvalidInput, "the leaderboard has no division named %.40q", name)
	}
	return index, nil
}

func (s *Settings) checkLeague() error {
	league := s.League
	switch {
	case league == nil:
		return nil
	case s.Schedule == nil:
		return Errorf(InvalidInput, "league: needs a schedule")
	case league.Size < minLeagueSize || league.Size > maxLeagueSize:
		return Errorf(InvalidInput, "league.size: must be from %d to %d", minLeagueSize, maxLeagueSize)
	case len(league.Divisions) == 0 || len(league.Divisions) > maxDivisions:
		return Errorf(InvalidInput, "league.divisions: must be 1 to %d, not %d", maxDivisions, len(league.Divisions))
	}
	for i, division := range league.Divisions {
		if err := validateID("league.divisions.name", division.Name); err != nil {
			return err
		}
		switch first, _ := s.DivisionIndex(division.Name); {
		case first != i:
			return Errorf(InvalidInput, "league.divisions: two are named %q", division.Name)
		case division.Promote < 0 || division.Demote < 0:
			return Errorf(InvalidInput, "league.divisions: promote and demote of %q must not be negative", division.Name)
		case division.Promote > league.Size-division.Demote:
			return Errorf(InvalidInput, "league.divisions: promote + demote of %q is more than the size, %d", division.Name, league.Size)
		}
	}
	return nil
}
