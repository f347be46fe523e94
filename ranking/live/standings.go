package live

import (
	"context"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const playersPerRead = 1000

// standings are a live table's subscribers to a standing.
type standings struct {
	all []*standingSubscriber
	// anyStale and anyDirty save looking at each of them every time that the room wakes.
	anyStale, anyDirty bool
	// expiredAt is when all that was read from a shared key last became stale.
	expiredAt time.Time
}

func (ss *standings) add(s *standingSubscriber) {
	s.index = len(ss.all)
	ss.all, ss.anyStale = append(ss.all, s), true
}

func (ss *standings) remove(s *standingSubscriber) {
	last := len(ss.all) - 1
	ss.all[s.index] = ss.all[last]
	ss.all[s.index].index = s.index
	ss.all = slices.Delete(ss.all, last, last+1)
}

func (ss *standings) invalidate() {
	for _, s := range ss.all {
		s.stale, ss.anyStale = true, true
	}
}

func (ss *standings) apply(moves []*store.Change) {
	if len(moves) == 0 {
		return
	}
	for _, s := range ss.all {
		for _, c := range moves {
			switch {
			case c.PlayerID == s.playerID:
				s.entry, s.dirty = c.Entry.Clone(), true
			case s.entry != nil:
				rank := s.entry.Rank
				c.Shift(s.entry)
				s.dirty = s.dirty || s.entry.Rank != rank
			}
			s.total = c.Total
		}
		ss.anyDirty = ss.anyDirty || s.dirty
	}
}

func (t *liveTable) standingReadings() []reading {
	ss, table := &t.standings, t.table
	if !ss.anyStale {
		return nil
	}
	watchers := make(map[string][]*standingSubscriber)
	var ids []string
	for _, s := range ss.all {
		if s.stale {
			if watchers[s.playerID] = append(watchers[s.playerID], s); len(watchers[s.playerID]) == 1 {
				ids = append(ids, s.playerID)
			}
		}
	}
	ss.anyStale = len(ids) > 0 // until a later look finds that the readings were used
	var readings []reading
	for ids := range slices.Chunk(ids, playersPerRead) {
		use := func(page *store.Page) {
			entries := byPlayer(page)
			for _, id := range ids {
				for _, s := range watchers[id] {
					if s.table == t { // unless it has gone on to another league
						s.entry, s.total, s.stale, s.dirty = entries[id].Clone(), page.Total, false, true
					}
				}
			}
			ss.anyDirty = true
		}
		readings = append(readings, readingOf(len(ids), use, func(ctx context.Context) (*store.Page, error) { return table.Among(ctx, ids) }))
	}
	return readings
}

func (t *liveTable) flushStandings(ctx context.Context, now time.Time) {
	ss, r := &t.standings, t.room
	if !ss.anyDirty {
		return
	}
	ss.anyDirty = false
	var needProfiles []*standingSubscriber
	for _, s := range ss.all {
		switch {
		case !s.dirty || s.stale:
		case s.sent != nil && s.sent.Entry.Same(s.entry) && s.sentFrom == t.table.ID():
			s.dirty = false
		case !r.due(s.nextAt, now):
			ss.anyDirty = true
		case s.hasProfile && s.entry != nil:
			needProfiles = append(needProfiles, s)
		default:
			s.flush(s.entry.Clone(), now)
		}
	}
	if len(needProfiles) > 0 && (!r.due(r.retryAt, now) || !t.flushWithProfiles(ctx, needProfiles)) {
		ss.anyDirty = true
	}
}

// flushWithProfiles reads their profiles together, and reports whether that worked.
func (t *liveTable) flushWithProfiles(ctx context.Context, subscribers []*standingSubscriber) bool {
	page := &store.Page{}
	for _, s := range subscribers {
		page.Entries = append(page.Entries, s.entry)
	}
	page = page.First(len(subscribers))
	if _, err := page.Entries[0].Player(ctx); err != nil {
		t.room.retryLater()
		return false
	}
	now := time.Now()
	for i, s := range subscribers {
		s.flush(page.Entries[i], now)
	}
	return true
}
