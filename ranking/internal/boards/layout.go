package boards

import (
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// maxMovesPerCall keeps scores from holding Redis for long. One score in the largest family makes 162.
const maxMovesPerCall = 500

// passedPerMove is how many players an event can name for about the cost of a move.
const passedPerMove = 10

// IsPlain reports whether the board has never used a [Feature] that scripts must know of. A COMPOSITE board can use none.
func (r *Rules) IsPlain() bool { return r.layout == nil }

// HasScopes reports whether the board's periods have other tables than the whole one.
func (r *Rules) HasScopes() bool { return len(r.Settings.Segments) > 0 || r.Settings.League != nil }

func (r *Rules) intake() scripts.Intake {
	return scripts.Intake{
		Aggregation: r.Settings.Aggregation,
		OpensAt:     optionalMicros(r.Settings.OpensAt, time.Time.UnixMicro), ClosesAt: optionalMicros(r.Settings.ClosesAt, time.Time.UnixMicro),
	}
}

// newLayout returns nil for a plain board.
func (r *Rules) newLayout() *scripts.Layout {
	if r.state.level == plainLevel || r.Settings.Encoding == ranking.Composite {
		return nil
	}
	k := r.Board.Keys
	layout := &scripts.Layout{Intake: r.intake(), Nothing: k.Nothing(), Values: k.Values(), League: leagueOf(r.Settings.League), Events: r.eventRules()}
	if r.state.source != "" {
		source := r.Board.registry.Keys.Board(r.state.source)
		layout.Values, layout.SourceBans = source.Values(), new(source.Bans())
	}
	for _, segment := range r.Settings.Segments {
		if teams := segment.Teams; teams != nil {
			layout.Teams = append(layout.Teams, scripts.Teams{Segment: segment.Name, Best: teams.Best, Least: teams.Least})
		}
	}
	return layout
}

// movesPerScore counts the most that one can make: in the whole table, a league, and from one value or team to another.
func (r *Rules) movesPerScore() int {
	moves := 1
	if r.layout != nil {
		moves += 2 * (len(r.Settings.Segments) + len(r.layout.Teams))
	}
	if r.Settings.League != nil {
		moves++
	}
	if r.Settings.Reports(ranking.PlayersPassed) {
		moves += 1 + r.Settings.Events.Top/passedPerMove
	}
	for _, follower := range r.followers {
		moves += follower.movesPerScore()
	}
	return moves
}
