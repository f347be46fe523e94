package scorefile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tiebreak/tiebreak/ranking"
)

// readAll returns the good rows, and every problem.
func readAll(input io.Reader, board *ranking.Settings, options Options) ([]Row, error) {
	_, rows, err := readThrough(input, board, options)
	return rows, err
}

func readThrough(input io.Reader, board *ranking.Settings, options Options) (reader *Reader, rows []Row, problems error) {
	reader, err := NewReader(input, board, options)
	for err == nil {
		var row Row
		if row, err = reader.Read(); err == nil {
			rows = append(rows, row)
		} else if _, ok := errors.AsType[*Problem](err); ok {
			problems, err = errors.Join(problems, err), nil
		}
	}
	if errors.Is(err, io.EOF) {
		return reader, rows, problems
	}
	return reader, rows, errors.Join(problems, err)
}

func describe(rows []Row) (lines []string) {
	for _, row := range rows {
		var at string
		if row.AchievedAt != nil {
			at = row.AchievedAt.UTC().Format(time.RFC3339Nano)
		}
		lines = append(lines, fmt.Sprintf("%s|%s|%s|%s|%s", row.PlayerID, row.Score, row.Tiebreakers, at, row.Metadata))
	}
	return lines
}

const clean = `playerId,score,achievedAt,metadata
007,1234.5,2026-03-14T09:30:00Z,"{""car"":""red""}"
Zoë,-61.125,,
`

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func savedForms() map[string]string {
	const wrapped = "playerId\tscore\tachievedAt\tmetadata\tnote\r\n" +
		"007\t1234.5\t2026-03-14 09:30\t\"{\"\"car\"\":\"\"red\"\"}\"\t\"two\r\nlines\"\r\nZoë\t-61.125\t\t\t\"a\n\nb\""
	const first, second = `{"playerId":"007","score":1234.5,"achievedAt":1773480600,"metadata":{"car":"red"}}`, `{"playerId":"Zoë","score":-61.125}`
	return map[string]string{
		"clean":                 clean,
		"byte-order mark":       "\ufeff" + clean,
		"UTF-16":                utf16(clean),
		"tabs, break in a cell": wrapped,
		"the same in UTF-16":    utf16(wrapped),
		"JSON array":            "[" + first + "," + second + "]",
		"JSON array on lines":   utf16("\n[\r\n  " + strings.ReplaceAll(first, `,"`, ",\r\n\"") + ",\r\n  " + second + "\r\n]\r\n"),
		"title in brackets":     "[2026]\n" + clean,
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                    strings.ReplaceAll(clean, "\n", "\r"),
		"no last newline":       strings.TrimSpace(clean),
		"title":                 "Spring cup, \"final\" round\n,,,\n\n" + clean,
		"empty rows":            strings.ReplaceAll(clean, "\n", "\n\n,,,\n \n"),
		"spaces":                strings.ReplaceAll(clean, ",", ", "),
		"trailing commas":       strings.ReplaceAll(clean, "\n", ",\n"),
		"headings":              strings.Replace(clean, "playerId,score,achievedAt", `"Player ID", SCORE ,achieved_at`, 1),
		"break in heading":      strings.Replace(clean, "metadata", "metadata,\"Notes\n(optional)\"", 1),
		"tabs, break in heading": "playerId\tscore\tachievedAt\tmetadata\t\"Notes\n(optional)\"\n" +
			"007\t1234.5\t2026-03-14 09:30\t{\"car\":\"red\"}\nZoë\t-61.125\n",
		"title with a quote": "The 12\" cup\n" + clean,
		"grouped digits":     strings.Replace(clean, "1234.5", `"1,234.50"`, 1),
		"tabs, bare quote":   "playerId\tscore\tachievedAt\tmetadata\n007\t1234.5\t2026-03-14 09:30\t{\"car\":\"red\"}\nZoë\t-61.125\n",
		"other columns": "Rank,metadata,score,team,achievedAt,playerId\n" +
			`1,"{""car"":""red""}",1234.5,x,1773480600,007` + "\n2,,\u221261.125,y,,Zoë\n",
		"German spreadsheet": "sep=;\r\nPlayer ID;Score;Achieved At;Metadata\r\n" +
			`007;1.234,5;14.03.2026 09:30;"{""car"":""red""}"` + "\r\nZoë;-61,125;;\r\n",
		"JSON Lines": "\ufeff" + `{"player_id":"007","score":1234.5,"achievedAt":"2026-03-14T10:30:00+01:00","metadata":{"car":"red"}}` +
			"\r\n\r\n" + `{"rank":2,"playerId":"Zo\u00eb","score":"-61.125","metadata":null}`,
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []string{`007|1234.5|[]|2026-03-14T09:30:00Z|{"car":"red"}`, "Zoë|-61.125|[]||"}
	for name, content := range savedForms() {
		rows, err := readAll(iotest.OneByteReader(strings.NewReader(content)), &ranking.Settings{Decimals: 3}, Options{})
		require.NoError(t, err, name)
		require.Equal(t, want, describe(rows), name)
	}
}

var badFiles = map[string]string{
	"kim,83\n":                                      `line 1: no column is headed "playerId", only "kim", "83"`,
	"Cup\nplayerId,points\n":                        `line 2: no column is headed "score", only "playerId", "points": choose one, as with --column score=points`,
	"playerId,score,Score\n":                        `line 1: columns 2 and 3 are both headed "score"`,
	"PK\x03\x04\x00\xff":                            "is not UTF-8 text",
	"playerId,score\nZo\xeb,1\n":                    "line 2, column 1 (playerId): is not UTF-8",
	"Cup\n\nplayerId,score\n\nkim,n/a\n":            `line 5, column 2 (score): "n/a" is not a number`,
	"playerId,score,x\na,1,\"\n\"\nkim,,\n":         "line 4, column 2 (score): has no value",
	"playerId,score\na,1\nkim,1,234\n":              "line 3, column 3: the row has more cells than the header",
	"playerId,score\n\"kim,1\nzoe,2\n":              "line 2, column 1: a quote is unclosed",
	"playerId\tscore\n\"kim\t1\nzoe\t2\n":           "line 2: a quote is not closed",
	"playerId,score\n7.65612E+16,1\n":               "line 2, column 1 (playerId): 7.65612E+16 is a long id that a spreadsheet has rounded",
	"playerId,score\na,1\nb,2\nTotal:,3\n":          "line 4, column 1 (playerId): the row is the total",
	"playerId;score\na;5\nb;7\nSumme;12\n":          "line 4, column 1 (playerId): the row is the total",
	"playerId,score\n1E+14,1\n":                     "1E+14 is a long id that a spreadsheet has rounded",
	"playerId\tscore\tx\na\t1\t\"open\n":            "line 2: a quote is not closed",
	"playerId,score,\nkim,1,234\n":                  "line 2, column 3: the row has more cells",
	"Pos  Name    Time\n1    Ant    59:58\n":        "line 1: no comma, semicolon, tab or | separates the cells",
	`{"standings":[{"team":"a","score":1}]}`:        `is a JSON document, but it must be an array of row objects, or have one such object on each line: if its rows are those in "standings"`,
	"{\n\"playerId\": \"a\",\n\"score\": 1\n}":      "is a JSON document",
	`{"ant":12,"bee":9}`:                            "a JSON document must be an array of row objects",
	"[\n[\"ant\",12],\n[\"bee\",9]\n]":              "is a JSON document",
	`[1,2]`:                                         "is a JSON document",
	`"ant"`:                                         "is a JSON document",
	`[{"playerId":"a","score":1},5]`:                "row 2: is not a JSON object",
	`[{"playerId":"a","score":1},{"playerId":"b"}]`: "row 2, field score: has no value",
	`[{"playerId":"a","score":1},`:                  "row 2: the JSON array is not closed",
	`[{"playerId":"a","score":1},]`:                 "row 2 of the JSON array: invalid character",
	`[{"playerId":"a","score":1}] []`:               "goes on after its JSON array",
	"// cup\n{\"playerId\":\"a\"}":                  "line 1 is not JSON",
	`{"playerId":"é","score":NaN}`:                  "line 1, column 25: invalid character 'N'",
	`{"playerId":"y\ud83d","score":1}`:              "line 1, field playerId: has \\ud83d, which is half",
	`{"playerId":"a"}`:                              `line 1: no field is named "score", only "playerId"`,
	`{"playerId":true,"score":1}`:                   "line 1, field playerId: true is not a string or a number",
	`{"playerId":"a","score":1,"Score":2}`:          "line 1, field score: is given twice",
}

func TestBadFilesNameThePlaceAndCause(t *testing.T) {
	for content, message := range badFiles {
		_, err := readAll(strings.NewReader(content), &ranking.Settings{}, Options{})
		require.ErrorContains(t, err, message, content)
	}
}

func TestRowsPastTheLimit(t *testing.T) {
	for content, message := range map[string]string{
		"playerId,score\n" + strings.Repeat("x", 2<<20):            "line 2 is longer than the limit of 1 MiB",
		"playerId,score\n\"" + strings.Repeat("kim,83\n", 200_000): "line 2: the row runs past the limit of 1 MiB",
		`[{"playerId":"` + strings.Repeat("x", 3<<20):              "row 1 is longer than the limit of 1 MiB",
		`{"a":[` + strings.Repeat("1,", 1<<20):                     "is a JSON document",
	} {
		_, err := readAll(strings.NewReader(content), &ranking.Settings{}, Options{})
		require.ErrorContains(t, err, message)
	}
}

func TestAnArrayMayBeOneLineOfAnyLength(t *testing.T) {
	row := `{"playerId":"a","score":1,"note":"` + strings.Repeat("x", 400<<10) + `"}`
	rows, err := readAll(strings.NewReader("["+strings.Repeat(row+",", 3)+row+"]"), &ranking.Settings{}, Options{})
	require.NoError(t, err)
	require.Len(t, rows, 4)
}

func TestAPlayerMayBeCalledTotal(t *testing.T) {
	rows, err := readAll(strings.NewReader("playerId,score\na,1\nb,2\nTotal,4\n"), &ranking.Settings{}, Options{})
	require.NoError(t, err)
	require.Len(t, rows, 3)
}

func TestAChosenFieldMustBeOnSomeLine(t *testing.T) {
	const first = `{"playerId":"a","score":5}` + "\n"
	options := Options{Column: map[string]string{"achievedAt": "when"}}
	_, err := readAll(strings.NewReader(first), &ranking.Settings{}, options)
	require.ErrorContains(t, err, `no line has the field "when"`)
	_, err = readAll(strings.NewReader(first+`{"playerId":"b","score":5,"When":"2026-03-14"}`), &ranking.Settings{}, options)
	require.NoError(t, err)
}

func TestColumns(t *testing.T) {
	board := &ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "kills"}}}
	const content = "Name,Points,score,Kills,achievedAt\nkim,83,1,\"1,200\",2026-03-14\n"
	options := Options{Column: map[string]string{"playerId": "name", "score": "Points"}}

	reader, err := NewReader(strings.NewReader(content), board, options)
	require.NoError(t, err)
	row, err := reader.Read()
	require.NoError(t, err)
	require.Equal(t, []string{"kim|83|[1200]|2026-03-14T00:00:00Z|"}, describe([]Row{row}))
	require.Equal(t, []string{
		`Ignored the columns "score".`,
		"Read times without an offset as UTC; --time-zone names another zone.",
	}, reader.Notes())

	options.Column["metadata"] = "Extra"
	_, err = NewReader(strings.NewReader(content), board, options)
	require.ErrorContains(t, err, `no column is headed "Extra"`)

	options.Column["team"] = "Name"
	_, err = NewReader(strings.NewReader(content), board, options)
	require.ErrorContains(t, err, `--column: "team" is not one of`)

	_, err = NewReader(strings.NewReader("playerId,score\n"), board, Options{})
	require.ErrorContains(t, err, `no column is headed "kills"`)
}

// Whatever is read must survive being written and read again, in both formats.
func FuzzReader(f *testing.F) {
	for _, content := range savedForms() {
		f.Add(content)
	}
	for content := range badFiles {
		f.Add(content)
	}
	board := &ranking.Settings{Decimals: 3}
	f.Fuzz(func(t *testing.T, content string) {
		rows, _ := readAll(strings.NewReader(content), board, Options{})
		var valid []Row
		for _, row := range rows {
			at := time.Unix(1_700_000_000, 0)
			if row.AchievedAt != nil && row.AchievedAt.Year() >= 2000 && row.AchievedAt.Year() < 9999 {
				at = row.AchievedAt.Truncate(time.Microsecond)
			}
			metadata, err := ranking.CompactMetadata(row.Metadata)
			row.AchievedAt, row.Metadata = &at, metadata
			if errors.Join(err, ranking.ValidatePlayerID("", row.PlayerID), board.CheckBounds(row.Score)) == nil {
				valid = append(valid, row)
			}
		}
		requireRoundTrip(t, board, valid)
	})
}
