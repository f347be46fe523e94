package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Keeping is what [Spread] needs of a source that keeps runs.
type Keeping struct {
	MaxRuns *int
	// FirstOpen is, for the source and then each follower, its first period that is kept and not final by the clock.
	FirstOpen []int64
}

// Runs replies with an array of runs, the last to arrive first; or with nothing if the board is gone.
// Each is its id, player, status, key, takers, reason and metadata.
type Runs struct {
	State         keys.State
	Bans, Nothing keys.Key
	Base          string
	Player        *string
	Statuses      []string
	// From and Before bound the ids.
	From, Before string
	Count        int
	// PublicPeriod, if set, starts the list at the player's last fresh start there, and leaves a banned player's empty.
	PublicPeriod *string
}

// Judge sets a run's status, and gives the player the entries that their counted runs lead to. If those are too many
// for one call, it changes nothing and its text is "+". It then replies with a [Progress], for the next call.
type Judge struct {
	Write
	Progress
	Player, ID, Status string
	// Reason is JSON, or empty.
	Reason string
	// Acts says, for the source and then each follower, whether its table took the run and is kept.
	Acts []bool
	// Before is above the id of every run that those tables took.
	Before string
}

// Progress is how far a [Judge] has come.
type Progress struct {
	Stamp, From string
	Held        []Held
}

// Held is an entry as the runs so far give it, with the id of the one that last changed it.
type Held struct{ Key, SetBy string }

// Prune drops some of the runs before an id. Its text is empty once there are none.
type Prune struct {
	Write
	Before string
}
