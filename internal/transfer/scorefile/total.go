package scorefile

import (
	"errors"
	"math"
	"slices"
	"strings"
)

var (
	totalLabels = []string{
		"total", "totals", "grandtotal", "subtotal", "sum", "totalresult", "summe", "gesamt", "gesamtergebnis",
		"somme", "totalgénéral", "suma", "totalgeneral", "totale", "totaal", "итого", "合计", "合計",
	}
	errTotalRow = errors.New("the row is the total of those above it: remove it or, if it is a player's, move it up")
)

// total spots a spreadsheet's sum, which would otherwise become the leader.
type total struct {
	rows int
	sum  float64

	largest         Row
	largestScore    float64
	largestHasPlace bool
}

// isStatedBy reports whether row is labelled as a total, and holds that of the rows given before it.
func (t *total) isStatedBy(row Row, hasPlace bool) bool {
	score := approximate(row.Score)
	if row.AchievedAt == nil && t.rows > 1 && nearlyEqual(score, t.sum) &&
		slices.Contains(totalLabels, fold(strings.TrimSuffix(row.PlayerID, ":"))) {
		return true
	}
	t.rows, t.sum = t.rows+1, t.sum+score
	if math.Abs(score) > math.Abs(t.largestScore) {
		t.largest, t.largestScore, t.largestHasPlace = row, score, hasPlace
	}
	return false
}

// suspect returns the player whose score is the sum of three or more others, whatever the row's label, unless it has a time or a place.
func (t *total) suspect() (playerID string, found bool) {
	return t.largest.PlayerID, t.rows > 3 && t.largest.AchievedAt == nil && !t.largestHasPlace && nearlyEqual(t.largestScore, t.sum-t.largestScore)
}

func nearlyEqual(a, b float64) bool { return math.Abs(a-b) < math.Abs(a)*1e-9 }
