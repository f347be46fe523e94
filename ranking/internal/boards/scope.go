package boards

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// A scope is stored as "segment=value", as "segment" for its teams, or as "#division.number", with divisions counted from 1.

// In returns the table of the same period that has that scope.
func (t *Table) In(scope ranking.Scope) (*Table, error) {
	if err := t.Rules.Settings.CheckScope(scope); err != nil {
		return nil, err
	}
	id := keys.TableID{Period: t.ID.Period, Scope: scope.Segment}
	if scope.Value != "" {
		id.Scope += "=" + scope.Value
	}
	if scope.Division != "" {
		division, _ := t.Rules.Settings.DivisionIndex(scope.Division) // checked above
		id.Scope = fmt.Sprintf("#%d.%d", division+1, scope.Number)
	}
	return t.Rules.Table(id), nil
}

func (r *Rules) parseScope(stored string) (scope ranking.Scope) {
	league, isLeague := strings.CutPrefix(stored, "#")
	if !isLeague {
		scope.Segment, scope.Value, _ = strings.Cut(stored, "=")
		return scope
	}
	division, number, _ := strings.Cut(league, ".")
	index, _ := strconv.Atoi(division) // leagues.lua wrote both
	scope.Number, _ = strconv.Atoi(number)
	scope.Division = r.division(index).Name
	return scope
}

// ProfileID returns the id of the profile that a row shows.
func (t *Table) ProfileID(playerID string) string {
	if t.Scope.IsTeams() {
		return t.Scope.Segment + ":" + playerID
	}
	return playerID
}

// profileKey is empty on a cluster, where profiles are in other slots than the board.
func (t *Table) profileKey() scripts.ProfileKey {
	if registry := t.Rules.Board.registry; !registry.Link.IsCluster() {
		return scripts.ProfileKey(registry.Keys.Profile(t.ProfileID(scripts.AnyPlayer)))
	}
	return ""
}
