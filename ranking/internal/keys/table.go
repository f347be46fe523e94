package keys

import (
	"strconv"
	"strings"
)

// TableID tells the tables of one board apart. Keys, cursors, reads and messages all go by it.
type TableID struct {
	// Period is the period's index, and 0 without a schedule. Its start would move if the time zone's rules changed.
	Period int64
	// Scope is empty for the table of all players. It is any text without a line break.
	Scope string
}

// String returns the stored form: "period", or "period/scope".
func (id TableID) String() string {
	period := strconv.FormatInt(id.Period, 10)
	if id.Scope == "" {
		return period
	}
	return period + "/" + id.Scope
}

// ParseTableID reads the stored form.
func ParseTableID(text string) (TableID, error) {
	period, scope, _ := strings.Cut(text, "/")
	index, err := strconv.ParseInt(period, 10, 64)
	return TableID{Period: index, Scope: scope}, err
}

// Table is the keys that scripts use of one table.
type Table struct {
	Order, Keys, Metadata, Groups, Hidden Key
}

func (b Board) tableBase(id TableID) string { return b.Base + id.String() + ":" }

// Table returns the board's own keys for a table, so never an attached one.
func (b Board) Table(id TableID) Table {
	base := b.tableBase(id)
	return Table{
		Order: order.under(base), Keys: sortKeys.under(base), Metadata: metadata.under(base),
		Groups: groups.under(base), Hidden: hidden.under(base),
	}
}

// Scopes lists the other tables of a whole table's period that have rows.
func (b Board) Scopes(whole TableID) Key { return scopes.under(b.tableBase(whole)) }

// Listings is a hash from a player to the values that their entry in a whole table is listed under.
func (b Board) Listings(whole TableID) Key { return listings.under(b.tableBase(whole)) }

// Tries is a hash from a player to the number of their runs in a whole table's period.
func (b Board) Tries(whole TableID) Key { return tries.under(b.tableBase(whole)) }

// AllOfTable returns the keys that go when a table is reset, expires or is deleted with its board.
func (b Board) AllOfTable(id TableID) []Key { return list(OfTable, b.tableBase(id), goesWithOwner) }

// ByPlayerOfTable returns a table's hashes whose fields are player ids.
func (b Board) ByPlayerOfTable(id TableID) []Key { return list(OfTable, b.tableBase(id), isByPlayer) }
