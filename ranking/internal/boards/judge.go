package boards

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

var errNoSuchRun = ranking.Errorf(ranking.NotFound, "runId: the leaderboard has no such run")

// Judge counts or voids a run. In the same step it puts right the player's entries, on the board and its followers.
func (b *Board) Judge(ctx context.Context, publicID string, status ranking.RunStatus, reason *string) (*Run, *Rules, error) {
	run, err := b.runToJudge(ctx, publicID)
	if err != nil {
		return nil, nil, err
	}
	run.Status, run.Reason = status, reason
	j := &judging{run: run}
	var w writer
	for restarts := 0; restarts < MaxRounds; {
		done, err := b.write(ctx, &w, j.plan)
		switch {
		case err != nil:
			return nil, nil, err
		case done.refusal() == records.Absent:
			return nil, nil, errNoSuchRun
		case done.refusal() != 0:
			return nil, nil, done.Rules.explain(done.refusal())
		case done.text == "":
			return run, done.Rules, nil
		}
		if j.advance(done.rest.List(0)) {
			restarts++
		}
	}
	return nil, nil, ErrContended
}

func (b *Board) runToJudge(ctx context.Context, publicID string) (*Run, error) {
	current, _, err := b.Current(ctx)
	if err != nil {
		return nil, err
	}
	if err := current.Rules.needRuns("leaderboard"); err != nil {
		return nil, err
	}
	id, ok := ParseRunID(publicID, b.Name)
	if !ok {
		return nil, errNoSuchRun
	}
	return b.existingRun(ctx, id)
}

func (b *Board) existingRun(ctx context.Context, id RunID) (*Run, error) {
	run, err := b.Run(ctx, id)
	if run == nil && err == nil {
		err = errNoSuchRun
	}
	return run, err
}

// judging is a [scripts.Judge] with the tables that took its run, across as many calls as the player's runs need.
type judging struct {
	run      *Run
	progress scripts.Progress
}

func (j *judging) plan(r *Rules) (*Table, scripts.Writer, error) {
	if j.run.ID.period() < r.oldestWithRuns() {
		return nil, nil, errNoSuchRun
	}
	script := &scripts.Judge{Progress: j.progress, Player: j.run.PlayerID, ID: string(j.run.ID), Status: string(j.run.Status)[:1]}
	if j.run.Reason != nil {
		reason, _ := json.Marshal(j.run.Reason) // a string always encodes
		script.Reason = string(reason)
	}
	var tables []*Table
	last := j.run.ID.period()
	for n, board := range r.family() {
		table, acts := board.Current, false
		if id, isTaken := j.run.tableOn(board, n == 0); isTaken && !board.hasExpired(id) {
			table, acts = board.Table(id), true
			// One more, as a time zone's rules may have changed since.
			last = max(last, r.PeriodAt(time.UnixMicro(min(table.End, r.Current.End)))+1)
		}
		tables, script.Acts = append(tables, table), append(script.Acts, acts)
	}
	script.Before = string(firstRunID(last + 1))
	script.Followers = targetsOf(tables[1:])
	return tables[0], script, nil
}

// advance takes a call's progress, which a remembered reply lacks. It reports whether the replay has started over.
func (j *judging) advance(reply scripts.Reply) (hasRestarted bool) {
	if len(reply) == 0 {
		return false
	}
	hasRestarted = reply.Text(0) != j.progress.Stamp
	j.progress = scripts.Progress{Stamp: reply.Text(0), From: reply.Text(1)}
	for i := 2; i < len(reply); i++ {
		j.progress.Held = append(j.progress.Held, scripts.Held{Key: reply.List(i).Text(0), SetBy: reply.List(i).Text(1)})
	}
	return hasRestarted
}

// tableOn returns the table of that board that took the run, if one did.
func (run *Run) tableOn(board *Rules, isSource bool) (_ keys.TableID, isTaken bool) {
	mark := " :"
	if !isSource {
		mark = " " + board.Board.Keys.Incarnation() + ":"
	}
	_, rest, _ := strings.Cut(run.takers, mark)
	period, _, _ := strings.Cut(rest, " ")
	id, err := keys.ParseTableID(period)
	return id, err == nil
}
