package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// List adds a board to the listings of more readers, before its settings let them see it.
type List struct {
	Registry keys.Key
	Listings []keys.Key
	Name     string
}

// Names replies with a page of a listing, and with the name and ticket of every withdrawn board, in one array.
type Names struct {
	Listing, Withdrawn keys.Key
	// Start and Stop are bounds of ZRANGE BYLEX.
	Start, Stop string
	Count       int
}

// Withdraw moves boards from listings to the withdrawn ones. It replies with the name and new ticket of each that it moved.
type Withdraw struct {
	Registry, Withdrawn keys.Key
	Boards              []Hidden
}

// Hidden is a board, and the listings that it should not be in.
type Hidden struct {
	Name     string
	Location keys.Location
	Listings []keys.Key
}

// Fence gives a board another revision if it still has the one seen, so that every write planned until then is stale.
// It replies with the settings, or with nothing if the board is not live.
type Fence struct {
	State          keys.State
	Seen, Revision int64
}

// Relist ends a board's withdrawal and puts it in those listings, unless it has been given another ticket.
type Relist struct {
	Registry, Withdrawn keys.Key
	Name, Ticket        string
	Listings            []keys.Key
}

// Spot replies with the store's time, and an array with an item for each board. That is empty if its current period cannot list
// the player. Otherwise it has the board's version and, if the player was found, the period, which may have ended.
type Spot struct {
	Player string
	Boards []Spotted
}

// Spotted is one board of a [Spot].
type Spotted struct {
	State                   keys.State
	CompositeOrder, Nothing keys.Key
	Base                    string
}
