package scorefile

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		delimiter string
		decimals  int
		mark      string
		cells     []string
		want      string // the scores, or part of the error
	}{
		{",", 0, "", []string{"1,234", "1,234,567", "12,34,567", "1 234", "1'234", "+5", "1e3", "83.0"}, "1234 1234567 1234567 1234 1234 5 1000 83"},
		{",", 0, "", []string{"9007199254740993", "-9223372036854775808"}, "9007199254740993 -9223372036854775808"},
		{",", 3, "", []string{"0,123", "1234,567", "1.234.567", "1\u202f234,5"}, "0.123 1234.567 1234567 1234.5"},
		{",", 3, "", []string{"1.234", "61.500", "1.250e3"}, "1.234 61.5 1250"},
		{",", 3, "", []string{"1.234", "12,5"}, "1.234 is ambiguous"},
		{",", 2, "", []string{"25.000", "950"}, "25.000 is ambiguous"},
		{",", 2, "", []string{"25.000", "9.5"}, "25 9.5"},
		{"\t", 2, "", []string{"1.250", "12,5", "1.500,25"}, "1.250 is ambiguous"},
		{",", 0, "", []string{"1.000", "25.000", "950"}, "1.000 is ambiguous"},
		{",", 0, "", []string{"1.250", "950", "1.500.000"}, "1250 950 1500000"},
		{"\t", 0, "", []string{"61,000", "7,00"}, "61,000 is ambiguous"},
		{";", 0, "", []string{"61,000", "1,000,000"}, "61000 1000000"},
		{",", 0, "", []string{"1.23457E+11"}, "1.23457E+11 is a long number that a spreadsheet has rounded"},
		{";", 0, "", []string{"-1,23457E+11"}, "a spreadsheet has rounded"},
		{",", 0, "", []string{"1.2345E+04", "1.5e12"}, "12345 1500000000000"},
		{",", 3, "", []string{"1,234"}, "line 2, column 2 (score): 1,234 is ambiguous: pass --decimal-mark point to read it as 1234, or --decimal-mark comma for 1.234"},
		{",", 2, "", []string{"7,25", "1,234"}, "1,234 is ambiguous"},
		{",", 3, "", []string{"7.25", "1,234"}, "1,234 is ambiguous"},
		{",", 3, "point", []string{"1,234"}, "1234"},
		{",", 3, "comma", []string{"1,234", "1.234"}, "1.234 1234"},
		{",", 3, "comma", []string{"1.5"}, `"1.5" is not a number with a decimal comma`},
		{";", 3, "", []string{"61,500", "7,25"}, "61.5 7.25"},
		{";", 3, "", []string{"61.500", "7.25"}, "61.5 7.25"},
		{";", 3, "", []string{"61,500", "62,125"}, "line 2, column 2 (score): 61,500 is ambiguous"},
		{";", 3, "", []string{"61,500", "7,25", "7.25"}, "61,500 is ambiguous"},
		{";", 3, "", []string{"12.000", "7,25"}, "12.000 is ambiguous"},
		{";", 0, "", []string{"12.000"}, "12.000 is ambiguous"},
		{",", 2, "", []string{"4½", "½", "4 ½", "-1¾", "+3", "\u22122", "\u20132"}, "4.5 0.5 4.5 -1.75 3 -2 -2"},
		{",", 0, "", []string{"59:58"}, `"59:58" is not a number: if the scores are times, give the board the format DURATION`},
		{",", 0, "", []string{"100m"}, `"100m" is not a number`},
		{",", 0, "", []string{"1,23,4"}, "is not a number"},
		{",", 0, "", []string{"-"}, "is not a number"},
		{",", 0, "", []string{"9223372036854775808"}, "does not fit in 64 bits"},
	} {
		content := "playerId" + c.delimiter + "score\n"
		for _, cell := range c.cells {
			content += "kim" + c.delimiter + `"` + cell + "\"\n"
		}
		rows, err := readAll(strings.NewReader(content), &ranking.Settings{Decimals: c.decimals}, Options{DecimalMark: c.mark})
		if strings.Trim(c.want, "0123456789.- ") != "" {
			require.ErrorContains(t, err, c.want, content)
			continue
		}
		require.NoError(t, err, content)
		var scores []string
		for _, row := range rows {
			scores = append(scores, row.Score.String())
		}
		require.Equal(t, c.want, strings.Join(scores, " "), content)
	}
}

func readTime(text string, options Options) (string, error) {
	rows, err := readAll(strings.NewReader("playerId\tscore\tachievedAt\nkim\t1\t"+text), &ranking.Settings{}, options)
	if err != nil {
		return "", err
	}
	return rows[0].AchievedAt.UTC().Format(time.RFC3339Nano), nil
}

func TestTimesWithOneMeaning(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-14T21:30:00Z": {
			"2026-03-14T22:30:00+01:00", "2026-03-14 21:30", "2026-03-14 23:30:00+02", "2026-03-14 21:30:00 +0000 UTC",
			"2026/3/14 21:30:00", "3/14/2026 9:30 PM", "14/03/2026 21:30", "14.03.2026, 21:30", "March 14, 2026 at 9:30\u202fpm",
			"Sat, 14 Mar 2026 21:30:00 GMT", "Sat Mar 14 2026 16:30:00 GMT-0500 (Central Daylight Time)", "1773523800", "1773523800000",
			"2026/03/14 10:30:00 PM GMT+1", "2026-03-15 03:00 UTC+5:30", "2026-03-14 21:30 UTC",
		},
		"2026-03-14T21:30:00.25Z": {"2026-03-14 21:30:00.250", "1773523800.25", "1773523800250", "1773523800250000"},
		"2026-04-03T00:00:00Z":    {"2026-04-03", "20260403", "3.4.2026", "3 April 2026", "03-Apr-26", "Apr 3, 2026"},
		"2026-09-14T00:00:00Z":    {"14 Sept 2026", "September 14, 2026"},
		"2026-04-04T00:00:00Z":    {"04/04/2026"},
	} {
		for _, text := range spellings {
			got, err := readTime(text, Options{})
			require.NoError(t, err)
			require.Equal(t, want, got, text)
		}
	}
}

func TestTimesThatNeedAnOption(t *testing.T) {
	for text, message := range map[string]string{
		"03/04/2026":             `line 2, column 3 (achievedAt): "03/04/2026" is ambiguous: pass --date-order dmy`,
		"14/03/26":               "two-digit year",
		"46095":                  "spreadsheet's day number",
		"2026-02-30":             "is not a date",
		"2026-03-14 25:00":       "is not a date",
		"2026-03-14 09:30 (PST)": "is not a date",
		"2026-03-14 09:30 CST":   "is not a date",
	} {
		_, err := readTime(text, Options{})
		require.ErrorContains(t, err, message)
	}
	for want, options := range map[string]Options{
		"2026-04-03T00:00:00Z": {DateOrder: "dmy"},
		"2026-03-04T00:00:00Z": {DateOrder: "mdy"},
		"2026-04-02T22:00:00Z": {DateOrder: "dmy", TimeZone: "Europe/Paris"},
	} {
		got, err := readTime("03/04/2026", options)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
	_, err := readTime("2026-03-14", Options{TimeZone: "Paris"})
	require.ErrorContains(t, err, "is not an IANA name")
}
