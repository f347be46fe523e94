package live

import (
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// liveTable is one table of a room's board and all who watch it. A move reaches only its own table's.
type liveTable struct {
	room *room
	// table has the period and settings of the room's head, but not its version.
	table     *store.Table
	standings standings
	views     map[viewKey]*view

	// The table has nothing to send or read until it is stirred, or until its alarm if that is set.
	isStirred bool
	alarm     time.Time
}

// tableIn takes a scope that a subscriber's guard has checked against the head's settings.
func (r *room) tableIn(scope ranking.Scope) *store.Table {
	table, _ := r.head.AssumeIn(scope)
	return table
}

// watch returns the live state of a table of the current period.
func (r *room) watch(scope ranking.Scope) *liveTable {
	table := r.tableIn(scope)
	t := r.tables[table.ID()]
	if t == nil {
		t = &liveTable{room: r, table: table, views: make(map[viewKey]*view)}
		r.tables[table.ID()] = t
	}
	t.isStirred = true
	return t
}

// prepare offers the states that need no read, and returns what the views and the standings need read.
func (t *liveTable) prepare(isShared bool) (forViews, forStandings []reading) {
	r, now := t.room, time.Now()
	othersAlarm := r.alarm
	r.alarm, t.isStirred = time.Time{}, false
	if isShared {
		t.expireViews(now)
		t.expireStandings(now)
	}
	forViews = t.draftViews(now)
	t.offerViews(now)
	t.sweepStandings(now)
	forStandings = t.standingReadings()
	t.alarm, t.isStirred = r.alarm, t.isStirred || len(forViews)+len(forStandings) > 0
	if !othersAlarm.IsZero() {
		r.wakeBy(othersAlarm)
	}
	return forViews, forStandings
}

// release forgets the table once nobody watches it.
func (t *liveTable) release() {
	if len(t.standings.all)+len(t.views) == 0 {
		delete(t.room.tables, t.table.ID())
	}
}

// advanceTables gives each table the head's new settings or period. Subscribers go on into a new period, whose tables have other ids.
func (r *room) advanceTables(before *store.Table) {
	tables := r.tables
	r.tables = make(map[string]*liveTable, len(tables))
	for _, t := range tables {
		t.table = r.tableIn(t.table.Scope())
		r.tables[t.table.ID()] = t
		for _, v := range t.views {
			if v.hasTiers || r.head.Settings.Format != before.Settings.Format {
				v.stale, t.isStirred = true, true
			}
		}
	}
	if r.head.ID() != before.ID() {
		r.restart(false)
	}
}

func (r *room) applyToTables(changes []*store.Change) {
	moves := make(map[*liveTable][]*store.Change)
	for _, c := range changes {
		if c.Kind == store.Reset || c.IsGap() {
			clear(moves)
			r.restart(c.Kind == store.Reset && r.isOfCurrentPeriod(c))
			continue
		}
		r.reseat(c)
		if t := r.tables[c.TableID()]; t != nil {
			moves[t] = append(moves[t], c)
		}
	}
	for t, moves := range moves {
		t.isStirred = true
		t.applyToStandings(moves)
		for _, v := range t.views {
			v.apply(moves)
		}
	}
}

func (r *room) isOfCurrentPeriod(c *store.Change) bool {
	return c.Period == nil || c.Period.Start.Equal(r.head.Period.Start)
}

func (r *room) restart(isEmpty bool) {
	r.restartSeats(isEmpty)
	for _, t := range r.tables {
		t.restart(isEmpty)
	}
}

// restart drops what the standings and views know. Views of a table that is known to be empty need no read.
func (t *liveTable) restart(isEmpty bool) {
	t.isStirred = true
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
