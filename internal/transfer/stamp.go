package transfer

import (
	"fmt"
	"io"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// stamper adds to each row what can only be known once all are checked.
type stamper struct {
	board *board
	// inputID starts each idempotency key. It is empty under BEST without followers or runs, where a repeat changes nothing anyway.
	inputID string
	// periodAt keeps the rows in one period. It is the present if it can be, as a follower skips a score meant for an earlier period of its own.
	periodAt *time.Time
	row      int64
	// clock is the time for the next row that has none. If zero, the store's clock decides.
	clock time.Time
	// resumeAt is set while it is open whether the board's entries are an earlier run's, which dated its rows.
	resumeAt time.Time
	stderr   io.Writer
}

func newStamper(target *board, rows *checkedRows, now time.Time, stderr io.Writer) *stamper {
	s := &stamper{board: target, periodAt: target.periodStart(), stderr: stderr}
	if target.Period != nil && target.Period.Contains(now) {
		s.periodAt = &now
	}
	if target.Settings.Aggregation != ranking.Best || target.isFollowed() || target.mayHideFollowers || target.Settings.KeepRuns {
		s.inputID = fmt.Sprintf("import:%x", rows.digest.Sum(nil)[:16])
		if target.Period != nil { // in another period, the same file is new
			s.inputID += fmt.Sprint(":", target.Period.Start.Unix())
		}
	}
	// The store gives each COMPOSITE tie the next second, but only up to a minute ahead. Past times keep
	// any number of ties in order, though they also pass entries that the board already has.
	tooManyTies := time.Duration(rows.untimed)*time.Second > furthestAhead
	start := now.Add(-time.Duration(rows.untimed) * time.Second)
	switch {
	case target.Settings.Encoding != ranking.Composite, target.TotalCount > 0 && !tooManyTies:
	case target.TotalCount > 0 && target.Settings.Aggregation == ranking.Latest: // it would ignore a row older than the entry
		s.resumeAt = start
	default:
		s.clock = start
	}
	return s
}

// stamp does the whole batch or, while resumeAt is set, stops after the first row without a time. That is then a probe.
func (s *stamper) stamp(batch []input) (stamped int, isProbe bool) {
	for i := range batch {
		in := &batch[i]
		in.Leaderboard, in.PeriodAt = s.board.name, s.periodAt
		if s.row++; s.inputID != "" {
			in.IdempotencyKey = fmt.Sprint(s.inputID, ":", s.row)
		}
		switch {
		case in.AchievedAt != "":
		case !s.resumeAt.IsZero():
			return i + 1, true
		case !s.clock.IsZero():
			in.AchievedAt, s.clock = timeText(s.clock), s.clock.Add(time.Second)
		}
	}
	return len(batch), false
}

// settle hears whether an earlier run had given the probe a time.
func (s *stamper) settle(wasDated bool) {
	if wasDated {
		s.clock = s.resumeAt.Add(time.Second)
	} else {
		_, _ = fmt.Fprintln(s.stderr, "Warning: on a LATEST, COMPOSITE board that has entries, only the first 60 equal scores without times keep their order.")
	}
	s.resumeAt = time.Time{}
}
