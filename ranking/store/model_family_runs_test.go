package store

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelAttempt is a run, with the entry that it would make alone.
type modelAttempt struct {
	modelEntry
	id                      string
	timeIsGiven, isProposal bool
	status                  ranking.RunStatus
	reason                  *string
	// period is the source's, and arrivals has the run's place on each period that took it.
	period   *model
	arrivals map[*model]int
}

func (a *modelAttempt) line() string {
	return fmt.Sprintln(a.id, a.player, a.period.printed(a.columns), a.at.UnixMicro(), a.metadata, a.status, *cmp.Or(a.reason, new("-")))
}

func lineOfRun(r *Run) string {
	return fmt.Sprintln(r.ID, r.PlayerID, r.Score, r.Tiebreakers, r.AchievedAt.UnixMicro(), string(r.Metadata), r.Status, *cmp.Or(r.Reason, new("-")))
}

// modelStart is the entry, if any, that a player's last fresh start left in a period, and their runs there since.
type modelStart struct {
	entry *modelEntry
	runs  []*modelAttempt
}

func (m *model) startAfresh(player string) {
	if delete(m.starts, player); m.entry(player) != nil {
		m.starts[player] = modelStart{entry: new(*m.entry(player))}
	}
}

func (m *model) isKept() bool { return slices.Index(m.periods, m) >= len(m.periods)-m.kept() }

// replay returns the entry that the player's counted runs give, if any, or the code of a refusal.
func (m *model) replay(player string) (*modelEntry, ranking.Code) {
	alone := &model{modelBoard: &modelBoard{Settings: m.Settings}, shown: map[string]*modelEntry{player: m.starts[player].entry}}
	for _, run := range m.starts[player].runs {
		if run.status != ranking.Counted {
			continue
		}
		if e, code := alone.combine(run.modelEntry, run.timeIsGiven); code != "" {
			return nil, code
		} else if e != nil {
			e.arrival, alone.shown[player] = run.arrivals[m], e
		}
	}
	return alone.shown[player], ""
}

// restore puts a replay's entry in place of the player's, and reports whether that is another.
func (m *model) restore(player string, replayed *modelEntry) bool {
	old := m.entry(player)
	delete(m.shown, player)
	if delete(m.hidden, player); replayed == nil {
		return old != nil
	}
	e := *replayed
	if e.values = m.values[player]; old != nil {
		e.values = old.values
	}
	if m.isOut(player) {
		m.hidden[player] = &e
	} else {
		m.shown[player] = &e
		m.seat(player)
	}
	return old == nil || old.arrival != e.arrival || !slices.Equal(old.columns, e.columns)
}

func (r *trial) keepRuns() {
	r.update(r.family[0], func(s *ranking.Settings) { s.KeepRuns = true })
	for _, b := range r.family {
		for _, m := range b.periods {
			for _, player := range slices.Concat(slices.Collect(maps.Keys(m.shown)), slices.Collect(maps.Keys(m.hidden))) {
				m.startAfresh(player)
			}
		}
	}
}

// runCandidate favours two players, so that theirs are long replays. The sums of one are often near their limits.
func (r *trial) runCandidate() Submission {
	s := r.familyCandidate()
	if s.PlayerID = pick(r.random, "a", "ab", s.PlayerID, s.PlayerID); s.PlayerID == "ab" {
		s.Score = pick(r.random, s.Score, ranking.ScoreFromUnits(3<<61, r.model.Decimals), ranking.ScoreFromUnits(-3<<61, r.model.Decimals))
	}
	return s
}

// isRefused checks the error of a score that is no repeat.
func (r *trial) isRefused(s Submission, err error) bool {
	source, refusals := r.family[0], r.refusalsOf(s)
	if source.MaxRuns != nil && source.ago(0).tries[s.PlayerID] >= *source.MaxRuns {
		refusals = append(refusals, ranking.NoRunsLeft)
		r.seen["run too many"]++
	}
	if len(refusals) == 0 {
		require.NoError(r, err, r.where)
		return false
	}
	require.Contains(r, refusals, ranking.CodeOf(err), r.where)
	return true
}

func (r *trial) submitRuns() {
	source := r.turnTo(r.family[0])
	submissions := r.list(r.runCandidate)
	for i, outcome := range r.SubmitAll(r.Context(), submissions) {
		s := submissions[i]
		id := [2]string{s.PlayerID, s.IdempotencyKey}
		switch receipt := source.receipts[id]; {
		case receipt != nil && receipt.run != nil && receipt.run.isProposal:
			r.equal(ranking.IdempotencyConflict, ranking.CodeOf(outcome.Err))
		case receipt != nil:
			if r.checkRepeatOnAll(receipt, s, outcome); outcome.Err == nil {
				r.checkRepeatedRun(receipt.run, must(outcome.Result.Run(r.Context())))
			}
		case !r.isRefused(s, outcome.Err):
			before := map[*member][]*modelEntry{}
			for _, b := range r.takers(s) {
				before[b] = b.ago(0).sorted()
			}
			if receipt = r.checkAccepted(s, outcome.Result); s.IdempotencyKey != "" {
				source.receipts[id] = receipt
			}
			if run := must(outcome.Result.Run(r.Context())); source.KeepRuns {
				receipt.run = r.record(s, run, append([]*Result{outcome.Result}, outcome.Result.Followers()...))
			} else {
				require.Nil(r, run, r.where)
			}
			r.expectLeaders(true)
			for b, rows := range before {
				b.expectPassed(s.PlayerID, rows)
			}
		}
	}
}

func (r *trial) checkRepeatedRun(first *modelAttempt, run *Run) {
	switch {
	case first == nil:
		require.Nil(r, run, r.where)
	case first.period.isKept():
		r.equal(first.line(), lineOfRun(run))
	default:
		r.equal(first.id, run.ID)
	}
}

func (r *trial) proposeRun() {
	source := r.turnTo(r.family[0])
	s := r.list(r.runCandidate)[0]
	run, err := r.Propose(r.Context(), s)
	id := [2]string{s.PlayerID, s.IdempotencyKey}
	switch receipt := source.receipts[id]; {
	case !source.KeepRuns:
		r.equal(ranking.InvalidInput, ranking.CodeOf(err))
	case receipt != nil:
		if receipt.run == nil || !receipt.run.isProposal || !isRepeat(receipt.submission, s) {
			r.equal(ranking.IdempotencyConflict, ranking.CodeOf(err))
		} else {
			r.checkRepeatedRun(receipt.run, must(run, err))
		}
	case !r.isRefused(s, err):
		if source.assign(s.PlayerID, s.Segments) {
			r.relist(s.PlayerID)
		}
		if receipt = (&modelReceipt{submission: s, run: r.record(s, run, nil)}); s.IdempotencyKey != "" {
			source.receipts[id] = receipt
		}
		source.expect(source.ago(0), &Event{Kind: ranking.RunProposed, PlayerID: s.PlayerID, ScoreText: run.Score.Text(source.Decimals), RunID: run.ID})
	}
}

// record takes each taker's result, or none for a proposal.
func (r *trial) record(s Submission, run *Run, results []*Result) *modelAttempt {
	a := &modelAttempt{
		modelEntry: r.family[0].entryOf(s), id: run.ID, timeIsGiven: s.AchievedAt != nil, isProposal: results == nil,
		status: ranking.Counted, period: r.family[0].ago(0), arrivals: map[*model]int{},
	}
	if a.isProposal {
		a.status = ranking.Pending
	}
	if !a.timeIsGiven {
		a.at = run.AchievedAt
		r.equal(r.now.Unix(), a.at.Unix())
	}
	r.equal(a.line(), lineOfRun(run))
	for i, b := range r.takers(s) {
		m := b.ago(0)
		if !a.isProposal && results[i].Changed {
			a.arrivals[m] = m.shown[a.player].arrival
		} else {
			b.arrivals++
			a.arrivals[m] = b.arrivals
		}
		m.starts[a.player] = modelStart{entry: m.starts[a.player].entry, runs: append(m.starts[a.player].runs, a)}
	}
	a.period.tries[a.player]++
	r.runs = append(r.runs, a)
	return a
}

func (r *trial) judgeRun() {
	if len(r.runs) == 0 {
		return
	}
	run := pick(r.random, pick(r.random, r.runs...), pick(r.random, r.runs[max(len(r.runs)-8, 0):]...))
	j := Judgement{Board: r.family[0].Name, RunID: run.id, Status: ranking.Counted, Reason: pick(r.random, nil, new("a \"lag\"\nswitch"))}
	if (run.status == ranking.Counted) == (r.random.IntN(5) > 0) {
		j.Status = ranking.Void
	}
	judged, err := r.Judge(r.Context(), j)
	earlier := *run
	run.status, run.reason = j.Status, j.Reason
	replayed, isNeeded, refusal := r.replayAll(run)
	if !isNeeded && ranking.CodeOf(err) == ranking.NotFound {
		return
	}
	if r.equal(refusal, ranking.CodeOf(err)); err != nil {
		*run = earlier
		r.seen["sum that refuses a judgement"]++
		return
	}
	r.equal(run.line(), lineOfRun(judged))
	for m, e := range replayed {
		if m.restore(run.player, e) {
			if r.seen["judgement that moves an entry"]++; m != m.ago(0) {
				r.seen["judgement in an ended period"]++
			}
		}
	}
}

// replayAll returns the player's entry in each period that the run acts on, and whether any that took it is kept.
func (r *trial) replayAll(run *modelAttempt) (replayed map[*model]*modelEntry, isNeeded bool, refusal ranking.Code) {
	replayed = map[*model]*modelEntry{}
	for _, b := range r.family {
		for ago := range b.kept() {
			m := b.ago(ago)
			_, took := run.arrivals[m]
			switch isNeeded = isNeeded || took; {
			case !took:
			case m.final != nil:
				r.seen["judgement that passes a final period by"]++
			case !slices.Contains(m.starts[run.player].runs, run):
				r.seen["run before a fresh start"]++
			default:
				e, code := m.replay(run.player)
				replayed[m], refusal = e, cmp.Or(refusal, code)
			}
		}
	}
	return replayed, isNeeded, refusal
}

// compareRuns pages through one list of runs, and checks one player's runs left.
func (r *trial) compareRuns() {
	source, ctx, player := r.turnTo(r.family[0]), r.Context(), r.runner()
	m, periodAt := r.period()
	table := must(r.table().At(ctx, periodAt))
	q := RunQuery{
		PlayerID: pick(r.random, nil, &player, &player), First: 2 + r.random.IntN(12),
		Status: pick(r.random, nil, nil, nil, new(ranking.Counted), new(ranking.Pending), new(ranking.Void)),
	}
	if q.IsPublic = q.PlayerID != nil && r.random.IntN(2) == 0; !source.KeepRuns {
		r.equal(ranking.InvalidInput, codeOf(table.Runs(ctx, q)))
		return
	}
	var want, got []string
	for _, run := range slices.Backward(r.runs) {
		isPublic := run.status == ranking.Counted && !m.isOut(run.player) && slices.Contains(m.starts[run.player].runs, run)
		if run.period == m && run.player == *cmp.Or(q.PlayerID, &run.player) && run.status == *cmp.Or(q.Status, &run.status) && (isPublic || !q.IsPublic) {
			want = append(want, run.line())
		}
	}
	for more := true; more; {
		page := must(table.Runs(ctx, q))
		for _, run := range page.Runs {
			got, q.After = append(got, lineOfRun(run)), &run.ID
		}
		more = page.HasNext
		require.True(r, more == (len(got) < len(want)) && (!more || len(page.Runs) == q.First), "%q in pages is not %q: %s", got, want, r.where)
	}
	r.equal(want, got)

	var left *int
	if source.MaxRuns != nil {
		left = new(max(*source.MaxRuns-m.tries[player], 0))
	}
	r.equal(left, must(table.RunsLeft(ctx, player)))
}
