package scorefile

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func write(t *testing.T, format string, board *ranking.Settings, rows []Row) string {
	return writeIn(t, Style{Format: format}, board, rows)
}

func writeIn(t *testing.T, style Style, board *ranking.Settings, rows []Row) string {
	var file strings.Builder
	writer := NewWriter(&file, style, board)
	for i, row := range rows {
		writer.Write(i+1, row)
	}
	require.NoError(t, writer.Flush())
	return file.String()
}

func requireRoundTrip(t *testing.T, board *ranking.Settings, rows []Row) {
	for _, format := range []string{"csv", "jsonl"} {
		file := write(t, format, board, rows)
		read, err := readAll(strings.NewReader(file), board, Options{})
		require.NoError(t, err, file)
		require.Equal(t, describe(rows), describe(read), file)
	}
}

var moment = time.Date(2026, 3, 14, 9, 30, 0, 120_000, time.UTC)

func TestWrittenForms(t *testing.T) {
	board := &ranking.Settings{Decimals: 2, Tiebreakers: []ranking.Tiebreaker{{Name: "kills"}}}
	rows := []Row{{PlayerID: "007", Score: ranking.Whole(-5), Tiebreakers: []ranking.Score{ranking.Whole(2)}, AchievedAt: &moment, Metadata: []byte(`{"a":"<b>"}`)}}
	require.Equal(t, `rank,playerId,score,kills,achievedAt,metadata
1,007,-5.00,2,2026-03-14T09:30:00.000120Z,"{""a"":""<b>""}"
`, write(t, "csv", board, rows))
	require.Equal(t, `{"rank":1,"playerId":"007","score":-5.00,"kills":2,"achievedAt":"2026-03-14T09:30:00.000120Z","metadata":{"a":"<b>"}}
`, write(t, "jsonl", board, rows))
}

func TestTheWrittenFormOfARace(t *testing.T) {
	board := &ranking.Settings{
		Format: ranking.Duration, Decimals: 1, Tiebreakers: []ranking.Tiebreaker{{Name: "gun", Decimals: 2}},
		Segments: []ranking.Segment{{Name: "club"}, {Name: "rank"}},
	}
	rows := []Row{{
		PlayerID: "7", Name: "Zoë", Score: ranking.ScoreFromUnits(37305, 1), Tiebreakers: []ranking.Score{ranking.Whole(3731)}, AchievedAt: &moment,
		Segments: []ranking.SegmentValue{{Name: "club", Value: new("Owls")}, {Name: "rank"}},
	}}
	require.Equal(t, "\ufeff"+`rank,playerId,name,score,gun,achievedAt,metadata,club,segment.rank,display
1,7,Zoë,3730.5,3731.00,2026-03-14T09:30:00.000120Z,,Owls,,1:02:10.5
`, writeIn(t, Style{Format: "csv", Names: true, Excel: true}, board, rows))
}

func TestTextStaysText(t *testing.T) {
	board := &ranking.Settings{Format: ranking.Duration}
	for _, name := range []string{"=1+1", "Score", "rank", `a;=b;"c"`, "name", "place"} {
		board.Tiebreakers = append(board.Tiebreakers, ranking.Tiebreaker{Name: name})
	}
	for _, name := range []string{"-club", "Club", "name", "score", "display", "_"} {
		board.Segments = append(board.Segments, ranking.Segment{Name: name})
	}
	var rows []Row
	for _, text := range []string{
		"=SUM(A1:A9)", "+1", "-1", "@kim", "＝1", " =1", "kim ", " ", "'=1", "''=1", "'t Hooft", "'", `a,"b"`, "007", "1.5E+10", "1E+14", "{}",
		"a;=1+1", "a;'=1", `a;"=1`, "a; @b;-c", ";=", "a;b", "'a;=1", "'a;'=1", "a;'b", `\u003b;=`,
	} {
		metadata, _ := json.Marshal(map[string]string{text: text})
		row := Row{PlayerID: text, Name: text, AchievedAt: &moment, Metadata: metadata}
		for i, segment := range board.Segments {
			row.Tiebreakers = append(row.Tiebreakers, ranking.Whole(int64(i)))
			row.Segments = append(row.Segments, ranking.SegmentValue{Name: segment.Name, Value: new(fmt.Sprint(text, i))})
		}
		rows = append(rows, row)
	}
	for _, format := range []string{"csv", "jsonl"} {
		reader, read, err := readThrough(strings.NewReader(writeIn(t, Style{Format: format, Names: true}, board, rows)), board, Options{Names: true})
		require.NoError(t, err)
		require.Equal(t, describe(rows), describe(read))
		require.Equal(t, describePlayers(rows), describePlayers(read))
		require.Empty(t, append(reader.Notes(), reader.Warnings()...))
	}

	const formula = `^[\s"]*[-=+@＝]`
	file := writeIn(t, Style{Format: "csv", Names: true}, board, rows)
	records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	require.NoError(t, err)
	for _, cell := range append(slices.Concat(records...), strings.Split(file, ";")...) {
		require.NotRegexp(t, formula, cell)
	}
}

func TestTextThatOnlyLooksGuardedStays(t *testing.T) {
	rows, err := readAll(strings.NewReader("playerId,score\na;'=1,1\n'a;=1,1\n'a;'=1,1"), &ranking.Settings{}, Options{})
	require.NoError(t, err)
	require.Equal(t, []string{"a;'=1|1|", "'a;=1|1|", "a;=1|1|"}, describePlayers(rows))
}

func TestAnEmptyBoardReadsBack(t *testing.T) {
	requireRoundTrip(t, &ranking.Settings{}, nil)
}
