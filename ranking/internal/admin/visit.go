package admin

import (
	"context"
	"errors"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// visit is how far an erasure has come on one board: first the runs and entries, then the ban, the events, the leftovers and the history.
type visit struct {
	Board string `json:"board"`
	// Before is set while other periods remain than First, the one that was current.
	Before *int64 `json:"before,omitempty"`
	First  int64  `json:"first,omitempty"`
	// UpTo is set once the entries and the ban are gone. The history until then remains, after After.
	After int64 `json:"after,omitempty"`
	UpTo  int64 `json:"upTo,omitempty"`
	// HasLeftovers is set from then until the receipts are gone, and the tables that wait for a sweep.
	HasLeftovers bool `json:"hasLeftovers,omitempty"`
	// EventsAfter is set while waiting events remain to be looked through.
	EventsAfter string `json:"eventsAfter,omitempty"`

	done bool
}

// advance does a bounded part of a visit, which on most boards is all of it.
func (e *erasure) advance(ctx context.Context, v *visit) error {
	next, err := boards.On(ctx, e.boards, v.Board, func(b *boards.Board) (next visit, err error) {
		if next = *v; next.UpTo == 0 {
			if err := e.removeEntries(ctx, b, &next); err != nil || next.Before != nil {
				return next, err
			}
			// The ban goes after the entries, which lifting it would put back.
			lifted, err := b.EraseBan(ctx, e.playerID)
			if err != nil {
				return next, err
			}
			next.UpTo, next.HasLeftovers = lifted.Snapshot.Version, true
			if !lifted.Snapshot.Rules.IsPlain() {
				next.EventsAfter = "0"
			}
		}
		if next.EventsAfter != "" {
			if next.EventsAfter, err = b.DropEventsOf(ctx, e.playerID, next.EventsAfter); err != nil || next.EventsAfter != "" {
				return next, err
			}
		}
		if next.HasLeftovers {
			if next.HasLeftovers, err = e.dropLeftovers(ctx, b); err != nil || next.HasLeftovers {
				return next, err
			}
		}
		next.After, err = b.ForgetIfNamed(ctx, e.playerID, next.After, next.UpTo)
		next.done = next.After == 0
		return next, err
	})
	if errors.Is(err, boards.ErrMoreRuns) {
		return nil
	}
	if ranking.CodeOf(err) == ranking.NotFound {
		// A deletion that was interrupted may have left entries behind.
		next.done, err = true, e.finishDeleting(ctx, v.Board)
	}
	if err == nil {
		*v = next
	}
	return err
}

func (e *erasure) dropLeftovers(ctx context.Context, b *boards.Board) (more bool, _ error) {
	current, _, err := b.Current(ctx)
	if err == nil && current.Rules.HasScopes() {
		more, err = current.Rules.Sweep(ctx)
	}
	if more || err != nil {
		return true, err
	}
	return b.DropReceiptsOf(ctx, e.playerID)
}

func (e *erasure) removeEntries(ctx context.Context, b *boards.Board, v *visit) error {
	if v.Before == nil {
		// Unprobed, as a COMPOSITE table has no hash of its players.
		removed, current, err := b.Erase(ctx, e.playerID)
		e.removed.Add(int64(removed))
		if err != nil || current.Period == nil {
			return err
		}
		v.Before, v.First = new(int64(boards.Endless)), current.ID.Period
	}
	tables, before, err := b.PeriodsWith(ctx, e.playerID, *v.Before, b.Keys.ByPlayerOfTable)
	if err != nil {
		return err
	}
	removed, err := b.EraseFrom(ctx, tables, v.First, e.playerID)
	e.removed.Add(int64(removed))
	v.Before = before
	return err
}
