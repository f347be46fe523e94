package boards

import (
	"hash/crc32"
	"strconv"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Endless is the end of an unscheduled board's one period: the last whole number that Lua holds.
const Endless = 1 << 53

// Table is one ordered list of entries: a board, a period and a scope, under some rules. It never changes.
type Table struct {
	Rules *Rules
	ID    keys.TableID
	// PublicID is the same identity for clients, who keep it. It has the board's name and the period's start.
	PublicID string
	// Salt ties a cursor to this table.
	Salt uint32

	Scope      ranking.Scope
	Period     *ranking.Period // nil without a schedule
	Start, End int64           // Unix microseconds

	// opened and scope are the table as scripts take it.
	opened scripts.Table
	scope  *scripts.Scope // nil for the whole table
	tiers  *tiersMemo
}

// firstTable is the whole table of a board without a schedule.
var firstTable keys.TableID

// Table returns the table with that id, whether or not it has entries.
func (r *Rules) Table(id keys.TableID) *Table {
	if r.Current != nil && r.Current.ID == id {
		return r.Current
	}
	if id.Scope != "" {
		return r.Table(keys.TableID{Period: id.Period}).scoped(id)
	}
	t := &Table{Rules: r, ID: id, PublicID: ":" + r.Board.Name, End: Endless, tiers: new(tiersMemo), opened: scripts.Table{
		Table: r.Board.Keys.Table(id), ID: id.String(), Period: id.Period, Style: r.Settings.Ranks, Zero: r.Codec.Zero(),
	}}
	if r.calendar != nil {
		t.Period = new(r.calendar.Period(id.Period))
		t.Start, t.End = t.Period.Start.UnixMicro(), t.Period.End.UnixMicro()
		t.PublicID = strconv.FormatInt(t.Start, 10) + t.PublicID
	}
	t.Salt = crc32.ChecksumIEEE([]byte(t.opened.Order))
	if r.Settings.RedisKey != nil {
		t.opened.Order = keys.Key(*r.Settings.RedisKey)
	}
	return t
}

// scoped returns another table of a whole one's period. Unless its rows are teams, it has the whole one's keys and metadata.
func (t *Table) scoped(id keys.TableID) *Table {
	k, other := t.Rules.Board.Keys, *t
	other.ID, other.PublicID, other.Scope = id, t.PublicID+"/"+id.Scope, t.Rules.parseScope(id.Scope)
	other.scope = &scripts.Scope{Index: k.Scopes(t.ID), Nothing: k.Nothing(), Name: id.Scope}
	if other.opened.Table = k.Table(id); !other.Scope.IsTeams() {
		other.opened.Keys, other.opened.Metadata = t.opened.Keys, t.opened.Metadata
	}
	other.Salt = crc32.ChecksumIEEE([]byte(other.opened.Order))
	return &other
}

func (t *Table) whole() keys.TableID { return keys.TableID{Period: t.ID.Period} }

// IsCurrent reports whether the table is of the period that its rules hold to be the current one.
func (t *Table) IsCurrent() bool { return t.ID.Period == t.Rules.Current.ID.Period }

func (t *Table) contains(micros int64) bool {
	return t.Period == nil || micros >= t.Start && micros < t.End
}

// Snapshot is a table's size at one version of its board.
type Snapshot struct {
	*Table
	Version int64
	Total   int
	// Now is the board's clock at that moment, or 0 if only the version tells.
	Now int64
}
