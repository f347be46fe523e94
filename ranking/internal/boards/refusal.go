package boards

import (
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// explain words a script's refusal.
func (r *Rules) explain(refusal records.Refusal) error {
	switch refusal {
	case records.Banned:
		return ranking.Errorf(ranking.PlayerBanned, "playerId: is banned from this leaderboard")
	case records.Closed:
		return ranking.Errorf(ranking.Closed, "leaderboard: takes scores only%s%s",
			timeAfter(" from ", r.Settings.OpensAt), timeAfter(" until ", r.Settings.ClosesAt))
	case records.InTheFuture:
		return ranking.Errorf(ranking.InvalidInput, "achievedAt: is more than a minute ahead of the store's clock")
	case records.Overflow:
		if r.Settings.Encoding == ranking.Composite {
			return ranking.Errorf(ranking.ScoreOutOfRange,
				"score: the sum would leave the COMPOSITE range of -900719 to 900719; an EXACT board holds all of 64 bits")
		}
		return ranking.Errorf(ranking.ScoreOutOfRange, "score: the sum of the score or of a tiebreaker would not fit in 64 bits")
	case records.OtherScore:
		return ranking.Errorf(ranking.IdempotencyConflict, "idempotencyKey: was used with another score, tiebreakers or achievedAt%s", otherUse(r.Settings))
	case records.NoTime:
		return ranking.Errorf(ranking.InvalidInput, "achievedAt: is needed for a new entry in an ended period")
	case records.NoTiebreakers:
		return ranking.Errorf(ranking.InvalidInput, "tiebreakers: a new entry needs the board's %d", len(r.Settings.Tiebreakers))
	case records.NoRunsLeft:
		return ranking.Errorf(ranking.NoRunsLeft, "playerId: has made the %d runs that the leaderboard allows in a period", *r.Settings.MaxRuns)
	case records.TooManyProposals:
		return ranking.Errorf(ranking.LimitExceeded, "playerId: has 100 proposals that wait to be judged, which is the limit")
	case records.Final:
		return ranking.Errorf(ranking.Closed, "leaderboard: that period is final, and cannot change")
	case records.NotEnded:
		if r.calendar == nil {
			return ranking.Errorf(ranking.InvalidInput, "leaderboard: has no schedule, so it can be final only once its closesAt has passed")
		}
		return ranking.Errorf(ranking.InvalidInput, "periodAt: that period has not ended")
	}
	return conflict(refusal)
}

var conflicts = map[records.Refusal]string{
	records.OtherTime:      "ifAchievedAt: the player has no entry with that time",
	records.UnknownVersion: "seen: the leaderboard has not reached that version",
	records.CreatedSince:   "seen: the leaderboard was created since that version",
	records.ResetSince:     "seen: the leaderboard was reset since that version",
	records.PeriodSince:    "seen: a new period has begun since that version",
}

// conflict words the refusal of a caller whose view is out of date.
func conflict(refusal records.Refusal) error {
	if cause, isConflict := conflicts[refusal]; isConflict {
		return ranking.Errorf(ranking.Conflict, "%s; read it again", cause)
	}
	return records.ErrMalformed
}

func otherUse(settings *ranking.Settings) string {
	if settings.KeepRuns {
		return ", or once to submit and once to propose"
	}
	return ""
}

func timeAfter(word string, t *time.Time) string {
	if t == nil {
		return ""
	}
	return word + t.Format(time.RFC3339)
}
