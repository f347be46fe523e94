package scorefile

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tiebreak/tiebreak/ranking"
)

var (
	errNotUTF8 = errors.New(`is not UTF-8: save the file again as UTF-8 ("CSV UTF-8" in Excel)`)
	lineBreaks = regexp.MustCompile(`\s*[\t\r\n]\s*`)
)

// parser turns cells into a [Row].
type parser struct {
	board   *ranking.Settings
	numbers *numberReader
	// scores reads the score, and then each tiebreaker.
	scores      []*valueReader
	times       timeReader
	ignoreTimes bool
}

func newParser(board *ranking.Settings, options Options) (*parser, error) {
	zone, err := time.LoadLocation(options.TimeZone)
	if err != nil {
		return nil, fmt.Errorf("--time-zone: %.40q is not an IANA name such as Europe/Paris", options.TimeZone)
	}
	words, err := wordsOf(options.Word)
	if err != nil {
		return nil, err
	}
	p := &parser{
		board: board, numbers: newNumberReader(options.DecimalMark), ignoreTimes: options.IgnoreTimes,
		times: timeReader{order: options.DateOrder, zone: zone, zoneGiven: options.TimeZone != ""},
	}
	add := func(decimals int, isDuration, takesClockTimes bool) {
		p.scores = append(p.scores, &valueReader{
			numbers: p.numbers, words: words, precision: precision{decimals, board.Rounding != ranking.NoRounding},
			isDuration: isDuration, takesClockTimes: takesClockTimes,
		})
	}
	add(board.Decimals, board.Format == ranking.Duration, board.Format == ranking.Duration)
	for _, tiebreaker := range board.Tiebreakers {
		add(tiebreaker.Decimals, false, true)
	}
	return p, nil
}

func (p *parser) parse(cells []cell, place func(Field) string) (Row, error) {
	row := Row{
		Tiebreakers: make([]ranking.Score, len(p.board.Tiebreakers)),
		IsResult:    cells[finishingPlace].isGiven || cells[AchievedAt].text == "",
	}
	for field := range SegmentField(p.board, len(p.board.Segments)) {
		if err := p.parseField(&row, field, cells[field], func() string { return place(field) }); err != nil {
			return Row{}, &Problem{place(field), err}
		}
	}
	return row, nil
}

func (p *parser) parseField(row *Row, field Field, cell cell, place func() string) (err error) {
	switch firstSegment := SegmentField(p.board, 0); {
	case field == finishingPlace:
	case !utf8.ValidString(cell.text):
		return errNotUTF8
	case field == PlayerID && cell.text == "":
		return errors.New("has no value: fill it in, or leave such rows out with --where")
	case field == PlayerID:
		row.PlayerID = cell.text
	case field == Score:
		row.Score, err = p.scores[0].read(cell, place)
		if err == nil && row.Score == (ranking.Score{}) {
			p.scores[0].signs.zeros++
		}
	case field == AchievedAt && (p.ignoreTimes || cell.text == ""):
	case field == AchievedAt:
		var at time.Time
		at, err = p.times.read(cell.text)
		row.AchievedAt = &at
	case field == Metadata && cell.text == "":
		row.ClearsMetadata = cell.isGiven
	case field == Metadata:
		row.Metadata = []byte(cell.text)
	case field == Name:
		row.Name = onOneLine(cell.text)
	case field < firstSegment:
		row.Tiebreakers[field-FirstTiebreaker], err = p.scores[1+field-FirstTiebreaker].read(cell, place)
	case cell.isGiven:
		value := ranking.SegmentValue{Name: p.board.Segments[field-firstSegment].Name}
		if cell.text != "" {
			value.Value = new(onOneLine(cell.text))
		}
		row.Segments = append(row.Segments, value)
	}
	return err
}

// onOneLine undoes the wrapping of a spreadsheet's cell.
func onOneLine(text string) string {
	if !strings.ContainsAny(text, "\t\r\n") {
		return text
	}
	return lineBreaks.ReplaceAllString(text, " ")
}
