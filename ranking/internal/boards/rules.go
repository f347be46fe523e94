package boards

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Rules is a board's settings and current period as last read. It never changes.
type Rules struct {
	Board    *Board
	Settings *ranking.Settings
	Codec    records.Codec
	// Current is the current period's table of all players.
	Current *Table

	state    State
	readAt   time.Time
	calendar *ranking.Calendar // nil without a schedule
	variant  *scripts.Variant
	layout   *scripts.Layout // nil on a plain board
	// followers are by name, and only in rules that were read for a write.
	followers []*Rules
}

func newRules(b *Board, state State, readAt time.Time, followers ...*Rules) (r *Rules, err error) {
	r = &Rules{Board: b, Settings: new(ranking.Settings), state: state, readAt: readAt, followers: followers}
	if err := json.Unmarshal([]byte(state.Settings), r.Settings); err != nil {
		return nil, records.Damaged(err)
	}
	if r.calendar, err = calendarOf(r.Settings); err != nil {
		return nil, records.Damaged(err)
	}
	r.Codec, r.variant, r.layout = records.NewCodec(r.Settings), b.registry.Features.variantOf(r), r.newLayout()
	r.Current = r.Table(keys.TableID{Period: r.PeriodAt(time.UnixMicro(r.readAtStore()))})
	return r, nil
}

// readAtStore returns the board's clock when the rules were read.
func (r *Rules) readAtStore() int64 {
	now, _ := r.Board.registry.Clock.Trusted(r.state.storeTime)
	return max(r.state.Version, now)
}

// storeTime returns what the store's clock says by now, unless it has jumped.
func (r *Rules) storeTime() int64 { return r.state.storeTime + time.Since(r.readAt).Microseconds() }

// HoldAt reports whether the rules were still the board's at the moment of a read.
func (r *Rules) HoldAt(head Header) bool {
	return r.state.Revision == head.revision && r.Current.contains(head.Now)
}

// Allows asks a caller's guard, which may be nil. Guards run on goroutines that many callers share, so one that panics refuses.
func Allows(guard func(*ranking.Settings) error, settings *ranking.Settings) error {
	if guard == nil {
		return nil
	}
	return panics.Catch(func() error { return guard(settings) })
}

// ColumnValues rounds a score and its tiebreakers as the board does, checks them, and returns them as columns.
func (r *Rules) ColumnValues(score ranking.Score, tiebreakers []ranking.Score) ([]int64, error) {
	return r.columnsBy(r.Settings.Rounding, score, tiebreakers)
}

func (r *Rules) columnsBy(rounding ranking.Rounding, score ranking.Score, tiebreakers []ranking.Score) ([]int64, error) {
	if want := len(r.Settings.Tiebreakers); len(tiebreakers) != want {
		return nil, ranking.Errorf(ranking.InvalidInput, "tiebreakers: the board has %d, and %d were given", want, len(tiebreakers))
	}
	values := make([]int64, 1+len(tiebreakers))
	var err error
	if values[0], err = r.Settings.Units(rounding.Round(score, r.Settings.Decimals)); err != nil {
		return nil, ranking.InField("score", err)
	}
	for i, column := range r.Settings.Tiebreakers {
		if values[i+1], err = column.Units(rounding.Round(tiebreakers[i], column.Decimals)); err != nil {
			return nil, ranking.InField("tiebreakers", err)
		}
	}
	return values, nil
}

// Latest returns the board's newest rules, for an entry that is kept live and may be older.
func (r *Rules) Latest() *Rules {
	if latest := r.Board.Rules(); latest.state.Version >= r.state.Version {
		return latest
	}
	return r
}

// Compare orders two entries' columns, the better first.
func (r *Rules) Compare(a, b []int64) int {
	for i := range a {
		order := r.Settings.Order
		if i > 0 {
			order = r.Settings.Tiebreakers[i-1].Order
		}
		if c := cmp.Compare(a[i], b[i]); c != 0 {
			if order == ranking.Desc {
				return -c
			}
			return c
		}
	}
	return 0
}
