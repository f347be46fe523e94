package ranking

import (
	"fmt"
	"math"
	"math/big"
	"strings"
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
	text := fmt.Sprintf("%s%se-%d", sign, units, decimals)
	rounded, err := ParseScore(text)
	if err != nil {
		return longScore(text) // too large for any board
	}
	return rounded
}

// ParseUnrounded is [ParseScore] for a number that a board may round. It also takes one with more digits after its point
// than a score can hold, such as a third to 28 places, which [Score.Units] refuses until it has been rounded.
func ParseUnrounded(text string) (Score, error) {
	score, err := ParseScore(text)
	if err != nil {
		if _, _, exponent, ok := splitNumber(text); ok && exponent < 0 {
			return longScore(text), nil
		}
	}
	return score, err
}

// longScore spells a number in one way, so that equal ones compare equal and have one idempotency fingerprint.
func longScore(text string) Score {
	sign, digits, exponent, _ := splitNumber(text)
	digits = strings.TrimLeft(digits, "0")
	switch point := int64(len(digits)) + exponent; {
	case exponent >= 0:
		digits += strings.Repeat("0", int(exponent))
	case point > 0:
		digits = digits[:point] + "." + digits[point:]
	case point >= -maxParsedDecimals:
		digits = "0." + strings.Repeat("0", int(-point)) + digits
	default:
		digits = fmt.Sprintf("%se%d", digits, max(exponent, math.MinInt32)) // the least that parses; all so small round alike
	}
	return Score{long: strings.TrimPrefix(sign, "+") + digits}
}
