package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Locate replies with the board's version and an array of each player's key or nothing; or with nothing if the board is gone.
type Locate struct {
	State   keys.State
	Table   Table
	Scope   *Scope
	Players []string
}

// Survey measures some of a history, backwards from UpTo, until it has passed Wanted or come to After.
// It replies with the version from which the history continues, and then three numbers for each span, newest
// first: the version before it, its last version, and its bytes. One [Recall] returns a whole span.
// It replies with nothing if there is no history, and with no spans if that does not reach back to Wanted.
type Survey struct {
	History             keys.Key
	After, Wanted, UpTo int64
}

// Repeat broadcasts the last message of a history again. A feed that has it drops it, and any other catches up.
type Repeat struct {
	History keys.Key
	Channel string
}
