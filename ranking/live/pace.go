package live

import (
	"slices"
	"sync/atomic"
	"time"
)

const (
	// sharedKeyInterval is how often watchers of a key that other programs write read it again, while they are few.
	sharedKeyInterval = time.Second
	// sharedRowTime paces them when they are many: each class reads 10,000 rows a second.
	sharedRowTime = 100 * time.Microsecond
)

// classCosts are the greatest costs, in rows, of the classes of reads; one more class has the rest.
// Each is paced by itself, so that long lists slow no small table, and neither slows a standing.
var classCosts = [...]int{1, 32, 200}

func classOf(cost int) int {
	class, _ := slices.BinarySearch(classCosts[:], cost)
	return class
}

// demand is the rows that one round of reads takes, in each class.
type demand [len(classCosts) + 1]int

func (d *demand) add(cost, reads int) { d[classOf(cost)] += cost * reads }

// pacer bounds what all of a hub's watchers of shared keys cost Redis.
type pacer struct {
	rows [len(demand{})]atomic.Int64
}

// replace changes one room's part of the demand.
func (p *pacer) replace(part *demand, now demand) {
	for class := range now {
		p.rows[class].Add(int64(now[class] - part[class]))
	}
	*part = now
}

// pause is the least time between two reads of that cost by one watcher.
func (p *pacer) pause(cost int) time.Duration {
	return time.Duration(p.rows[classOf(cost)].Load()) * sharedRowTime
}

// interval is the time after which a watcher reads again, though it has seen no move.
func (p *pacer) interval(cost int) time.Duration { return max(sharedKeyInterval, p.pause(cost)) }

// expireStandings has what was read from a shared key read again when that is due, as does expireViews.
func (t *liveTable) expireStandings(now time.Time) {
	r, pacer := t.room, &t.room.hub.pacer
	if r.due(t.standings.expiredAt.Add(pacer.interval(1)), now) {
		t.standings.expire()
		t.standings.expiredAt = now
		r.due(now.Add(pacer.interval(1)), now)
	}
}

func (t *liveTable) expireViews(now time.Time) {
	r, pacer := t.room, &t.room.hub.pacer
	for _, v := range t.views {
		if v.hasLongList() && r.due(v.listReadAt.Add(pacer.interval(listCost(len(v.players)))), now) {
			v.invalidate()
		}
		if r.due(v.rowsReadAt.Add(pacer.interval(v.mirror.capacity())), now) {
			v.stale = true
			v.mirror.doubt()
		}
	}
}

func (v *view) hasLongList() bool { return v.among && len(v.players) > v.mirror.capacity() }

// demand is what the room's watchers read of a shared key in one round.
func (r *room) demand() (d demand) {
	for _, t := range r.tables {
		d.add(1, len(t.standings.all))
		for _, v := range t.views {
			if d.add(v.mirror.capacity(), 1); v.hasLongList() {
				d.add(listCost(len(v.players)), 1)
			}
		}
	}
	return d
}
