package keys

import "strings"

// Location is where one incarnation of a board is stored, as the registry holds it: "tag incarnation".
type Location string

// Board names the keys of one incarnation of a board, which all share a hash tag.
type Board struct {
	Location Location
	Tag      string
	// Base starts each of its keys.
	Base    string
	Channel string
}

// Board returns the keys at a location.
func (s Space) Board(location Location) Board {
	tag, incarnation, _ := strings.Cut(string(location), " ")
	name := "{" + tag + "}:" + incarnation
	return Board{Location: location, Tag: tag, Base: s.Prefix + ":" + name + ":", Channel: s.Channel(name)}
}

// State is the two places where a board's settings and clock can be; lua/lib/states.lua finds which.
type State struct {
	Plain, Marked Key
}

// State returns both places.
func (b Board) State() State {
	return State{Plain: plainState.under(b.Base), Marked: markedState.under(b.Base)}
}

// Incarnation tells the board from every other of its store.
func (b Board) Incarnation() string { return string(b.Location[len(b.Tag)+1:]) }

// Nothing is a key that never exists. While a slot moves, a cluster runs no script that declares a missing key
// beside another, so one that declares this also finds all the keys that it does not declare on its own node.
func (b Board) Nothing() Key { return Key(b.Base + "nothing") }

// Followers is a hash from the name of each board that follows this one to its location.
func (b Board) Followers() Key { return followers.under(b.Base) }

// Values is a hash from a player to their present values in the segments.
func (b Board) Values() Key { return values.under(b.Base) }

// Discarded lists the indexes of scopes that resets have set aside.
func (b Board) Discarded() Key { return discarded.under(b.Base) }

// Terms holds the earlier terms under which periods became final, by the last such period.
func (b Board) Terms() Key { return terms.under(b.Base) }

// Outbox holds the events that wait for delivery, by id.
func (b Board) Outbox() Key { return outbox.under(b.Base) }

// History is a stream of the board's latest messages.
func (b Board) History() Key { return history.under(b.Base) }

// Index is a sorted set of the ids of the tables that hold data, by period.
func (b Board) Index() Key { return tableIndex.under(b.Base) }

// Bans is a hash from a player to the ban's time and reason.
func (b Board) Bans() Key { return bans.under(b.Base) }

// BannedIDs holds the same players in order.
func (b Board) BannedIDs() Key { return bannedIDs.under(b.Base) }

// LastReply holds the reply to a writer's latest call.
func (b Board) LastReply(writer string) Key { return lastReply.oneOf(b.Base, writer) }

// Receipt holds the first verdict under an idempotency key.
func (b Board) Receipt(digest string) Key { return receipt.oneOf(b.Base, digest) }

// All returns the keys that go when the board is deleted, besides its tables'.
func (b Board) All() []Key { return list(OfBoard, b.Base, goesWithOwner) }

// ByPlayer returns the board's hashes whose fields are player ids, besides its tables'.
func (b Board) ByPlayer() []Key { return list(OfBoard, b.Base, isByPlayer) }
