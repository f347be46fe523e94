package store

import (
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

func (r *modelRun) read() {
	ctx, current := r.Context(), r.table()
	if kept := r.model.kept(); kept < len(r.model.periods) {
		r.equal(ranking.InvalidInput, codeOf(current.PeriodsAgo(ctx, kept)))
	}
	m, periodAt := r.period()
	r.compare(m, must(current.At(ctx, periodAt)))
}

// compare checks all the rows, which it returns, and one other kind of read.
func (r *modelRun) compare(m *model, table *Table) []*Entry {
	ctx, want := r.Context(), m.lines()
	r.equal(len(want), table.Total)
	between := func(from, to int) []string {
		return append([]string(nil), want[min(from, len(want)):min(to, len(want))]...)
	}
	all := must(table.Entries(ctx, Range{First: new(100)})).Entries
	r.equal(want, linesOf(all...))
	if len(all) > 0 {
		r.equal(r.model.Display(all[0].Score), all[0].Display())
	}
	r.compareSearch(table, all)

	size, player := 1+r.random.IntN(5), r.player()
	position := slices.IndexFunc(all, func(e *Entry) bool { return e.PlayerID == player })
	if size == 1 {
		r.findAgain(m, table, player)
	}
	switch r.random.IntN(6) {
	case 0:
		offset := r.random.IntN(12)
		page := must(table.Entries(ctx, Range{First: &size, Offset: &offset}))
		r.equal(between(offset, offset+size), linesOf(page.Entries...))
		r.equal(offset+size < len(want), page.HasNext)
	case 1:
		if position >= 0 {
			cursor := all[position].Cursor()
			r.equal(between(position+1, position+1+size), linesOf(must(table.Entries(ctx, Range{First: &size, After: &cursor})).Entries...))
			page := must(table.Entries(ctx, Range{Last: &size, Before: &cursor}))
			r.equal(between(max(0, position-size), position), linesOf(page.Entries...))
			r.equal(position > size, page.HasPrevious)
		}
	case 2:
		first := max(0, min(position-size/2, len(want)-size))
		if position < 0 {
			first = len(want)
		}
		r.equal(between(first, first+size), linesOf(must(table.Around(ctx, player, size)).Entries...))
	case 3:
		friends := []string{player, r.player(), r.player(), player}
		var found []string
		sortKeys := make([]string, len(friends))
		for i, e := range all {
			if slices.Contains(friends, e.PlayerID) {
				found = append(found, want[i])
			}
			for j, friend := range friends {
				if friend == e.PlayerID {
					sortKeys[j] = e.SortKey()
				}
			}
		}
		located, _, err := table.SortKeys(ctx, friends)
		r.equal([]any{sortKeys, nil}, []any{located, err})
		r.equal(found, linesOf(must(table.Among(ctx, friends)).Entries...))
		if entry := must(table.Entry(ctx, player)); position >= 0 || entry != nil {
			r.equal(between(position, position+1), linesOf(entry))
		}
	case 4:
		columns, notWorse := r.columns(), 0
		for _, e := range m.shown {
			if m.compareColumns(e.columns, columns) <= 0 {
				notWorse++
			}
		}
		score, tiebreakers := r.withStrayDigits(columns)
		r.equal(m.rankOf(columns, notWorse+1, m.Ranks), must(table.RankOf(ctx, score, tiebreakers)))
	case 5:
		least, most, count := r.columns()[0], r.columns()[0], 0
		boundAt := func(units int64) *ranking.Score {
			return pick(r.random, nil, new(ranking.ScoreFromUnits(units, r.model.Decimals)))
		}
		bounds := [2]*ranking.Score{boundAt(least), boundAt(most)}
		for _, e := range m.shown {
			if (bounds[0] == nil || e.columns[0] >= least) && (bounds[1] == nil || e.columns[0] <= most) {
				count++
			}
		}
		r.equal(count, must(table.Count(ctx, bounds[0], bounds[1])))
	}
	return all
}
