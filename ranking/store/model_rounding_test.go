package store

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// withDecimals gives the columns decimals, and lets the run change the format and the rounding.
func (r *modelRun) withDecimals(seed int, settings ranking.Settings) ranking.Settings {
	r.notation = rand.New(rand.NewPCG(uint64(seed), 4))
	if settings.Encoding == ranking.Exact {
		settings.Decimals = pick(r.notation, 0, 2, 9)
	}
	if settings.Tiebreakers = slices.Clone(settings.Tiebreakers); settings.Tiebreakers != nil {
		settings.Tiebreakers[r.notation.IntN(2)].Decimals = pick(r.notation, 1, 9)
	}
	return settings
}

// renotate now and then changes a board's format and rounding.
func (r *modelRun) renotate(b *modelBoard) (didWrite, isReformatted bool) {
	if r.notation == nil || r.notation.IntN(10) > 0 {
		return false, false
	}
	format := pick(r.notation, ranking.Number, ranking.Duration)
	rounding := pick(r.notation, ranking.NoRounding, ranking.RoundNearest, ranking.RoundDown, ranking.RoundUp)
	must(r.Update(r.Context(), b.Name, func(s *ranking.Settings) { s.Format, s.Rounding = format, rounding }))
	isReformatted = format != b.Format
	b.Format, b.Rounding = format, rounding
	return true, isReformatted
}

// renotateSource sees that only a new format reaches the followers.
func (r *familyRun) renotateSource() {
	source, mayMove := r.family[0], r.family[:1]
	didWrite, isReformatted := r.renotate(source.modelBoard)
	if isReformatted {
		mayMove = r.family
	}
	for _, b := range mayMove {
		b.Format = source.Format
	}
	if didWrite {
		r.checkChanges(r.tables(), source, mayMove)
	}
}

func (b *modelBoard) decimalsOf(column int) int {
	if column == 0 {
		return b.Decimals
	}
	return b.Tiebreakers[column-1].Decimals
}

func (b *modelBoard) scoresOf(columns []int64) (scores []ranking.Score) {
	for i, units := range columns {
		scores = append(scores, ranking.ScoreFromUnits(units, b.decimalsOf(i)))
	}
	return scores
}

func (b *modelBoard) printed(columns []int64) string {
	scores := b.scoresOf(columns)
	return fmt.Sprint(scores[0], scores[1:])
}

// withStrayDigits returns the columns as scores, some with digits that the board rounds away.
func (r *modelRun) withStrayDigits(columns []int64) (ranking.Score, []ranking.Score) {
	b, scores := r.model, r.model.scoresOf(columns)
	for i, units := range columns {
		if b.Rounding == ranking.NoRounding {
			break
		}
		near := units - pick(r.notation, 0, int64(cmp.Compare(units, 0)))
		stray := must(ranking.ParseUnrounded(fmt.Sprintf("%d.%se-%d", near, pick(r.notation, "04", "5", "96", third[2:]), b.decimalsOf(i))))
		if b.Rounding.Round(stray, b.decimalsOf(i)) == scores[i] {
			scores[i] = stray
		}
	}
	return scores[0], scores[1:]
}

// columnsOf returns what the board, or its source, now makes of a submission. One from before a change may be refused.
func (b *modelBoard) columnsOf(s Submission) (columns []int64, _ ranking.Code) {
	source := cmp.Or(b.source, b)
	for i, value := range append([]ranking.Score{s.Score}, s.Tiebreakers...) {
		column := ranking.Settings{Decimals: b.decimalsOf(i), Encoding: b.Encoding}
		units, err := column.Units(source.Rounding.Round(value, column.Decimals))
		if err != nil {
			return nil, ranking.CodeOf(err)
		}
		columns = append(columns, units)
	}
	return columns, ""
}

// isRepeat reports whether two submissions sent the same values, whatever those round to.
func isRepeat(first, again Submission) bool {
	return first.Score == again.Score && slices.Equal(first.Tiebreakers, again.Tiebreakers) && timeOf(first).Equal(timeOf(again))
}
