package scorefile

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func write(t *testing.T, format string, board *ranking.Settings, rows []Row) string {
	var file strings.Builder
	writer := NewWriter(&file, Style{Format: format}, board)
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

func TestTextStaysText(t *testing.T) {
	board := &ranking.Settings{Tiebreakers: []ranking.Tiebreaker{{Name: "=1+1"}, {Name: "Score"}, {Name: "rank"}, {Name: `a;b;"c"`}}}
	var rows []Row
	for _, id := range []string{
		"=SUM(A1:A9)", "+1", "-1", "@kim", "＝1", " =1", "kim ", " ", "'=1", "''=1", "'t Hooft", "'", `a,"b"`, "007", "1.5E+10", "{}",
	} {
		columns := []ranking.Score{ranking.Whole(1), ranking.Whole(2), ranking.Whole(3), ranking.Whole(4)}
		rows = append(rows, Row{PlayerID: id, Tiebreakers: columns, AchievedAt: &moment})
	}
	requireRoundTrip(t, board, rows)

	records, err := csv.NewReader(strings.NewReader(write(t, "csv", board, rows))).ReadAll()
	require.NoError(t, err)
	for _, record := range records {
		for _, cell := range record {
			require.NotRegexp(t, `^\s*[-=+@＝]`, cell)
		}
	}
}

func TestAnEmptyBoardReadsBack(t *testing.T) {
	requireRoundTrip(t, &ranking.Settings{}, nil)
}
