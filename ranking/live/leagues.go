package live

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// inLeague is a subscriber who goes wherever a player is seated.
type inLeague struct {
	watcher
	playerID string
}

// seat is where a player sits in the current period, and all who watch that league.
// It is read once. After that the player's first move in a league's table says where they sit.
type seat struct {
	watchers map[watcher]struct{}
	// scope is zero while the seat is unknown, and its watchers watch nothing.
	scope   ranking.Scope
	isStale bool
}

func (s inLeague) enter(r *room) {
	place := r.seats[s.playerID]
	if place == nil {
		place = &seat{watchers: make(map[watcher]struct{}), isStale: true}
		r.seats[s.playerID], r.anySeatStale = place, true
	}
	if place.watchers[s.watcher] = struct{}{}; place.isKnown() {
		s.watch(r.watch(place.scope))
	}
}

func (s inLeague) leave(r *room) {
	place := r.seats[s.playerID]
	if place.isKnown() {
		s.unwatch()
	}
	if delete(place.watchers, s.watcher); len(place.watchers) == 0 {
		delete(r.seats, s.playerID)
	}
}

func (s *seat) isKnown() bool { return s.scope != ranking.Scope{} }

// moveTo takes the watchers to that league's table or, for the zero scope, away from any.
func (s *seat) moveTo(r *room, scope ranking.Scope) {
	if s.scope != scope {
		for w := range s.watchers {
			if s.isKnown() {
				w.unwatch()
			}
			if scope != (ranking.Scope{}) {
				w.watch(r.watch(scope))
			}
		}
	}
	s.scope = scope
	s.isStale = !s.isKnown()
	r.anySeatStale = r.anySeatStale || s.isStale
}

// noLeague is the empty table of those without a seat.
func (r *room) noLeague() ranking.Scope {
	return ranking.Scope{Division: r.head.Settings.League.Divisions[0].Name}
}

// restartSeats follows an emptied period, in which nobody has a seat, or else a gap, after which anyone may have any.
func (r *room) restartSeats(isEmpty bool) {
	for _, s := range r.seats {
		if isEmpty {
			s.moveTo(r, r.noLeague())
		} else {
			s.moveTo(r, ranking.Scope{})
		}
	}
}

// reseat follows any other change.
func (r *room) reseat(c *store.Change) {
	if s := r.seats[c.PlayerID]; s != nil && c.Scope().Division != "" && r.isOfCurrentPeriod(c) {
		s.moveTo(r, c.Scope())
	}
	if c.Kind == store.Sync { // an erasure, which takes the player's seat
		for _, s := range r.seats {
			s.isStale, r.anySeatStale = true, true
		}
	}
}

func (r *room) seatReadings() (readings []reading) {
	if !r.anySeatStale {
		return nil
	}
	for playerID, s := range r.seats {
		if s.isStale {
			readings = append(readings, s.reading(r, playerID))
		}
	}
	r.anySeatStale = len(readings) > 0 // until a later look finds that the readings were used
	return readings
}

func (s *seat) reading(r *room, playerID string) reading {
	head, scope := r.head, r.noLeague()
	return reading{
		read: func(ctx context.Context) (int64, error) {
			league, err := head.League(ctx, playerID)
			if err != nil {
				return 0, err
			}
			if league.Table != nil {
				scope = league.Table.Scope()
			}
			return league.Version, nil
		},
		use: func(int64) { s.moveTo(r, scope) },
	}
}
