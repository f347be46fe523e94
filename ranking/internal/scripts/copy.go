package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Seize gives a copy the lease on its target, and with Marks also sets the format to Unfinished.
// It replies "ok"; "held" and the lease, if another copy has it; or "board" and a name, if a finished store has one.
type Seize struct {
	Registry          keys.Key
	Token, Unfinished string
	LeaseMicros       int64
	Marks             bool
}

// Hold renews a copy's lease, or with no LeaseMicros ends it, and edits the registry.
// It replies "ok", or with nothing and does nothing if another copy has taken the lease.
type Hold struct {
	Registry    keys.Key
	Token       string
	LeaseMicros int64
	Set         []Field
	Drop        []string
}

// Field is one of a hash.
type Field struct{ Name, Value string }
