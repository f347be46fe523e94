package boards

import (
	"context"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// The ids that clients keep lead back to their tables and runs.

// splitTableID inverts [Table.PublicID]. A board's name has no slash.
func splitTableID(public string) (start, board, scope string) {
	start, rest, _ := strings.Cut(public, ":")
	board, scope, _ = strings.Cut(rest, "/")
	return start, board, scope
}

// BoardOfTable returns the name in a [Table.PublicID].
func BoardOfTable(public string) string {
	_, board, _ := splitTableID(public)
	return board
}

// TableByID returns the kept table that has that [Table.PublicID], or nil.
func (r *Rules) TableByID(public string) *Table {
	start, _, scope := splitTableID(public)
	micros, _ := strconv.ParseInt(start, 10, 64) // the ids are compared in the end
	at := time.UnixMicro(micros)
	if at.Year() < 1 || at.Year() > 9999 {
		return nil
	}
	table, err := r.Kept("id", keys.TableID{Period: r.PeriodAt(at)})
	if err == nil {
		table, err = table.In(r.parseScope(scope))
	}
	if err != nil || table.PublicID != public {
		return nil
	}
	return table
}

// BoardOfRun returns the name in what [RunID.On] made.
func BoardOfRun(public string) string {
	text, _ := base64.RawURLEncoding.DecodeString(public)
	_, board, _ := strings.Cut(strings.TrimPrefix(string(text), runIDPrefix), ":")
	return board
}

// KeptRun returns the run with that public id, if the board keeps its period.
func (r *Rules) KeptRun(ctx context.Context, public string) (*Run, error) {
	id, ok := ParseRunID(public, r.Board.Name)
	if !ok || r.hasExpired(keys.TableID{Period: id.period()}) {
		return nil, errNoSuchRun
	}
	return r.Board.existingRun(ctx, id)
}

// IsPublic reports whether others than its player may see the run.
func (b *Board) IsPublic(ctx context.Context, run *Run) (bool, error) {
	found, err := b.readRuns(ctx, &scripts.Runs{
		Player: &run.PlayerID, Statuses: []string{"C"}, From: string(run.ID), Before: string(run.ID) + "~", Count: 1,
		PublicPeriod: new(keys.TableID{Period: run.ID.period()}.String()),
	})
	return len(found) > 0 && found[0].ID == run.ID, err
}
