package ranking_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var roundings = [...]ranking.Rounding{ranking.NoRounding, ranking.RoundNearest, ranking.RoundDown, ranking.RoundUp}

const invalid, outOfRange = string(ranking.InvalidInput), string(ranking.ScoreOutOfRange)

func unrounded(t *testing.T, text string) ranking.Score {
	score, err := ranking.ParseUnrounded(text)
	require.NoError(t, err, text)
	return score
}

// stored returns what a board makes of a number, or the code of its refusal. A tiebreaker must fare as a score does.
func stored(t *testing.T, text string, rounding ranking.Rounding, decimals int) string {
	score, err := ranking.ParseUnrounded(text)
	if err == nil {
		score = rounding.Round(score, decimals)
		_, err = score.Units(decimals)
		_, asTiebreaker := ranking.Tiebreaker{Decimals: decimals}.Units(score)
		assert.Equal(t, ranking.CodeOf(err), ranking.CodeOf(asTiebreaker), text)
	}
	if err != nil {
		return string(ranking.CodeOf(err))
	}
	return score.Text(decimals)
}

func TestRoundingInEveryMode(t *testing.T) {
	for _, c := range []struct {
		text     string
		decimals int
		want     [len(roundings)]string
	}{
		{"0.30000000000000004", 2, [...]string{invalid, "0.30", "0.30", "0.31"}},
		{"2.675", 2, [...]string{invalid, "2.68", "2.67", "2.68"}},
		{"-0.005", 2, [...]string{invalid, "-0.01", "0.00", "-0.01"}},
		{"-0.0049", 2, [...]string{invalid, "0.00", "0.00", "-0.01"}},
		{"9.581", 2, [...]string{invalid, "9.58", "9.58", "9.59"}},
		{"9.580", 2, [...]string{"9.58", "9.58", "9.58", "9.58"}},
		{"-2.5", 0, [...]string{invalid, "-3", "-2", "-3"}},
		{"99.995", 2, [...]string{invalid, "100.00", "99.99", "100.00"}},
		{"0.6666666666666666666666666667", 9, [...]string{invalid, "0.666666667", "0.666666666", "0.666666667"}},
		{"0.4999999999999999999999999999", 0, [...]string{invalid, "0", "0", "1"}},
		{"5e-324", 9, [...]string{invalid, "0.000000000", "0.000000000", "0.000000001"}},
		{"-5e-324", 0, [...]string{invalid, "0", "0", "-1"}},
		{"0.1e-2147483648", 0, [...]string{invalid, "0", "0", "1"}},
		{"9223372036854775807.4", 0, [...]string{outOfRange, "9223372036854775807", "9223372036854775807", outOfRange}},
		{"-9223372036854775808.5", 0, [...]string{outOfRange, outOfRange, "-9223372036854775808", outOfRange}},
		{"9223372036.8547758075", 9, [...]string{invalid, outOfRange, "9223372036.854775807", outOfRange}},
		{"99999999999999999999.3333333333", 2, [...]string{invalid, outOfRange, outOfRange, outOfRange}},
		{"1e999", 2, [...]string{outOfRange, outOfRange, outOfRange, outOfRange}},
		{"1.2.3", 2, [...]string{invalid, invalid, invalid, invalid}},
	} {
		for i, rounding := range roundings {
			assert.Equal(t, c.want[i], stored(t, c.text, rounding, c.decimals), "%s, %q", c.text, rounding)
		}
	}
}

// someNumber favours halves, runs of nines and the edges of 64 bits, at the last place of those decimals.
func someNumber(random *rand.Rand, decimals int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	units := pick("0", "9", "999", "9223372036854775807", "9223372036854775808", fmt.Sprint(random.Uint64()>>random.IntN(64)))
	rest := pick("", "0", "5", "50", "49", "0"+fmt.Sprint(random.Uint64()), fmt.Sprint(random.Uint64()),
		"4"+strings.Repeat("9", 27), "5"+strings.Repeat("0", 26)+"1", strings.Repeat("0", 60)+"1")
	digits := strings.Repeat("0", decimals) + units + rest
	point := random.IntN(len(digits) + 1)
	return fmt.Sprintf("%s%s.%se%d", pick("", "-", "+"), digits[:point], digits[point:], len(units)-point)
}

func TestRoundingMatchesExactFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		decimals := random.IntN(ranking.MaxDecimals + 1)
		text, unit := someNumber(random, decimals), big.NewInt(int64(math.Pow10(decimals)))
		exact, ok := new(big.Rat).SetString(text)
		require.True(t, ok, text)
		exact.Mul(exact, new(big.Rat).SetInt(unit))
		down, rest := new(big.Int).QuoRem(exact.Num(), exact.Denom(), new(big.Int))
		up := new(big.Int).Add(down, big.NewInt(int64(rest.Sign())))
		nearest := down
		if rest.Lsh(rest, 1).CmpAbs(exact.Denom()) >= 0 {
			nearest = up
		}
		for i, units := range []*big.Int{down, nearest, down, up} {
			got := stored(t, text, roundings[i], decimals)
			switch {
			case roundings[i] == ranking.NoRounding && !exact.IsInt():
				require.Contains(t, []string{invalid, outOfRange}, got, text)
			case units.IsInt64():
				require.Equal(t, new(big.Rat).SetFrac(units, unit).FloatString(decimals), got, "%s, %q", text, roundings[i])
			default:
				require.Equal(t, outOfRange, got, "%s, %q", text, roundings[i])
			}
		}
	}
}

// An idempotency key goes by this text, so it is part of the stored format.
func TestAnUnroundedNumberHasOneSpelling(t *testing.T) {
	const thirds = "3333333333333333333333333333"
	for want, spellings := range map[string][]string{
		"0." + thirds:           {"+." + thirds, "00." + thirds + "00", thirds + "E-28"},
		"-0.00" + thirds:        {"-" + thirds + "e-30"},
		"12." + thirds:          {"1.2" + thirds + "e1"},
		"5e-324":                {"0.50E-323", "0." + strings.Repeat("0", 323) + "5"},
		"9223372036854775807.5": {"92233720368547758075e-1"},
	} {
		for _, text := range spellings {
			score := unrounded(t, text)
			assert.Equal(t, unrounded(t, want), score)
			encoded, err := json.Marshal(score)
			require.NoError(t, err, text)
			assert.Equal(t, want, string(encoded))
		}
	}
}
