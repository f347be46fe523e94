package ranking

import (
	"fmt"
	"math/big"
)

// Rounding says what happens to a score or a tiebreaker that has more decimals than its board keeps.
type Rounding string

// The roundings.
const (
	NoRounding   Rounding = ""        // it is refused; NONE in the GraphQL API
	RoundNearest Rounding = "NEAREST" // halves go away from zero
	RoundDown    Rounding = "DOWN"    // towards zero
	RoundUp      Rounding = "UP"      // away from zero
)

// UnmarshalText also takes the GraphQL API's name for the default.
func (r *Rounding) UnmarshalText(text []byte) error {
	if *r = Rounding(text); *r == "NONE" {
		*r = NoRounding
	}
	return nil
}

// Round returns score with at most that many decimals, or as it is under [NoRounding].
func (r Rounding) Round(score Score, decimals int) Score {
	if r == NoRounding || score.long == "" && score.decimals <= decimals {
		return score
	}
	sign, digits, exponent, _ := splitNumber(score.String())
	end := int64(len(digits)) + exponent + int64(decimals)
	if end >= int64(len(digits)) {
		return score
	}
	// What is cut is never zero, as the digits end in none.
	units, _ := new(big.Int).SetString("0"+digits[:max(end, 0)], 10)
	if r == RoundUp || r == RoundNearest && end >= 0 && digits[end] >= '5' {
		units.Add(units, big.NewInt(1))
	}
	rounded, err := ParseScore(fmt.Sprintf("%s%se-%d", sign, units, decimals))
	if err != nil {
		return score // too large for any board
	}
	return rounded
}

// ParseUnrounded is [ParseScore] for a number that a board may round. It also takes one with more digits after its point
// than a score can hold, such as a third to 28 places, which [Score.Units] refuses until it has been rounded.
func ParseUnrounded(text string) (Score, error) {
	score, err := ParseScore(text)
	if err != nil {
		if _, _, exponent, ok := splitNumber(text); ok && exponent < 0 {
			return Score{long: text}, nil
		}
	}
	return score, err
}
