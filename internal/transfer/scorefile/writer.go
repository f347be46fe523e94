package scorefile

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// Every time has the same width, so that a column of them sorts as text.
const timeLayout = "2006-01-02T15:04:05.000000Z"

// Style says how a file is written.
type Style struct {
	Format string `default:"csv" enum:"csv,jsonl" help:"One of ${enum}."`
	Names  bool   `help:"Add a column with each player's name."`
	Excel  bool   `help:"Start CSV with a byte-order mark, which Excel needs to read it as UTF-8."`
}

// Writer writes ranked rows, each with a time and all the board's segments, that [Reader] reads back unchanged.
type Writer struct {
	output   *bufio.Writer
	csv      *csv.Writer // nil for JSON Lines
	columns  []written
	headings []string
	values   []string
}

// written is a column. A value that is empty is left out of a JSON object.
type written struct {
	heading string
	value   func(rank int, row *Row) string
}

// NewWriter starts a file.
func NewWriter(output io.Writer, style Style, board *ranking.Settings) *Writer {
	w := &Writer{output: bufio.NewWriter(output)}
	if style.Format == "csv" {
		w.csv = csv.NewWriter(w.output)
	}
	w.columns = w.columnsOf(board, style.Names)
	for _, column := range w.columns {
		w.headings = append(w.headings, w.text(column.heading))
	}
	if style.Excel {
		_, _ = w.output.WriteRune('\ufeff')
	}
	if w.csv != nil {
		_ = w.csv.Write(w.headings)
	}
	return w
}

func (w *Writer) columnsOf(board *ranking.Settings, hasNames bool) []written {
	names := columnsOf(board)
	all := []written{{rankName, func(rank int, _ *Row) string { return strconv.Itoa(rank) }}}
	add := func(heading string, value func(*Row) string) {
		all = append(all, written{heading, func(_ int, row *Row) string { return value(row) }})
	}
	add(names[PlayerID].name, func(row *Row) string { return w.text(row.PlayerID) })
	if hasNames {
		add(names[Name].name, func(row *Row) string { return w.text(row.Name) })
	}
	add(names[Score].name, func(row *Row) string { return row.Score.Text(board.Decimals) })
	for i, tiebreaker := range board.Tiebreakers {
		add(names[FirstTiebreaker+Field(i)].name, func(row *Row) string { return row.Tiebreakers[i].Text(tiebreaker.Decimals) })
	}
	add(names[AchievedAt].name, func(row *Row) string { return w.text(row.AchievedAt.In(time.UTC).Format(timeLayout)) })
	add(names[Metadata].name, w.metadata)
	for i := range board.Segments {
		add(names[SegmentField(board, i)].name, func(row *Row) string {
			if value := row.Segments[i].Value; value != nil {
				return w.text(*value)
			}
			return w.text("")
		})
	}
	// The score stays a number, as a spreadsheet that saves a clock time again may change it.
	if board.Format == ranking.Duration && !names.has(displayName) {
		add(displayName, func(row *Row) string { return w.text(board.Display(row.Score)) })
	}
	return all
}

func (w *Writer) text(text string) string {
	switch {
	case w.csv != nil:
		return guard(text)
	case text == "":
		return "null"
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

func (w *Writer) metadata(row *Row) string {
	switch text := string(row.Metadata); {
	case text == "null":
		return ""
	case w.csv != nil:
		return guardJSON(text)
	default:
		return text
	}
}

// Write buffers one row. [Writer.Flush] reports any error.
func (w *Writer) Write(rank int, row Row) {
	w.values = w.values[:0]
	for _, column := range w.columns {
		w.values = append(w.values, column.value(rank, &row))
	}
	if w.csv != nil {
		_ = w.csv.Write(w.values)
		return
	}
	separator := '{'
	for i, value := range w.values {
		if value != "" {
			_, _ = fmt.Fprintf(w.output, "%c%s:%s", separator, w.headings[i], value)
			separator = ','
		}
	}
	_, _ = w.output.WriteString("}\n")
}

// Flush writes what is buffered, and returns the first error since [NewWriter].
func (w *Writer) Flush() error {
	if w.csv != nil {
		w.csv.Flush()
	}
	return w.output.Flush()
}
