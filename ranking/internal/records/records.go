// Package records reads what the scripts write: sort keys, moves, verdicts and messages.
package records

import (
	"errors"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// Kind is the letter that starts a move or a record.
type Kind byte

// The kinds of move.
const (
	Moved     Kind = 'M'
	Removed   Kind = 'R'
	Unchanged Kind = 'U' // never in a message
	Relisted  Kind = 'L' // only the entry's listing changed; never in a verdict
)

// The kinds of record that are about the board as a whole.
const (
	Emptied   Kind = 'E'
	Updated   Kind = 'S'
	Forgotten Kind = 'Y'
	Deleted   Kind = 'D'
	Renamed   Kind = 'Z' // an erased player's row in a final period has another id
)

// What a move did to a DENSE table's groups of equal columns.
const (
	GroupEmptied  = 1
	GroupAppeared = 2
)

// Place holds the numbers besides its rank that say where an entry stands.
type Place struct {
	Position int // as if ranks were UNIQUE
	Shared   int // the rank that topPercent uses
	Total    int
}

// Move is what one edit did to one entry. A position of 0 means that there is no such key.
type Move struct {
	Kind                 Kind
	Version              int64
	OldPosition, OldRank int
	Rank                 int
	Place
	Groups         int
	OldKey, NewKey string
}

// Record is one step of a board's history. One about the board as a whole has only a kind and a version in its Move.
type Record struct {
	Move
	Table keys.TableID
	// Previous is the version before this one.
	Previous int64
	PlayerID string
	Note     Note
}

// Verdict is a script's answer to one score or correction: a refusal or a move.
type Verdict struct {
	Refusal Refusal
	Move    Move
	// Replayed is set if this is read from a receipt, which names the table that was written.
	Replayed bool
	Table    keys.TableID
	// RunID and RunKey are set if the score was kept as a run. A proposal has nothing else.
	RunID, RunKey string
	IsProposal    bool
	// Followers are the verdicts of those that took the score.
	Followers []FollowerVerdict
}

// FollowerVerdict is what a score did on the follower with that incarnation.
type FollowerVerdict struct {
	Incarnation string
	Table       keys.TableID
	Move        Move
}

// Refusal is the letter with which a script turns a score down, or 0.
type Refusal byte

// The refusals.
const (
	RefusedByCaller  Refusal = '-'
	Banned           Refusal = 'B'
	Closed           Refusal = 'C'
	InTheFuture      Refusal = 'F'
	Overflow         Refusal = 'O'
	OtherScore       Refusal = 'K'
	NoTime           Refusal = 'A'
	NoTiebreakers    Refusal = 'T'
	NoRunsLeft       Refusal = 'R'
	TooManyProposals Refusal = 'W'
	Final            Refusal = 'Z'
	NotEnded         Refusal = 'E'
	Absent           Refusal = 'N'
	OtherTime        Refusal = 'X'
	UnknownVersion   Refusal = 'V'
	CreatedSince     Refusal = 'I'
	ResetSince       Refusal = 'S'
	PeriodSince      Refusal = 'P'
)

// ErrMalformed is the error of text that no script writes.
var ErrMalformed = Damaged(errors.New("a malformed record"))

// Damaged is the error of a stored value that does not parse.
func Damaged(cause error) error {
	return &ranking.Error{Code: ranking.Internal, Message: "the store holds a value that this release cannot read", Cause: cause}
}
