package records

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Codec is the Go side of the seam between the encodings; exact.lua and composite.lua are the other.
// Columns are the score in the board's smallest unit, then the tiebreakers.
type Codec interface {
	// Columns returns the form in which the scripts take them.
	Columns(values []int64) string
	// Zero is the columns of a score of nothing.
	Zero() string
	// Micros returns t as precisely as a key holds it.
	Micros(t time.Time) int64
	Decode(key string) (values []int64, achievedAt time.Time)
	IsKey(key string) bool
	// cut splits a key and the space after it from the start of text.
	cut(text string) (key, rest string)
	// Rows reads what the encoding's pack makes of a range of the sorted set.
	Rows(packed scripts.Reply) []Row
}

// Row is one member of a table's order.
type Row struct{ Key, PlayerID string }

// NewCodec returns the codec of a board's encoding.
func NewCodec(settings *ranking.Settings) Codec {
	if settings.Encoding == ranking.Composite {
		return compositeCodec{}
	}
	c := &exactCodec{orders: settings.Orders()}
	c.zeroColumns = c.Columns(make([]int64, len(c.orders)))
	c.width = len(c.zeroColumns) + clocksBytes
	return c
}

// clocksBytes is what the time and the arrival add to an EXACT key's columns.
const clocksBytes = 14

type exactCodec struct {
	orders      []ranking.Order
	zeroColumns string
	width       int
}

func (c *exactCodec) Columns(values []int64) string {
	// Callers have checked the number of values, and the time is valid.
	key, _ := ranking.EncodeExact(c.orders, ranking.ExactKey{Columns: values, AchievedAt: time.Unix(0, 0)})
	return key[:len(key)-clocksBytes]
}

func (c *exactCodec) Zero() string           { return c.zeroColumns }
func (*exactCodec) Micros(t time.Time) int64 { return t.UnixMicro() }
func (c *exactCodec) IsKey(key string) bool  { return len(key) == c.width }

func (c *exactCodec) Decode(key string) ([]int64, time.Time) {
	decoded, err := ranking.DecodeExact(c.orders, key)
	if err != nil {
		return make([]int64, len(c.orders)), time.Time{}
	}
	return decoded.Columns, decoded.AchievedAt
}

func (c *exactCodec) cut(text string) (key, rest string) {
	if len(text) <= c.width {
		return "", ""
	}
	return text[:c.width], text[c.width+1:]
}

func (c *exactCodec) Rows(packed scripts.Reply) []Row {
	text := packed.Text(0)
	rows := make([]Row, 0, strings.Count(text, "\n")+1) // a key may have line breaks too
	for len(text) > c.width {
		row := Row{Key: text[:c.width]}
		row.PlayerID, text, _ = strings.Cut(text[c.width:], "\n")
		rows = append(rows, row)
	}
	return rows
}

type compositeCodec struct{}

func (compositeCodec) Columns(values []int64) string { return strconv.FormatInt(values[0], 10) }
func (compositeCodec) Zero() string                  { return "0" }
func (compositeCodec) Micros(t time.Time) int64      { return t.Truncate(time.Second).UnixMicro() }

func (compositeCodec) Decode(key string) ([]int64, time.Time) {
	score, at := ranking.DecodeComposite(StoredScore(key))
	return []int64{score}, at
}

// StoredScore returns the number in a COMPOSITE key, making the best of whatever another program stored.
func StoredScore(key string) int64 {
	value, _ := strconv.ParseFloat(key, 64)
	return int64(math.Floor(max(-1<<53, min(1<<53, value))))
}

func (compositeCodec) IsKey(key string) bool {
	_, err := strconv.ParseFloat(key, 64)
	// Go reads more spellings than Redis does.
	return err == nil && strings.Trim(strings.TrimSuffix(key, "inf"), "0123456789.e+-") == ""
}

func (compositeCodec) cut(text string) (key, rest string) {
	key, rest, _ = strings.Cut(text, " ")
	return key, rest
}

func (compositeCodec) Rows(packed scripts.Reply) []Row {
	rows := make([]Row, len(packed)/2)
	for i := range rows {
		rows[i] = Row{Key: packed.Text(2*i + 1), PlayerID: packed.Text(2 * i)}
	}
	return rows
}
