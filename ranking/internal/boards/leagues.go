package boards

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// The rules of seats, promotion and demotion are in lua/lib/leagues.lua.

func leagueOf(rules *ranking.LeagueRules) *scripts.League {
	if rules == nil {
		return nil
	}
	league := &scripts.League{Size: rules.Size}
	for _, division := range rules.Divisions {
		league.Divisions = append(league.Divisions, scripts.Division{Promote: division.Promote, Demote: division.Demote})
	}
	return league
}

// division takes its number as scripts count.
func (r *Rules) division(number int) ranking.Division {
	if league := r.Settings.League; league != nil && number >= 1 && number <= len(league.Divisions) {
		return league.Divisions[number-1]
	}
	return ranking.Division{}
}

// Seat is a player's place in the leagues of one period.
type Seat struct {
	// League has no table while the player has no seat.
	League Snapshot
	Next   ranking.Division
}

// SeatOf finds the player's league in the table's period. The board must have leagues.
func (t *Table) SeatOf(ctx context.Context, playerID string) (Seat, Header, error) {
	answer, head, err := t.lookUp(ctx, playerID, true)
	seat := Seat{Next: t.Rules.division(answer.Int(2))}
	if scope := answer.Text(0); scope != "" {
		head.Total = answer.Int(1)
		seat.League = head.Of(t.Rules.Table(keys.TableID{Period: t.ID.Period, Scope: scope}))
	}
	return seat, head, err
}

// SetDivision sets the division of the player's next seat.
func (b *Board) SetDivision(ctx context.Context, playerID, division string) (Snapshot, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		index, err := r.Settings.DivisionIndex(division)
		return r.Current, &scripts.Promote{Player: playerID, Division: index + 1}, ranking.InField("division", err)
	})
	return done.Snapshot, err
}
