package scripts

import (
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Layout is what a write needs of a board that is not plain.
type Layout struct {
	Intake
	Nothing keys.Key
	// Values is the source's, on a follower.
	Values     keys.Key
	SourceBans *keys.Key
	Teams      []Teams
	League     *League
	Events     *Events
	// FinalAt is when the written table's period is final without a seal, or nil if it has no end yet.
	FinalAt *int64
}

// Teams is the rules of one segment's teams.
type Teams struct {
	Segment string
	Best    *int
	Least   int
}

// League is a board's league rules.
type League struct {
	Size      int
	Divisions []Division
}

// Division is one of a [League]'s.
type Division struct{ Promote, Demote int }

// Scope is what a read needs of a table that is not a whole one.
type Scope struct {
	Index, Nothing keys.Key
	Name           string
}

// Source is the board that a follower joins or leaves. That gives it a new revision, but no new version.
type Source struct {
	State     keys.State
	Followers keys.Key
	Location  keys.Location
	// Seen is the revision under which a new follower was checked.
	Seen, Revision int64
}

// Spread is [Submit] for a board with a [Layout], and applies each score to its followers too. After the verdicts
// it replies with the players' earlier metadata, each score's listing, and for each follower its version, total and earlier metadata.
type Spread struct {
	Write
	Scores
	Extras  []*Extras
	Keeping *Keeping
}

// Extras is what only some of [Spread]'s scores have.
type Extras struct {
	Values []Value
	// IsOutside says, for the board and then each follower, whether the score is meant for another period than its current one.
	IsOutside  []bool
	IsProposal bool
	// Span is kept with the events that the score causes.
	Span spans.Stored
}

// Value is a player's in one segment, or empty for none.
type Value struct{ Name, Value string }

// Assign sets some of a player's values, and moves their entries to match, also on the followers.
type Assign struct {
	Write
	Player string
	Values []Value
	Grows  bool
}

// Promote sets the division, from 1, of a player's next seat.
type Promote struct {
	Write
	Player   string
	Division int
}

// Lookup finds the tables that players are in. It replies with nothing if the board is gone.
// Otherwise with the revision, version and time, and an array of the answers.
type Lookup struct {
	State           keys.State
	Values, Nothing keys.Key
	Base            string
	League          *League
	Questions       []Whereabouts
}

// Whereabouts is answered with whether the player has an entry in the period, and its listing or else their present one.
// For a seat it is answered with the league's scope or nothing, its size, and the division of the next seat.
type Whereabouts struct {
	Period, Player string
	IsForSeat      bool
}

// Census replies with an array of a period's scopes between two, and one of their tables' sizes; or with nothing if the board is gone.
type Census struct {
	State                       keys.State
	Nothing                     keys.Key
	Base, Period, After, Before string
	Count                       int
}
