package ranking

// RunStatus says whether a run counts towards its player's entries.
type RunStatus string

// The statuses.
const (
	Counted RunStatus = "COUNTED"
	Pending RunStatus = "PENDING" // proposed, and not judged yet
	Void    RunStatus = "VOID"
)

func (s *Settings) checkRuns() error {
	switch {
	case s.MaxRuns != nil && !s.KeepRuns:
		return Errorf(InvalidInput, "maxRuns: needs keepRuns")
	case s.PlayersCanPropose && !s.KeepRuns:
		return Errorf(InvalidInput, "playersCanPropose: needs keepRuns")
	case s.MaxRuns != nil && *s.MaxRuns < 1:
		return Errorf(InvalidInput, "maxRuns: must be at least 1")
	}
	return nil
}
