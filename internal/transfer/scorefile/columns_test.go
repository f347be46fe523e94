package scorefile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// choosing takes the values of --column.
func choosing(pairs ...string) Options {
	options := Options{Column: map[string]string{}}
	for _, pair := range pairs {
		name, heading, _ := strings.Cut(pair, "=")
		options.Column[name] = heading
	}
	return options
}

func headless(pairs ...string) Options {
	options := choosing(pairs...)
	options.NoHeader = true
	return options
}

func describePlayers(rows []Row) (lines []string) {
	for _, row := range rows {
		line := fmt.Sprintf("%s|%s|%s", row.PlayerID, row.Score, row.Name)
		for _, segment := range row.Segments {
			if line += "|" + segment.Name; segment.Value != nil {
				line += "=" + *segment.Value
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func TestWaysToChooseColumns(t *testing.T) {
	byNumber := choosing("playerId=1", "score=2")
	for content, options := range map[string]Options{
		"ant,12\nbee,9":                                   headless("playerId=1", "score=2"),
		";;\n1;ant;12,0\n2;bee;9,0":                       headless("playerId=2", "score=3"),
		"12\t1,2\tant\n9\t3,4\tbee":                       headless("playerId=3", "score=1"),
		"ant|12\nbee|9":                                   headless("playerId=1", "score=2"),
		"Spring cup,,\nWho,What,Else\nant,12\nbee,9":      byNumber,
		"Name;Zeit, netto\nant;12\nbee;9":                 byNumber,
		"Harbour 10k, 14 March\nName;Time\nant;12\nbee;9": byNumber,
		"Name,R,R,R\nName,1,2,3\nant,1,2,12\nbee,1,2,9":   choosing("playerId=Name", "score=3"),
		"Who,What,x,y\nant,12,1,2\nbee,9,1,2":             byNumber,
		"[] cup\nplayerId,score\nant,12\nbee,9":           {},
		",score\nant,12\nbee,9":                           choosing("playerId=1"),
		"playerId,x,\nant,1,12\nbee,2,9":                  choosing("score=3"),
		"playerId,3,2\nant,1,12\nbee,2,9":                 choosing("score=2"),
		"playerId,score,x,\nant,12,a,b\nbee,9,a,b":        {},
		"playerId,Pts,Pts\nant,1,12\nbee,2,9":             choosing("score=3"),
		"playerId,+1 Pt\nant,12\nbee,9":                   choosing("score=+1 Pt"),

		"playerId,score,Year,Pos\nant,12,2026,1\ncat,11,2026,dq\n,x,2025,1\nbee,9,2024,2":                             {Where: []string{"year=2026", "Pos!=DQ", "year=2024"}},
		`[{"playerId":"ant","score":12,"ok":true},{"playerId":"x","score":1},{"playerId":"bee","score":9,"ok":true}]`: {Where: []string{"ok=true"}},
	} {
		rows, err := readAll(strings.NewReader(content), &ranking.Settings{}, options)
		require.NoError(t, err, content)
		require.Equal(t, []string{"ant|12|", "bee|9|"}, describePlayers(rows), content)
	}
}

func TestChoicesThatDoNotFit(t *testing.T) {
	for _, c := range []struct {
		content string
		options Options
		message string
	}{
		{"ant,12", headless("playerId=1"), "--no-header needs the columns by number"},
		{"ant,12", headless("playerId=1", "score=3"), `the row has no cells numbered "1" and "3"`},
		{"ant,12", headless("playerId=1", "score=2", "name=Name"), `no cell is numbered "Name"`},
		{"ant|1,5", headless("playerId=1", "score=2"), "either commas or bars"},
		{"ant,12\nbee,1,234", headless("playerId=1", "score=2"), "line 2, column 3: the row has more cells than the first"},
		{"\nant,x", headless("playerId=1", "score=2"), `line 2, column 2: "x" is not a number`},
		{"playerId,Pts,Pts", choosing("score=Pts"), "columns 2 and 3 are both headed"},
		{"playerId,a,b", choosing("score=a+b"), `no column is headed "a+b"`},
		{"playerId,score", Options{Where: []string{"Year=1"}}, `no column is headed "Year", only "playerId", "score": correct --where`},
		{"playerId,score", Options{Where: []string{"Year"}}, "is not HEADING=TEXT"},
		{"playerId,score,Runner", Options{Names: true}, "as with --column name=Runner"},
		{`{"playerId":"a","pts":1}`, Options{SkipUnscored: true}, `no line has the field "score", only "playerId", "pts": choose one, as with --column score=pts`},
	} {
		_, err := readAll(strings.NewReader(c.content), &ranking.Settings{}, c.options)
		require.ErrorContains(t, err, c.message, c.content)
	}
}

func TestAMissingColumnIsSuggested(t *testing.T) {
	for content, message := range map[string]string{
		"Harbour 10k, results\n,,,\nPos,Bib,Runner,Chip Time\n1,7,Ant,59:58": `line 3: no column is headed "playerId", only "Pos", "Bib", "Runner", "Chip Time": ` +
			`choose one, as with --column playerId=Bib --column 'score=Chip Time'`,
		"Nr;Jméno;Cíl;Věk\n1;a;49:05;31\n2;b;50:24;22\n3;c;51:00;40": "--column playerId=Jméno --column score=Cíl",
		"Rk.,Name,Rtg,Pts.\n1,a,2500,4\n2,b,2400,3\n3,c,2000,1":      "--column playerId=Name --column score=Pts.",
		",rate\nant,7.5":              "--column playerId=1 --column score=rate",
		"playerId,$(it's)\nant,1":     `--column 'score=$(it'\''s)'`,
		"ant,12\nbee,9":               "add a header, or pass --no-header --column playerId=1 --column score=2",
		`[{"team":"ant","score":12}]`: `row 1: no field is named "playerId", only "score", "team": choose one, as with --column playerId=team`,
	} {
		_, err := readAll(strings.NewReader(content), &ranking.Settings{}, Options{})
		require.ErrorContains(t, err, message)
	}
}

func TestNamesAndSegments(t *testing.T) {
	board := &ranking.Settings{Segments: []ranking.Segment{{Name: "country"}, {Name: "age_group"}}}
	const content = "playerId,score,name,First,Last,Nation,Age Group\nant,1,\"Ann\n Ant\",Ann,Ant,NZ,F40\nbee,2,,,Bee,\u00a0,"
	for want, options := range map[string]Options{
		"ant|1||age_group=F40 bee|2||age_group":                              {},
		"ant|1|Ann Ant|age_group=F40 bee|2||age_group":                       {Names: true},
		"ant|1|Ann Ant|country=NZ|age_group=F40 bee|2|Bee|country|age_group": choosing("name=First+Last", "segment.country=Nation"),
		"Ant NZ|1|Ant|country=NZ|age_group=F40 Bee|2|Bee|country|age_group":  choosing("playerId=Last+6", "name=Last", "country=nation"),
	} {
		rows, err := readAll(strings.NewReader(content), board, options)
		require.NoError(t, err)
		require.Equal(t, want, strings.Join(describePlayers(rows), " "))
	}

	rows, err := readAll(strings.NewReader(`[{"playerId":"a","score":1,"country":null},{"playerId":"b","score":1,"age_group":40}]`), board, Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"a|1||country", "b|1||age_group=40"}, describePlayers(rows))
}

func TestColumnsThatAreOnlyLookedAtRefuseNothing(t *testing.T) {
	for _, content := range []string{
		"rank,Rank,name,Name,playerId,score\n\xff,x,\xff,\x00,ant,12",
		`{"rank":{"a":"\ud83d"},"name":[],"playerId":"ant","score":12}`,
	} {
		rows, err := readAll(strings.NewReader(content), &ranking.Settings{}, Options{})
		require.NoError(t, err, content)
		require.Equal(t, []string{"ant|12|"}, describePlayers(rows))
	}
}
