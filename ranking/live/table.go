package live

import "github.com/tiebreak/tiebreak/ranking/store"

// liveTable is one table of a room's board and all who watch it. A move reaches only its own table's.
type liveTable struct {
	room *room
	// table is as of the room's head.
	table     *store.Table
	standings standings
	views     map[viewKey]*view
}

// watch returns the live state of a table of the current period.
func (r *room) watch(table *store.Table) *liveTable {
	t := r.tables[table.ID()]
	if t == nil {
		t = &liveTable{room: r, table: table, views: make(map[viewKey]*view)}
		r.tables[table.ID()] = t
	}
	return t
}

// release forgets the table once nobody watches it.
func (t *liveTable) release() {
	if len(t.standings.all)+len(t.views) == 0 {
		delete(t.room.tables, t.table.ID())
	}
}

// advanceTables brings each table to the head. Subscribers go on into a new period, whose tables have other ids.
func (r *room) advanceTables() {
	var rolled []*liveTable
	for id, t := range r.tables {
		if t.table = r.head; t.table.ID() != id {
			delete(r.tables, id)
			rolled = append(rolled, t)
		}
	}
	for _, t := range rolled {
		r.tables[t.table.ID()] = t
		t.restart(false)
	}
}

func (r *room) applyToTables(changes []*store.Change) {
	moves := make(map[*liveTable][]*store.Change)
	for _, c := range changes {
		if c.Kind == store.Reset || c.IsGap() {
			clear(moves)
			for _, t := range r.tables {
				t.restart(c.Kind == store.Reset && (c.Period == nil || c.Period.Start.Equal(t.table.Period.Start)))
			}
		} else if t := r.tables[c.TableID()]; t != nil {
			moves[t] = append(moves[t], c)
		}
	}
	for t, moves := range moves {
		t.standings.apply(moves)
		for _, v := range t.views {
			v.apply(moves)
		}
	}
}

// restart drops what the standings and views know. Views of a table that is known to be empty need no read.
func (t *liveTable) restart(isEmpty bool) {
	t.standings.invalidate()
	for _, v := range t.views {
		if isEmpty {
			v.empty()
		} else {
			v.invalidate()
		}
	}
}

// isOnSharedKey reports whether other programs write the table too.
func isOnSharedKey(t *store.Table) bool { return t.Settings.RedisKey != nil }
