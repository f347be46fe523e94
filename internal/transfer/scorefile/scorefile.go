// Package scorefile reads and writes files of scores: CSV, TSV, JSON Lines, and JSON arrays of rows.
// It reads them as people and spreadsheets save them, and refuses to guess.
package scorefile

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// Row is one score. Its numbers are not rounded yet.
type Row struct {
	PlayerID    string
	Score       ranking.Score
	Tiebreakers []ranking.Score
	// AchievedAt is nil if the row has no time.
	AchievedAt *time.Time
	Metadata   json.RawMessage
	// ClearsMetadata is set if the row has a place for metadata, and leaves that empty.
	ClearsMetadata bool
	// Name is empty if the row gives none.
	Name string
	// Segments are those that the row has a place for.
	Segments []ranking.SegmentValue

	Position Position
	// IsResult is set if the row has a place or no time: it then looks like a player's only row, not like one try of many.
	IsResult bool
}

// Field is one value of a [Row].
type Field int

// The fields. The board's tiebreakers follow FirstTiebreaker in order, and its segments follow those.
const (
	PlayerID Field = iota
	Score
	AchievedAt
	Metadata
	Name
	finishingPlace
	FirstTiebreaker
)

// SegmentField returns the field of the board's segment with that index.
func SegmentField(board *ranking.Settings, index int) Field {
	return FirstTiebreaker + Field(len(board.Tiebreakers)+index)
}

// Position is where a row starts.
type Position struct {
	// Unit is "line", or "row" in a JSON array, which may be all on one line.
	Unit   string
	Number int
}

func (p Position) String() string { return fmt.Sprint(p.Unit, " ", p.Number) }

func line(number int) Position { return Position{"line", number} }

// Problem is a fault in one row. Reading can go on after it.
type Problem struct {
	Place string
	Cause error
}

func (p *Problem) Error() string { return p.Place + ": " + p.Cause.Error() }

// Options settle what a file leaves open.
type Options struct {
	Column       map[string]string `placeholder:"NAME=HEADING" help:"Where a column is, such as score=Points, score=3 or name=First+Last. Repeatable."`
	NoHeader     bool              `help:"The first row is data. Give columns by number."`
	Names        bool              `help:"Set players' names, from the column name."`
	IDPrefix     string            `name:"id-prefix" placeholder:"TEXT" help:"Put this before each id, such as 10k: for bibs."`
	Where        []string          `placeholder:"HEADING=TEXT" sep:"none" help:"Keep some rows, such as Place!=DQ. Repeatable."`
	Word         map[string]string `placeholder:"TEXT=NUMBER" mapsep:"none" help:"A word for a number, such as E=0. Repeatable."`
	SkipUnscored bool              `help:"Skip scores that have no digit, such as DNF."`
	DecimalMark  string            `enum:",point,comma" default:"" placeholder:"point|comma" help:"How to read 1,234 and 1.234."`
	DateOrder    string            `enum:",dmy,mdy" default:"" placeholder:"dmy|mdy" help:"How to read 03/04/2026."`
	IgnoreTimes  bool              `help:"Let the order of the rows decide ties."`
	TimeZone     string            `placeholder:"ZONE" help:"The IANA zone of times that have no offset."`
}
