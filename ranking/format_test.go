package ranking_test

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestADurationIsShownAsAClockTime(t *testing.T) {
	for _, c := range []struct {
		score    string
		decimals int
		want     string
	}{
		{"0", 0, "0:00"},
		{"7.25", 2, "0:07.25"},
		{"60", 1, "1:00.0"},
		{"3598", 2, "59:58.00"},
		{"3599.999999999", 9, "59:59.999999999"},
		{"3600", 0, "1:00:00"},
		{"93730.5", 2, "26:02:10.50"},
		{"-0.5", 3, "-0:00.500"},
		{"-3661", 0, "-1:01:01"},
		{"-9223372036854775808", 0, "-2562047788015215:30:08"},
		{"-9223372036.854775808", 9, "-2562047:47:16.854775808"},
		{"5e-324", 2, "5e-324"},
	} {
		board := ranking.Settings{Format: ranking.Duration, Decimals: c.decimals}
		assert.Equal(t, c.want, board.Display(unrounded(t, c.score)))
	}
}

func TestAClockTimeAddsUpToItsScore(t *testing.T) {
	clock := regexp.MustCompile(`^(-?)([1-9]\d*:[0-5]\d|[1-5]?\d):([0-5]\d)(\.\d+)?$`)
	random := rand.New(rand.NewPCG(1, 2))
	for decimals := range ranking.MaxDecimals + 1 {
		all := []int64{0, -1, math.MinInt64, math.MaxInt64}
		for range 100 {
			all = append(all, int64(random.Uint64())>>random.IntN(64))
		}
		for _, units := range all {
			score, board := ranking.ScoreFromUnits(units, decimals), ranking.Settings{Decimals: decimals}
			require.Equal(t, score.Text(decimals), board.Display(score))

			board.Format = ranking.Duration
			parts := clock.FindStringSubmatch(board.Display(score))
			require.NotNil(t, parts, board.Display(score))
			seconds := new(big.Int)
			for part := range strings.SplitSeq(parts[2]+":"+parts[3], ":") {
				n, _ := new(big.Int).SetString(part, 10)
				seconds.Add(seconds.Mul(seconds, big.NewInt(60)), n)
			}
			require.Equal(t, score.Text(decimals), parts[1]+seconds.String()+parts[4])
		}
	}
}

func TestSettingsTakeTheNamesThatTheAPIGivesTheDefaults(t *testing.T) {
	var board ranking.Settings
	require.NoError(t, json.Unmarshal([]byte(`{"format": "NUMBER", "rounding": "NONE"}`), &board))
	assert.Zero(t, board)
}
