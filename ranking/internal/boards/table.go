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

	Period     *ranking.Period // nil without a schedule
	Start, End int64           // Unix microseconds

	// opened is the table as scripts take it.
	opened scripts.Table
}

// Table returns the table with that id, whether or not it has entries.
func (r *Rules) Table(id keys.TableID) *Table {
	if r.Current != nil && r.Current.ID == id {
		return r.Current
	}
	t := &Table{Rules: r, ID: id, PublicID: ":" + r.Board.Name, End: Endless, opened: scripts.Table{
		Table: r.Board.Keys.Table(id), ID: id.String(), Period: id.Period, Style: r.Settings.Ranks, Zero: r.Codec.Zero(),
	}}
	if r.calendar != nil {
		t.Period = new(r.calendar.Period(id.Period))
		t.Start, t.End = t.Period.Start.UnixMicro(), t.Period.End.UnixMicro()
		t.PublicID = strconv.FormatInt(t.Start, 10) + t.PublicID
	}
	t.Salt = crc32.ChecksumIEEE([]byte(t.opened.Order))
	if id.Scope != "" {
		t.PublicID += "/" + id.Scope
	} else if r.Settings.RedisKey != nil {
		t.opened.Order = keys.Key(*r.Settings.RedisKey)
	}
	return t
}

func (t *Table) contains(micros int64) bool {
	return t.Period == nil || micros >= t.Start && micros < t.End
}

// Snapshot is a table's size at one version of its board.
type Snapshot struct {
	*Table
	Version int64
	Total   int
}
