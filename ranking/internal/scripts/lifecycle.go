package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Reserve is the first step of creating a board: it gives the name a location, unless it has one.
// It replies with the store's format and, unless that is newer, the location and the store's time.
type Reserve struct {
	Window
	Registry  keys.Key
	Listings  []keys.Key
	Name, Tag string
	Format    int
}

// Create is the second step: it gives a reserved location its settings, unless it has some.
// It replies "ok" and the settings that stand, "deleted", or "owned" and the owner's name.
// For a follower it may reply "stale" if the source has changed, or "ahead" if it would take the source's clock into the future.
type Create struct {
	State keys.State
	// Owner is set for an attached board.
	Owner           *keys.Key
	Source          *Source
	Location        keys.Location
	Name, Settings  string
	Level           int
	Version, Period int64
}

// Bury is the first step of deleting a board: from then on every script finds it gone.
// It replies with whether the board is buried, whether this call ended a live one, and any refusal.
type Bury struct {
	Window
	Board  Board
	Unlink []keys.Key
	Owner  *keys.Key
	Source *Source
	Name   string
	// Revision is the one that the caller saw. A board that is live at another is left alone.
	Revision int64
	// Token tells a resend of this call from another's.
	Token string
	Seen  *Seen
}

// Sweep unlinks some of the tables that a reset discarded, or that are of periods before one. It replies with whether there may be more.
type Sweep struct {
	Index, Discarded, Terms, Nothing keys.Key
	Base                             string
	Before                           int64
	// League and Zero are set if the results of leagues are to be saved first.
	League *League
	Zero   string
}

// Shred unlinks some of a buried board's receipts, and replies with whether there may be more.
type Shred struct {
	Window
	Board Board
}

// Comb is one step of a SCAN that unlinks the keys with some start, which has their hash tag.
// It replies with the next cursor and their number.
type Comb struct {
	Start  keys.Key
	Cursor string
	Count  int
}

// Release frees a buried board's name, and keeps the next board's clock above its last version.
type Release struct {
	Registry    keys.Key
	Listings    []keys.Key
	Name        string
	Location    keys.Location
	LastVersion int64
}

// Entomb is the last step of deleting a board: it leaves a tombstone that every release can read, and that expires.
type Entomb struct {
	State  keys.State
	Millis int64
}
