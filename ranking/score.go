package ranking

import (
	"math"
	"strconv"
	"strings"
)

const (
	// MaxDecimals is the most decimals that a board can have.
	MaxDecimals = 9

	// A float printed in full, such as 0.30000000000000004, still parses, so that
	// it fails on its own board and does not take a whole list of scores with it.
	maxParsedDecimals = 40
	int64Digits       = 19
)

// Score is an exact decimal number. Equal numbers compare equal with ==, and the zero value is 0.
type Score struct {
	digits   int64 // ends in 0 only if decimals is 0
	decimals int
	// long stands for both in a number that has too many digits for them. See [ParseUnrounded].
	long string
}

// Whole returns the score n.
func Whole(n int64) Score { return Score{digits: n} }

// ScoreFromUnits returns units x 10^-decimals. It panics if decimals is negative.
func ScoreFromUnits(units int64, decimals int) Score {
	if decimals < 0 {
		panic("ranking: negative decimals")
	}
	for decimals > 0 && units%10 == 0 {
		units /= 10
		decimals--
	}
	return Score{digits: units, decimals: decimals}
}

// ParseScore reads a decimal number such as "83", "-61.5" or "1e3", without rounding.
func ParseScore(text string) (Score, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Whole(n), nil
	}
	sign, digits, exponent, ok := splitNumber(text)
	if !ok {
		return Score{}, Errorf(InvalidInput, "%.40q is not a number", text)
	}
	if digits == "" {
		return Score{}, nil
	}
	if exponent > 0 {
		digits += strings.Repeat("0", int(min(exponent, int64Digits)))
	}
	n, err := strconv.ParseInt(sign+digits, 10, 64)
	switch {
	case -exponent > maxParsedDecimals, err != nil && -exponent > MaxDecimals:
		return Score{}, Errorf(InvalidInput, "%.40s has more than %d decimals", text, MaxDecimals)
	case err != nil:
		return Score{}, Errorf(ScoreOutOfRange, "%.40s does not fit in 64 bits", text)
	}
	return Score{digits: n, decimals: int(max(-exponent, 0))}, nil
}

// splitNumber returns text as sign digits x 10^exponent, where the digits do not end in 0.
func splitNumber(text string) (sign, digits string, exponent int64, ok bool) {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		var err error
		if exponent, err = strconv.ParseInt(text[at+1:], 10, 32); err != nil {
			return "", "", 0, false
		}
		text = text[:at]
	}
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign, text = text[:1], text[1:]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits = whole + fraction
	ok = digits != "" && strings.Trim(digits, "0123456789") == ""
	significant := strings.TrimRight(digits, "0")
	return sign, significant, exponent + int64(len(whole)-len(significant)), ok
}

// Units returns the score as a count of 10^-decimals. It refuses to round.
func (s Score) Units(decimals int) (int64, error) {
	if s.long != "" {
		_, err := ParseScore(s.long)
		return 0, err
	}
	if s.decimals > decimals {
		return 0, Errorf(InvalidInput, "%s has more than the %d decimals allowed", s, decimals)
	}
	units := s.digits
	for range decimals - s.decimals {
		if units > math.MaxInt64/10 || units < math.MinInt64/10 {
			return 0, Errorf(ScoreOutOfRange, "%s does not fit in 64 bits with %d decimals", s, decimals)
		}
		units *= 10
	}
	return units, nil
}

// String returns the score as the shortest JSON number without an exponent. Only a tiny one from [ParseUnrounded] has one.
func (s Score) String() string { return s.Text(0) }

// Text returns the score padded to at least that many decimals, such as "61.500".
func (s Score) Text(decimals int) string {
	if s.long != "" {
		return s.long
	}
	text := strconv.FormatInt(s.digits, 10)
	if s.decimals == 0 && decimals <= 0 {
		return text
	}
	digits := strings.TrimPrefix(text, "-")
	sign := text[:len(text)-len(digits)]
	digits = strings.Repeat("0", max(s.decimals+1-len(digits), 0)) + digits
	point := len(digits) - s.decimals
	return sign + digits[:point] + "." + digits[point:] + strings.Repeat("0", max(decimals-s.decimals, 0))
}

// MarshalJSON writes the score as a number with exact digits.
func (s Score) MarshalJSON() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalJSON reads a number or a numeric string.
func (s *Score) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*s, err = ParseScore(strings.Trim(string(data), `"`))
	}
	return err
}
