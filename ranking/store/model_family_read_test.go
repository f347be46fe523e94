package store

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// tableOf names one table of a model's period.
type tableOf struct {
	period *model
	scope  ranking.Scope
}

// tables prints every table that is kept and has rows, so that two moments can be compared.
func (r *familyRun) tables() map[tableOf]string {
	printed := map[tableOf]string{}
	for _, b := range r.family {
		for ago := range b.kept() {
			m := b.ago(ago)
			if len(m.shown) == 0 {
				continue
			}
			for _, scope := range m.scopes() {
				for _, e := range m.in(scope).sorted() {
					printed[tableOf{m, scope}] += fmt.Sprintln(e.player, e.columns, e.at.UnixMicro(), e.arrival, e.metadata, e.values)
				}
			}
			for player := range m.shown {
				b.named[player] = true
			}
		}
	}
	return printed
}

// checkChanges compares the tables that a write should have changed, and sees that only their boards' versions moved.
func (r *familyRun) checkChanges(before map[tableOf]string, written *member, mayMove []*member) {
	after := r.tables()
	for _, b := range r.family {
		isChanged := false
		version := r.compareBoard(b, func(table tableOf) bool {
			isChanged = isChanged || before[table] != after[table]
			return before[table] != after[table]
		})
		// A follower that has closed must not tell when its source is written.
		mayAnnounce := b == written || written == r.family[0] && !r.isClosed(b)
		if isChanged || !slices.Contains(mayMove, b) && (!b.owesReset || !mayAnnounce) {
			require.Equal(r, isChanged, version > b.version, "whether the version of %s moves: %s", b.Name, r.where)
		}
		b.version, b.owesReset = version, b.owesReset && (version == b.version || !mayAnnounce)
	}
}

// compareBoard compares the wanted tables of the kept periods, and returns the board's version.
func (r *familyRun) compareBoard(b *member, isWanted func(tableOf) bool) int64 {
	r.turnTo(b)
	current := r.table()
	for ago := range b.kept() {
		m := b.ago(ago)
		if len(m.shown) == 0 && len(m.seats) == 0 && ago > 0 && !isWanted(tableOf{period: m}) {
			continue
		}
		var whole *Table
		for _, scope := range m.scopes() {
			if isWanted(tableOf{m, scope}) {
				if whole == nil {
					whole = must(current.PeriodsAgo(r.Context(), ago))
				}
				r.compareTable(b, tableOf{m, scope}, whole)
			}
		}
	}
	return current.Version
}

// compareAny reads what the last step may have had no business with.
func (r *familyRun) compareAny() {
	b := r.turnTo(pick(r.random, r.family...))
	m, periodAt := r.period()
	whole := must(r.table().At(r.Context(), periodAt))
	r.compareTable(b, tableOf{m, pick(r.random, m.scopes()...)}, whole)
	r.compareLookups(m, whole)
}

func (r *familyRun) compareTable(b *member, of tableOf, whole *Table) {
	where := r.where
	r.where = fmt.Sprintf("%s, %s, %+v", where, b.Name, of.scope)
	m, table := of.period.in(of.scope), must(whole.In(r.Context(), of.scope))
	if of.scope.IsTeams() {
		r.learnTimes(m, table, b.version)
	}
	r.compareValues(m, r.compare(m, table)...)
	r.where = where
}

// learnTimes takes the times of teams that have just changed from the store. They must be of the last step, and in order.
func (r *familyRun) learnTimes(teams *model, table *Table, versionBefore int64) {
	earliest, columns := versionBefore+1, map[string]bool{}
	for _, team := range slices.SortedFunc(maps.Values(teams.shown), func(a, b *modelEntry) int { return a.arrival - b.arrival }) {
		if team.at.IsZero() {
			entry := must(table.Entry(r.Context(), team.player))
			require.NotNil(r, entry, "team %s: %s", team.player, r.where)
			at := entry.AchievedAt.UnixMicro()
			require.True(r, earliest <= at && at <= table.Version, "the time of team %s: %s", team.player, r.where)
			team.at, earliest = entry.AchievedAt, at
		}
		if columns[fmt.Sprint(team.columns)] {
			r.seen["tie between teams"]++
		}
		if columns[fmt.Sprint(team.columns)] = true; slices.Contains(team.columns, math.MaxInt64) {
			r.seen["clamped team"]++
		}
	}
}

func (r *familyRun) compareValues(m *model, entries ...*Entry) {
	for _, e := range entries {
		for _, segment := range m.Segments {
			r.equal(m.shown[e.PlayerID].values[segment.Name], *cmp.Or(must(e.Segment(segment.Name)), new("")))
		}
	}
}

// compareLookups checks the reads that lead to a table.
func (r *familyRun) compareLookups(m *model, whole *Table) {
	ctx, segment, player := r.Context(), pick(r.random, m.Segments...).Name, r.player()
	first, after := 1+r.random.IntN(4), pick(r.random, "", pick(r.random, modelValueChoices...))
	counts := slices.DeleteFunc(m.counts(segment), func(c SegmentCount) bool { return c.Value <= after })
	r.equal(counts[:min(first, len(counts))], must(whole.SegmentValues(ctx, segment, first, after)))

	orPresent, value := r.random.IntN(2) == 0, ""
	if e := m.shown[player]; e != nil {
		value = e.values[segment]
	} else if orPresent && m == m.ago(0) {
		value = m.values[player][segment]
	}
	r.equal(value, must(whole.SegmentOf(ctx, segment, player, orPresent)))

	for _, player := range []string{player, r.player(), r.player()} {
		require.Equal(r, m.league(player), r.seatOf(whole, player), "the league of %s on %s: %s", player, m.Name, r.where)
		if career := m.careers[player]; career.period != nil && m == m.ago(0) && m.nextDivision(player) != career.division &&
			slices.Index(m.periods, career.period) < len(m.periods)-m.kept() {
			r.seen["result that outlasts its table"]++
		}
	}
}
