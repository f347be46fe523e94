package live

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Choice picks the table to watch, period after period. The zero value is the whole one.
type Choice struct {
	Scope ranking.Scope
	// LeagueOf, in place of a scope, is the league that this player sits in: an empty table while they have no seat.
	LeagueOf *string
}

// guard refuses a table that the board lacks, but only to those whom allow lets know of the board.
func (c Choice) guard(allow store.Guard) store.Guard {
	if c == (Choice{}) {
		return allow
	}
	return func(settings *ranking.Settings) error {
		switch err := allow.Check(settings); {
		case err != nil:
			return err
		case c.LeagueOf == nil:
			return settings.CheckScope(c.Scope)
		case c.Scope != ranking.Scope{}:
			return ranking.Errorf(ranking.InvalidInput, "leagueOf: cannot be given with another table")
		case settings.League == nil:
			return ranking.Errorf(ranking.InvalidInput, "leagueOf: the leaderboard has no leagues")
		}
		return ranking.ValidatePlayerID("leagueOf", *c.LeagueOf)
	}
}

// watcher is a subscription to a standing or to rows, which watches one live table at a time.
type watcher interface {
	watch(*liveTable)
	unwatch()
	end(reason error)
}

func (h *Hub) joinTable(ctx context.Context, board string, choice Choice, allow store.Guard, w watcher) error {
	var s subscriber = inScope{w, choice.Scope}
	if choice.LeagueOf != nil {
		s = inLeague{w, *choice.LeagueOf}
	}
	return h.join(ctx, board, choice.guard(allow), s)
}

// inScope is a subscriber who stays with one scope.
type inScope struct {
	watcher
	scope ranking.Scope
}

func (s inScope) enter(r *room) { s.watch(r.watch(s.scope)) }
func (s inScope) leave(*room)   { s.unwatch() }
