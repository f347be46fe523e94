package live

import (
	"context"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	playersPerRead = 1000
	// sweepPause is the least time between two sweeps of a table, for each of its standings, in whole milliseconds.
	sweepPause = time.Microsecond
	// maxMissedMoves bounds the moves that are kept for those who wait for their turn.
	maxMissedMoves = 2048
	// idleSweepPause is how soon moves are dropped if no other follows them.
	idleSweepPause = time.Second
)

// standings are a live table's subscribers to a standing. A move touches only those who watch its own player. It shifts
// the others later, with all the moves since: when their turn comes, or else in a sweep, which finds who has news.
type standings struct {
	all      []*standingSubscriber
	byPlayer map[string][]*standingSubscriber
	moves    moveLog
	// swept is the count of moves at the last sweep.
	swept   int
	sweptAt time.Time
	// anyToRead saves looking at each of them every time that the room wakes.
	anyToRead bool
	// expiredAt is when all that was read from a shared key last expired.
	expiredAt time.Time
}

func (ss *standings) add(s *standingSubscriber) {
	if ss.byPlayer == nil {
		ss.byPlayer = make(map[string][]*standingSubscriber)
	}
	s.index, s.indexOfPlayer, s.moves = len(ss.all), len(ss.byPlayer[s.playerID]), ss.moves.count()
	ss.all, ss.byPlayer[s.playerID], ss.anyToRead = append(ss.all, s), append(ss.byPlayer[s.playerID], s), true
}

func (ss *standings) remove(s *standingSubscriber) {
	ofPlayer := ss.byPlayer[s.playerID]
	ss.all[len(ss.all)-1].index, ofPlayer[len(ofPlayer)-1].indexOfPlayer = s.index, s.indexOfPlayer
	ss.all, ss.byPlayer[s.playerID] = replaceWithLast(ss.all, s.index), replaceWithLast(ofPlayer, s.indexOfPlayer)
	if len(ofPlayer) == 1 {
		delete(ss.byPlayer, s.playerID)
	}
}

func replaceWithLast(list []*standingSubscriber, index int) []*standingSubscriber {
	last := len(list) - 1
	list[index] = list[last]
	return slices.Delete(list, last, last+1)
}

func (ss *standings) invalidate() {
	for _, s := range ss.all {
		s.stale, ss.anyToRead = true, true
	}
}

// expire has them read again. Meanwhile they are still sent, or one who waits longer than a read lasts never would be.
func (ss *standings) expire() {
	for _, s := range ss.all {
		s.expired, ss.anyToRead = true, true
	}
}

func (t *liveTable) applyToStandings(moves []*store.Change) {
	ss, now := &t.standings, time.Now()
	if len(ss.all) == 0 {
		return
	}
	for _, c := range moves {
		ss.moves.add(c)
		for _, s := range ss.byPlayer[c.PlayerID] {
			s.set(c.Entry, c.Total)
			s.hasMoved = true
			t.offerStanding(s, now)
		}
	}
}

func (t *liveTable) offerStanding(s *standingSubscriber, now time.Time) {
	if s.hasNews() {
		t.room.offer(s, now)
	}
}

// sweepStandings offers those that have shifted, and drops the moves that all have seen.
func (t *liveTable) sweepStandings(now time.Time) {
	ss := &t.standings
	if len(ss.moves.kept) == 0 || !t.room.due(ss.nextSweepAt(), now) {
		return
	}
	count := ss.moves.count()
	seenByAll := count
	for _, s := range ss.all {
		if s.turn == nil {
			t.offerStanding(s, now)
		} else if count-s.moves > maxMissedMoves {
			s.catchUp()
		}
		seenByAll = min(seenByAll, s.moves)
	}
	ss.moves.keepSince(seenByAll)
	if ss.swept, ss.sweptAt = count, now; seenByAll < count {
		t.room.wakeBy(ss.nextSweepAt())
	}
}

func (ss *standings) nextSweepAt() time.Time {
	if ss.swept == ss.moves.count() {
		return ss.sweptAt.Add(idleSweepPause)
	}
	return ss.sweptAt.Add((time.Duration(len(ss.all)) * sweepPause).Truncate(time.Millisecond))
}

func (t *liveTable) standingReadings() []reading {
	ss, table := &t.standings, t.table
	if !ss.anyToRead {
		return nil
	}
	watchers := make(map[string][]*standingSubscriber)
	var ids []string
	for _, s := range ss.all {
		if s.stale || s.expired {
			if watchers[s.playerID] = append(watchers[s.playerID], s); len(watchers[s.playerID]) == 1 {
				ids = append(ids, s.playerID)
			}
		}
	}
	ss.anyToRead = len(ids) > 0 // until a later look finds that the readings were used
	var readings []reading
	for ids := range slices.Chunk(ids, playersPerRead) {
		use := func(page *store.Page) {
			entries, now := byPlayer(page), time.Now()
			for _, id := range ids {
				for _, s := range watchers[id] {
					if s.table == t { // unless it has gone on to another league
						s.set(entries[id], page.Total)
						s.stale, s.expired = false, false
						t.offerStanding(s, now)
					}
				}
			}
		}
		readings = append(readings, readingOf(len(ids), use, func(ctx context.Context) (*store.Page, error) { return table.Among(ctx, ids) }))
	}
	return readings
}
