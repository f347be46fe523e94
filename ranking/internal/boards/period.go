package boards

import (
	"math"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

func calendarOf(settings *ranking.Settings) (*ranking.Calendar, error) {
	if settings.Schedule == nil {
		return nil, nil
	}
	return ranking.NewCalendar(*settings.Schedule)
}

func periodAt(calendar *ranking.Calendar, t time.Time) int64 {
	if calendar == nil {
		return 0
	}
	return calendar.Index(t)
}

// PeriodAt returns the index of the period that contains t.
func (r *Rules) PeriodAt(t time.Time) int64 { return periodAt(r.calendar, t) }

// Kept returns the table with that id, unless its period has not started or is no longer kept.
func (r *Rules) Kept(field string, id keys.TableID) (*Table, error) {
	if id.Period > r.Current.ID.Period {
		return nil, ranking.Errorf(ranking.InvalidInput, "%s: that period has not started", field)
	}
	if r.hasExpired(id) {
		oldest, _ := r.oldestKept()
		return nil, ranking.Errorf(ranking.InvalidInput, "%s: that period is no longer kept; the board keeps %d ended ones",
			field, r.Current.ID.Period-oldest)
	}
	return r.Table(id), nil
}

// keptAt returns the table of all players in the period that contains periodAt, or the current one if that is nil.
func (r *Rules) keptAt(periodAt *time.Time) (*Table, error) {
	if periodAt == nil {
		return r.Current, nil
	}
	return r.Kept("periodAt", keys.TableID{Period: r.PeriodAt(*periodAt)})
}

func (r *Rules) hasExpired(id keys.TableID) bool {
	oldest, _ := r.oldestKept()
	return id.Period < oldest
}

// oldestKept returns -[Endless] if all are. What had expired when keep was last changed stays so.
func (r *Rules) oldestKept() (period int64, limited bool) {
	period = r.state.keptFrom
	if r.calendar != nil && r.Settings.Schedule.Keep != nil {
		period = max(period, r.Current.ID.Period-int64(min(*r.Settings.Schedule.Keep, math.MaxInt32)))
	}
	return min(period, r.Current.ID.Period), period != -Endless
}

func (r *Rules) checkCurrent(field string, t *time.Time) error {
	if period := r.Current.Period; t != nil && period != nil && !period.Contains(*t) {
		return ranking.Errorf(ranking.Closed, "%s: is outside the current period, which runs from %s until %s",
			field, period.Start.Format(time.RFC3339), period.End.Format(time.RFC3339))
	}
	return nil
}
