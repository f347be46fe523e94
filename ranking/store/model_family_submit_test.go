package store

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func (r *familyRun) submitToAll() {
	source := r.turnTo(r.family[0])
	submissions := r.list(r.familyCandidate)
	for i, outcome := range r.SubmitAll(r.Context(), submissions) {
		s := submissions[i]
		id := [2]string{s.PlayerID, s.IdempotencyKey}
		if receipt := source.receipts[id]; receipt != nil {
			r.checkRepeatOnAll(receipt, s, outcome)
		} else if refusals := r.refusalsOf(s); len(refusals) > 0 {
			require.Contains(r, refusals, ranking.CodeOf(outcome.Err), r.where)
		} else {
			require.NoError(r, outcome.Err, r.where)
			if receipt := r.checkAccepted(s, outcome.Result); s.IdempotencyKey != "" {
				source.receipts[id] = receipt
			}
		}
	}
}

// familyCandidate takes its times from the period of any board, which the others need not share.
func (r *familyRun) familyCandidate() Submission {
	s := r.candidate(r.today())
	if r.random.IntN(2) == 0 {
		s.Segments = r.someValues()
	}
	if s.AchievedAt != nil && r.random.IntN(4) > 0 {
		s.AchievedAt = new(r.now.Truncate(day).Add(time.Duration(r.random.IntN(3)) * time.Second))
	}
	if r.random.IntN(8) == 0 {
		s.PeriodAt = new(pick(r.random, r.family...).startOf(0))
	}
	return s
}

// refusalsOn returns each reason for which the board does not take the score.
func (r *familyRun) refusalsOn(b *member, s Submission) (codes []ranking.Code) {
	isPast := func(t *time.Time) bool { return t != nil && b.Schedule != nil && t.Before(b.startOf(0)) }
	if r.isClosed(b) || b.OpensAt != nil && r.now.Before(*b.OpensAt) || isPast(s.AchievedAt) || isPast(s.PeriodAt) {
		codes = append(codes, ranking.Closed)
	}
	if b.isOut(s.PlayerID) {
		codes = append(codes, ranking.PlayerBanned)
	}
	return codes
}

func (r *familyRun) takers(s Submission) []*member {
	return slices.DeleteFunc(slices.Clone(r.family), func(b *member) bool { return len(r.refusalsOn(b, s)) > 0 })
}

// refusalsOf returns each reason for which no board takes the score.
func (r *familyRun) refusalsOf(s Submission) []ranking.Code {
	if _, code := r.family[0].columnsOf(s); code != "" {
		return []ranking.Code{code}
	}
	if codes := r.refusalsOn(r.family[0], s); len(codes) > 0 {
		return codes
	}
	for _, b := range r.takers(s) {
		if _, code := b.ago(0).combine(b.entryOf(s), s.AchievedAt != nil); code != "" {
			if b.source != nil {
				r.seen["sum that only a follower refuses"]++
			}
			return []ranking.Code{code}
		}
	}
	return nil
}

func (r *familyRun) checkAccepted(s Submission, result *Result) *modelReceipt {
	takers, results := r.takers(s), append([]*Result{result}, result.Followers()...)
	require.Len(r, results, len(takers), r.where)
	r.seen["score that a follower skips"] += len(r.family) - len(takers)
	if r.family[0].assign(s.PlayerID, s.Segments) {
		r.relist(s.PlayerID)
	}

	receipt := &modelReceipt{submission: s, result: summaryOf(result), followers: map[*modelBoard]string{}}
	instants := map[int64]bool{}
	for i, b := range takers {
		r.equal(r.turnTo(b).Name, results[i].Table.Settings.Name)
		b.ago(0).relist(s.PlayerID) // a board that was closed may have missed a change
		r.checkFirst(s, Outcome{Result: results[i]}, b.version)
		r.compareValues(b.ago(0), results[i].Entry)
		b.named[s.PlayerID], receipt.followers[b.modelBoard] = true, summaryOf(results[i])
		if results[i].Changed && s.AchievedAt == nil {
			instants[results[i].Entry.AchievedAt.UnixMicro()] = true
		}
	}
	require.LessOrEqual(r, len(instants), 1, "a score has one instant: %s", r.where)
	r.recountTeams()
	r.turnTo(r.family[0])
	return receipt
}

func (r *familyRun) checkRepeatOnAll(receipt *modelReceipt, s Submission, outcome Outcome) {
	if r.checkRepeat(receipt, s, outcome); outcome.Err != nil {
		return
	}
	var want, got []string
	for _, b := range r.family[1:] {
		if first, took := receipt.followers[b.modelBoard]; took {
			want = append(want, first)
			r.seen["replay with followers"]++
		}
	}
	for _, result := range outcome.Result.Followers() {
		got = append(got, summaryOf(result))
		r.equal(true, result.Replayed)
	}
	r.equal(want, got)
}
