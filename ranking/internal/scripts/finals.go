package scripts

import (
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// Seal makes the table's period final for good, with those tiers, unless it is sealed already.
type Seal struct {
	Write
	// NotBefore is when it may do so. FinalAt is when the clock makes the period final, if that comes first.
	NotBefore, FinalAt int64
	// Tiers is JSON.
	Tiers string
	// Level is for a board that was plain.
	Level int
	// IsInTurn is set if every earlier period has been dealt with.
	IsInTurn bool
	// IsQuiet is set for a period that expired first, and so has no event.
	IsQuiet bool
}

// PastTerms keeps the terms under which periods became final by the clock, up to one.
type PastTerms struct {
	Key     keys.Key
	Through int64
	Text    string
}

// Results replies with nothing if the board is gone. Otherwise with the revision, version and time, whether the player is
// banned, and an array for each period: its seal's time; the seal's tiers, else any past terms, or "=" for the last such text;
// and an array that is empty unless the player has a row. That has the key,
// the league's scope, the position, two ranks, the total, the note and the claim.
type Results struct {
	State          keys.State
	Terms, Nothing keys.Key
	Bans           []keys.Key
	Base           string
	Style          ranking.RankStyle
	HasLeagues     bool
	Player         *string
	Periods        []int64
}

// Claim records a claim on the table's period, unless the player has one. Its text is the one that stands: "time digest".
type Claim struct {
	Write
	Player, Digest string
}
