package store

import (
	"context"
	"math"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// RankOf returns the rank that a new player would get with this score now.
// Without tiebreakers, it takes the worst ones possible.
func (t *Table) RankOf(ctx context.Context, score ranking.Score, tiebreakers []ranking.Score) (int, error) {
	if tiebreakers == nil {
		tiebreakers = t.extremeTiebreakers(false)
	}
	values, err := t.table.Rules.ColumnValues(score, tiebreakers)
	if err != nil {
		return 0, err
	}
	return t.number(ctx, scripts.RankOf{Columns: t.table.Rules.Codec.Columns(values)})
}

// Count returns how many entries have a score from least to most, both included. A nil bound is open.
func (t *Table) Count(ctx context.Context, least, most *ranking.Score) (int, error) {
	fields, scores := []string{"max", "min"}, []*ranking.Score{most, least}
	if t.Settings.Order == ranking.Asc {
		slices.Reverse(fields)
		slices.Reverse(scores)
	}
	var bounds [2]string // the best, then the worst
	for i, score := range scores {
		if score == nil {
			continue
		}
		// A bound may lie past what the encoding holds.
		units, err := score.Units(t.Settings.Decimals)
		if err != nil {
			return 0, ranking.InField(fields[i], err)
		}
		values, _ := t.table.Rules.ColumnValues(ranking.Score{}, t.extremeTiebreakers(i == 0))
		values[0] = units
		bounds[i] = t.table.Rules.Codec.Columns(values)
	}
	return t.number(ctx, scripts.Count{Best: bounds[0], Worst: bounds[1]})
}

func (t *Table) extremeTiebreakers(best bool) []ranking.Score {
	extremes := make([]ranking.Score, len(t.Settings.Tiebreakers))
	for i, tiebreaker := range t.Settings.Tiebreakers {
		extremes[i] = ranking.ScoreFromUnits(math.MinInt64, tiebreaker.Decimals)
		if best == (tiebreaker.Order == ranking.Desc) {
			extremes[i] = ranking.ScoreFromUnits(math.MaxInt64, tiebreaker.Decimals)
		}
	}
	return extremes
}

func (t *Table) number(ctx context.Context, q scripts.Question) (int, error) {
	a, err := t.ask(ctx, &boards.Read{Question: q}, 1)
	if err != nil {
		return 0, err
	}
	return a.Values.Int(0), nil
}
