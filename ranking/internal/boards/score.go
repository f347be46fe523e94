package boards

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Submission is one score for the current period, valid as far as that does not depend on the board.
type Submission struct {
	PlayerID             string
	Score                ranking.Score
	Tiebreakers          []ranking.Score
	Metadata             string
	AchievedAt, PeriodAt *time.Time
	Segments             []ranking.SegmentValue
	IdempotencyKey       string
	IsProposal           bool
	WantsProfile         bool
	Allow                func(*ranking.Settings) error
	// Index is the caller's, to tell its submissions apart.
	Index int
}

// Score is a submission on its way through submit.lua.
type Score struct {
	Submission
	// span is its sender's. The batch runs on another context.
	span spans.Stored

	// Set by prepare, and again if the rules turn out to be stale.
	rules   *Rules
	refusal error
	columns string
	details scripts.Details

	// Set from the reply.
	applied Applied
}

// prepare checks the score against rules. A refusal counts only once Redis has confirmed those.
func (sc *Score) prepare(r *Rules) {
	sc.rules, sc.columns = r, ""
	sc.details = scripts.Details{AchievedAt: optionalMicros(sc.AchievedAt, r.Codec.Micros), Metadata: sc.Metadata}
	sc.refusal = cmp.Or(Allows(sc.Allow, r.Settings), r.refuseOnFollower("scores"))
	if sc.IsProposal {
		sc.refusal = cmp.Or(sc.refusal, r.needRuns("leaderboard"))
	}
	if sc.refusal != nil {
		return
	}
	values, err := r.ColumnValues(sc.Score, sc.Tiebreakers)
	// A known key is answered before the refusals below. Above the plain level, it may be from when the board rounded.
	if sc.IdempotencyKey != "" && (err == nil || r.state.level > plainLevel) {
		sc.details.Receipt = &scripts.Receipt{
			Key: r.Board.Keys.Receipt(digest(r.state.resets, sc.PlayerID, sc.IdempotencyKey)), Fingerprint: sc.fingerprint(r), Owner: ownerOf(sc.PlayerID),
		}
	}
	sc.refusal = cmp.Or(
		err,
		sc.checkPeriod(r),
		ranking.InField("score", r.Settings.CheckBounds(r.Settings.Rounding.Round(sc.Score, r.Settings.Decimals))),
		r.Settings.CheckValues(sc.Segments),
	)
	if sc.refusal == nil {
		sc.columns = r.Codec.Columns(values)
	}
}

// fingerprint is part of the stored format. It goes by the values sent, so that it stays when the board's rounding changes.
func (sc *Score) fingerprint(r *Rules) string {
	columns, err := r.columnsBy(ranking.NoRounding, sc.Score, sc.Tiebreakers)
	var sent, achievedAt any = columns, ""
	if err != nil {
		sent = fmt.Sprint(sc.Score, sc.Tiebreakers)
	}
	if sc.AchievedAt != nil {
		achievedAt = sc.AchievedAt.UnixMicro()
	}
	if sc.IsProposal {
		return digest(digest(sent, achievedAt))
	}
	return digest(sent, achievedAt)
}

func (sc *Score) checkPeriod(r *Rules) error {
	return cmp.Or(r.checkCurrent("periodAt", sc.PeriodAt), r.checkCurrent("achievedAt", sc.AchievedAt))
}

// extras returns what a prepared score has for [scripts.Spread], or nil.
func (sc *Score) extras() *scripts.Extras {
	var span spans.Stored
	if sc.span != "" && sc.rules.familyHasEvents() {
		span = sc.span
	}
	if sc.refusal != nil || len(sc.Segments) == 0 && sc.PeriodAt == nil && sc.AchievedAt == nil && !sc.IsProposal && span == "" {
		return nil
	}
	extras := &scripts.Extras{Values: valuesOf(sc.Segments), IsProposal: sc.IsProposal, Span: span}
	if sc.PeriodAt != nil || sc.AchievedAt != nil {
		extras.IsOutside = []bool{false}
		for _, follower := range sc.rules.followers {
			extras.IsOutside = append(extras.IsOutside, sc.checkPeriod(follower) != nil)
		}
	}
	return extras
}

// digest is part of the stored format: 120 bits of the hash of its parts, a line each.
func digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, part)
	}
	return base64.RawURLEncoding.EncodeToString(hash.Sum(nil)[:15])
}
