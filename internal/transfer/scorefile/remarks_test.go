package scorefile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func warningsOf(t *testing.T, content string, board *ranking.Settings, options Options) string {
	t.Helper()
	reader, _, err := readThrough(strings.NewReader(content), board, options)
	require.NoError(t, err, content)
	return strings.Join(reader.Warnings(), "\n")
}

func TestPlacesAgainstTheBoardsOrder(t *testing.T) {
	higher, lower := &ranking.Settings{Order: ranking.Desc}, &ranking.Settings{Order: ranking.Asc}
	for _, heading := range []string{"place", "Rank", "POS", "Pos.", "Rank#", "#", "Overall Place", "Platz", "Место"} {
		for _, second := range []string{"2", "T2", "T-2", "2.", "2.0", "=2", "2nd", "2-3", "2/250"} {
			for _, rows := range []string{"1,ant,71\n%s,bee,74", "%s,bee,74\n,cat,72\n1,ant,71"} {
				content := heading + ",playerId,score\n" + fmt.Sprintf(rows, second)
				require.Regexp(t, "run against the board's order, DESC.*order ASC.*--column score=", warningsOf(t, content, higher, Options{}), content)
				require.Empty(t, warningsOf(t, content, lower, Options{}))
			}
		}
	}
	const rows = `[{"pos":1,"playerId":"ant","score":74},{"pos":"2","playerId":"bee","score":71}]`
	require.Contains(t, warningsOf(t, rows, lower, Options{}), "run against the board's order, ASC")
	require.Contains(t, warningsOf(t, "X,playerId,score\n1,ant,71\n2,bee,74", higher, choosing("place=X")), "run against")
}

func TestDoubtfulFiles(t *testing.T) {
	const placed, shuffled = "place,playerId,score\n", "1,a,9\n2,b,3\n3,c,8\n4,d,2\n5,e,7\n6,f,1\n7,g,6"
	const twoRaces = "place,playerId,score,race\n1,a,9,x\n2,b,8,x\n1,c,7,y\n2,d,6,y"
	plain, byRace := &ranking.Settings{}, &ranking.Settings{Segments: []ranking.Segment{{Name: "race"}}}
	fewestFirst := &ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "tb", Order: ranking.Asc}}}
	inTenths := &ranking.Settings{Decimals: 1, Rounding: ranking.RoundUp}
	for _, c := range []struct {
		content string
		board   *ranking.Settings
		options Options
		warning string
	}{
		{placed + shuffled, plain, Options{}, "disagree with the order of the scores at 3 of 6 steps"},
		{"#,playerId,score\n" + shuffled, plain, Options{}, ""},
		{placed + "1,a,9\nT2,b,7\nT2,c,7\n4,d,7\n0,e,8", plain, Options{}, ""},
		{placed + "1,a,9\nDQ,b,12", plain, Options{}, `no place: "DQ" on line 3. To leave those out, pass --where 'place!=DQ'`},
		{placed + "1,a,9\nCUT,b,1\nDSQ (R163),c,1", plain, Options{}, "--where 'place!=CUT' --where 'place!=DSQ (R163)'"},
		{placed + "1,a,45:10\n2,b,46:00\n,c,10:00", race, Options{}, "line 4 has a better score than line 2, which is in first place"},
		{placed + "1,a,45:10\n2,b,46:00\n3,c,48:00\n4,d,1:02\n5,e,1:03", race, Options{}, "line 5 has a better score than line 2"},
		{placed + "1,a,45:10\n,b,45:10\n3,c,48:00", race, Options{}, ""},
		{"#,Pos,playerId,score\n7,1,a,41\n3,2,b,50\n1,3,c,55", race, Options{}, ""},
		{placed + "1,a,1\n2,b,2", plain, choosing("place="), ""},
		{"place,playerId,score,tb\n1,a,5,20\n2,b,5,18\n3,c,4,19", fewestFirst, Options{}, "against the order of the board's tiebreakers"},
		{"place,playerId,score,tb\n1,a,5,18\n2,b,5,20\n3,c,4,19", fewestFirst, Options{}, ""},
		{"place,playerId,score,race\n1,a,11,M\n1,b,10,F\n2,c,9,M\n2,d,8,F\n3,e,7,M\n4,f,6,M\n3,g,5,F\n5,h,4,M\n4,i,3,F\n6,j,2,M\n5,k,1,F", byRace, Options{}, ""},
		{"place,playerId,score,race\n1,a,9,x\n1,c,7,x", byRace, Options{}, "several contests"},
		{twoRaces, plain, Options{}, "line 2 and line 4 are both in first place with different scores"},
		{twoRaces, plain, Options{Where: []string{"race=y"}}, ""},
		{twoRaces, byRace, Options{}, ""},
		{twoRaces, &ranking.Settings{Aggregation: ranking.Sum}, Options{}, ""},

		{"ant,12\nbee,9", plain, choosing("playerId=ant", "score=12"), "the header on line 1 looks like a row"},
		{"ant,59:58\nbee,60:00", race, choosing("playerId=1", "score=2"), "pass --no-header --column playerId=1 --column score=2"},
		{"ant,59m 58s\nbee,60:00", race, choosing("playerId=1", "score=2"), "looks like a row"},
		{"ant,E\nbee,+6", plain, Options{Column: choosing("playerId=1", "score=2").Column, Word: map[string]string{"E": "0"}}, "looks like a row"},
		{"Team,2025,2026\nant,1,2", plain, choosing("playerId=Team", "score=2026"), ""},

		{"playerId,score,club,age\nant,1,234", plain, Options{}, "the table has 4 columns, and fewer cells in 1 row: line 2 has 3"},
		{"ant,1,234\nbee,9", plain, headless("playerId=1", "score=2"), "line 2 has 2"},
		{"playerId,score,note,\nant,1,234,y", plain, Options{}, "text past the last heading on 1 row: line 2"},
		{"playerId,score,,\nant,1", plain, Options{}, ""},
		{"playerId,score,club\nWomen\nant,1,", plain, Options{SkipUnscored: true}, ""},

		{"playerId,score\na,18:10:00\nb,19:58:00\nd,25:01:00\nc,1:02:10", race, Options{}, "A spreadsheet turns 59:58 into 59:58:00"},
		{"playerId,score\na,58:10:00\nb,59:58:00\nc,61:02:10", race, Options{}, ""},
		{"playerId,score\nb,+5.2\na,1:30:00", race, Options{}, "a plus sign on 1 row"},
		{"playerId,score\na,45:10\nb,00:00:00", race, Options{}, "the time is zero on 1 row"},
		{"playerId,score\na,+5\nb,0", plain, Options{}, ""},
		{"playerId,score\na,0.041643519\nb,0.043177083\nc,0.052083333", inTenths, Options{}, "every score rounds to 0.1"},
		{"playerId,score\na,0.04\nb,0.05\nc,0.15", inTenths, Options{}, ""},

		{placed + "1,a,6\n2,b,3\n3,c,2\n4,d,1", plain, Options{}, ""},
		{"playerId,score\nAll,14\na,2\nb,5\nc,7", plain, Options{}, `"All" is the sum of all others`},
		{"playerId,score\nAll,15\na,2\nb,5\nc,7", plain, Options{}, ""},
	} {
		if warnings := warningsOf(t, c.content, c.board, c.options); c.warning == "" {
			require.Empty(t, warnings, c.content)
		} else {
			require.Contains(t, warnings, c.warning, c.content)
		}
	}
}

func TestRowsThatAreLeftOutAreCounted(t *testing.T) {
	const content = "playerId,score,Year\na,1,2026\nb,DNF,2026\nc,DNF,2026\n,,2026\nd,1,2025"
	reader, rows, err := readThrough(strings.NewReader(content), &ranking.Settings{}, Options{SkipUnscored: true, Where: []string{"Year=2026"}})
	require.NoError(t, err)
	require.Len(t, rows, 1)
	require.Subset(t, reader.Notes(), []string{"Left out 1 row by --where.", `Skipped 3 rows without a score: "DNF", "".`})
}
