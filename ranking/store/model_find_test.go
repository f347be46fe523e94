package store

import (
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// findAgain checks the ways to a table and a player that do not start from the board's name.
func (r *modelRun) findAgain(m *model, table *Table, player string) {
	ctx := r.Context()
	if found, err := r.TableByID(ctx, table.ID(), nil); table.Total == 0 && table.Scope().Division != "" {
		r.equal(ranking.NotFound, ranking.CodeOf(err))
	} else {
		r.equal([]any{table.ID(), table.Total}, []any{must(found, err).ID(), found.Total})
	}
	if table.Scope() != (ranking.Scope{}) {
		return
	}
	r.equal(m.banned[player], must(table.Ban(ctx, player)) != nil)
	listed := must(r.List(ctx, TableQuery{First: maxRows, Reach: ranking.Private, Prefix: m.Name, PlayerID: &player})).Tables
	r.equal(m.ago(0).shown[player] != nil, slices.ContainsFunc(listed, func(t *Table) bool { return t.Settings.Name == m.Name }))
}

// timeToConfirm returns the time of the player's entry, if any, once a correction that names another has been refused.
func (r *modelRun) timeToConfirm(m *model, c Correction) *time.Time {
	var at *time.Time
	if c.IfAchievedAt = new(instant("2001-01-01T00:00:00Z")); m.shown[c.PlayerID] != nil {
		at = new(m.shown[c.PlayerID].at)
		c.IfAchievedAt = new(at.Add(time.Microsecond))
	}
	if m.final == nil && !m.isOut(c.PlayerID) {
		r.equal(ranking.Conflict, codeOf(r.SetScore(r.Context(), c)))
	}
	return at
}

// resetAsSeen first tries the version from before the last reset or new period.
func (r *modelRun) resetAsSeen() {
	r.equal(ranking.Conflict, codeOf(r.ResetAsSeen(r.Context(), r.name, &r.outdated)))
	r.outdated = r.table().Version
	must(r.ResetAsSeen(r.Context(), r.name, &r.outdated))
}
