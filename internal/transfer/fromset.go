package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/sortedset"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
	"github.com/tiebreak/tiebreak/ranking"
)

func (c *ImportCommand) readSet(ctx context.Context, checker *checker, stderr io.Writer) error {
	if len(checker.board.Settings.Tiebreakers) > 0 {
		return errors.New("the board has tiebreakers and a sorted set has none: import a file, or use another board")
	}
	checker.rows.timesVary = true
	return sortedset.Read(ctx, c.Set, func(set *sortedset.Set) error {
		reader := setReader{set: set, checker: checker, stderr: stderr}
		if c.Format == "plain" {
			return reader.readPlain(ctx)
		}
		return reader.readComposite(ctx, c.Options.IgnoreTimes)
	})
}

type setReader struct {
	set     *sortedset.Set
	checker *checker
	stderr  io.Writer
}

// readPlain takes the members in the order that the set shows them: ZREVRANGE, or ZRANGE for an ASC board.
func (r setReader) readPlain(ctx context.Context) error {
	var packed int64
	err := r.read(ctx, r.checker.board.Settings.Order == ranking.Desc, func(value float64) (row scorefile.Row, err error) {
		if ranking.IsComposite(value) {
			packed++
		}
		row.Score, err = ranking.ParseUnrounded(valueText(value))
		return row, err
	})
	if packed == r.set.Size {
		r.checker.warn("every value looks packed with a time. If so, it needs --format composite.")
	}
	return err
}

// readComposite keeps each member's time, unless a tie reaches into the future. Then the last
// of that tie is brought back to a second ago, and those before it as far as their order needs.
func (r setReader) readComposite(ctx context.Context, ignoreTimes bool) error {
	behind, err := r.countFutureTies(ctx)
	if err != nil {
		return err
	}
	var moved int64
	err = r.read(ctx, true, func(value float64) (scorefile.Row, error) {
		score, at, ok := unpack(value)
		row := scorefile.Row{Score: ranking.Whole(score)}
		if !ok {
			return row, fmt.Errorf("%.40s is not a score packed with a time from 2000 to 2100: for bare scores, pass --format plain", valueText(value))
		}
		if ignoreTimes {
			return row, nil
		}
		if left := behind[score]; left > 0 {
			behind[score]--
			if latest := r.checker.now.Add(-time.Duration(left) * time.Second); at.After(latest) {
				at = latest
				moved++
			}
		}
		row.AchievedAt = &at
		return row, nil
	})
	if moved > 0 {
		r.checker.notes = append(r.checker.notes, fmt.Sprintf(
			"The set has future times, which a newcomer would pass. Moved %s into the past, in the same order.", scorefile.Rows(moved)))
	}
	return err
}

// countFutureTies counts the members at each score that has a future time.
func (r setReader) countFutureTies(ctx context.Context) (map[int64]int32, error) {
	counts := map[int64]int32{}
	// In ZRANGE order the latest time of a tie comes first.
	return counts, r.walk(ctx, "Reading", false, func(member sortedset.Member) error {
		if score, at, ok := unpack(member.Value); ok && (at.After(r.checker.now) || counts[score] > 0) {
			counts[score]++
		}
		return nil
	})
}

func (r setReader) read(ctx context.Context, reversed bool, decode func(float64) (scorefile.Row, error)) error {
	return r.walk(ctx, "Checking", reversed, func(member sortedset.Member) error {
		place := func(scorefile.Field) string { return fmt.Sprintf("member %.60q", member.Name) }
		row, err := decode(member.Value)
		if err != nil {
			r.checker.problems.add(&scorefile.Problem{Place: place(scorefile.Score), Cause: err})
			return nil
		}
		row.PlayerID = member.Name
		return r.checker.add(row, place)
	})
}

func (r setReader) walk(ctx context.Context, label string, reversed bool, visit func(sortedset.Member) error) error {
	bar := progress.Start(r.stderr, label, r.set.Size)
	defer bar.Stop()
	return r.set.Walk(ctx, reversed, func(members []sortedset.Member) error {
		for _, member := range members {
			if err := visit(member); err != nil {
				return err
			}
		}
		bar.Add(len(members))
		return nil
	})
}

// unpack also takes values past 2^53, which other programs write and an EXACT board can hold.
// Rounding has blurred their times, but up to 10^24 not their scores.
func unpack(value float64) (score int64, at time.Time, ok bool) {
	const scale = 1e10
	low := math.Mod(value, scale)
	if math.Abs(value) > 1e24 || !ranking.IsComposite(low) {
		return 0, time.Time{}, false
	}
	borrow, at := ranking.DecodeComposite(int64(low))
	return int64(math.Round((value-low)/scale)) + borrow, at, true
}

// valueText gives the shortest digits that name a fraction, and every digit of a whole number.
func valueText(value float64) string {
	if value == math.Trunc(value) {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
