package scorefile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var race = &ranking.Settings{Order: ranking.Asc, Format: ranking.Duration, Decimals: 3}

// readScores takes the cells of a score column, and returns their values with spaces between them.
func readScores(board *ranking.Settings, options Options, cells ...string) (string, error) {
	content := "playerId,score\n"
	for _, cell := range cells {
		content += `kim,"` + strings.ReplaceAll(cell, `"`, `""`) + "\"\n"
	}
	rows, err := readAll(strings.NewReader(content), board, options)
	var scores []string
	for _, row := range rows {
		scores = append(scores, row.Score.String())
	}
	return strings.Join(scores, " "), err
}

func TestClockTimes(t *testing.T) {
	for want, spellings := range map[string][]string{
		"3598":     {"59:58", "3598", "0:59:58", "00:59:58.000", "59m 58s", "59'58", `59'58"`, "59′58″", "PT59M58S", "3598s", "５９：５８"},
		"3730.5":   {"1:02:10.5", "1:02:10,5", "62:10.5", "1h02m10.5s", "1h 02m 10s 500ms", `1h02'10"5`, "PT1H2M10.5S"},
		"4500":     {"75:00", "1:15:00", "1h 15m", "PT75M"},
		"96944":    {"26:55:44", "26h 55' 44''", "1 day, 2:55:44", "1d 02:55:44", "P1DT2H55M44S"},
		"-7.25":    {"-0:07.25", "\u22120:07.25", "-7.25"},
		"12":       {"+0:12"},
		"83.45678": {"1:23.45678"},
	} {
		for _, text := range spellings {
			got, err := readScores(race, Options{}, text)
			require.NoError(t, err)
			require.Equal(t, want, got, text)
		}
	}
}

func TestCellsThatAreNoClockTime(t *testing.T) {
	for text, message := range map[string]string{
		"1:75":           `line 3, column 2 (score): "1:75" is not a time: its seconds must be from 00 to 59`,
		"1:60:00":        "its minutes must be from 00 to 59",
		"1:005":          "its seconds must be",
		"1d 24:00:00":    "its hours must be from 00 to 23",
		"1:02:10:50":     "is not a time like 59:58",
		"12:59:58 AM":    "is not a time like 59:58",
		"--1:00":         "is not a number",
		"2h05":           "is not a number",
		"1.02.10":        "pass --decimal-mark point to read it as 1:02.10, or --decimal-mark comma for 1:02:10",
		"4.30.7":         "is ambiguous: pass --decimal-mark point to read it as 4:30.7",
		"1.02.10,5":      "--decimal-mark comma for 1:02:10,5",
		"+0.745":         "looks like a gap",
		"+ 00h 03' 48''": "looks like a gap",
	} {
		_, err := readScores(race, Options{}, "59:58", text)
		require.ErrorContains(t, err, message, text)
	}
}

func TestTheDecimalMarkSettlesTimesWithDots(t *testing.T) {
	for mark, want := range map[string]string{"point": "62.1 59.58", "comma": "3730 3598"} {
		got, err := readScores(race, Options{DecimalMark: mark}, "1.02.10", "59.58")
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestATiebreakerTakesClockTimesOnAnyBoard(t *testing.T) {
	board := &ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "time", Decimals: 3}}}
	rows, err := readAll(strings.NewReader("playerId,score,time\nant,56,1:32:03.897\nbee,55,1.234"), board, Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"ant|56|[5523.897]||", "bee|55|[1.234]||"}, describe(rows))
}

func TestABoardThatRoundsExpectsMoreDecimals(t *testing.T) {
	const third = "0.3333333333333333333333333333"
	got, err := readScores(&ranking.Settings{Decimals: 2, Rounding: ranking.RoundUp}, Options{}, "9.581", "9.580")
	require.NoError(t, err)
	require.Equal(t, "9.581 9.58", got)

	whole := &ranking.Settings{Rounding: ranking.RoundNearest}
	got, err = readScores(whole, Options{}, "9.581", third, "1,234")
	require.NoError(t, err)
	require.Equal(t, "9.581 "+third+" 1234", got)
	_, err = readScores(whole, Options{}, "25.000", "950")
	require.ErrorContains(t, err, "25.000 is ambiguous")
}

func TestCellsWithoutADigit(t *testing.T) {
	golf := &ranking.Settings{}
	for _, text := range []string{"E", "DNF", "WD", "-", ""} {
		_, err := readScores(golf, Options{}, "-2", text)
		require.Regexp(t, `line 3, column 2 \(score\): .*--word[ =]'?`+text+`=NUMBER.*--skip-unscored`, err)
	}
	got, err := readScores(golf, Options{Word: map[string]string{"E": "0"}, SkipUnscored: true}, "-2", "e", "DNF", "", "½", "+3")
	require.NoError(t, err)
	require.Equal(t, "-2 0 0.5 3", got)

	got, err = readScores(race, Options{Word: map[string]string{"+1 lap": "2:00:00", "": "9999"}}, "59:58", "+1 Lap", "")
	require.NoError(t, err)
	require.Equal(t, "3598 7200 9999", got)

	got, err = readScores(golf, Options{Word: map[string]string{"": "0"}, SkipUnscored: true}, "-2", "")
	require.NoError(t, err)
	require.Equal(t, "-2", got)

	for cell, message := range map[string]string{"12 pts": "is not a number", "\xbd": "is not UTF-8"} {
		_, err = readScores(golf, Options{SkipUnscored: true}, cell)
		require.ErrorContains(t, err, message)
	}
	_, err = readScores(golf, Options{Word: map[string]string{"E": "even"}})
	require.ErrorContains(t, err, `--word: "even" is not a number`)
}
