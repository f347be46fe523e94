package admin

import (
	"context"
	"strings"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
)

// Delete removes a board with all its tables, and reports whether there was one.
func (a *Admin) Delete(ctx context.Context, name string, seen *int64) (bool, error) {
	return a.delete(ctx, name, true, seen)
}

// finishDeleting clears a name whose deletion or creation was interrupted. It leaves a live board alone.
func (a *Admin) finishDeleting(ctx context.Context, name string) error {
	_, err := a.delete(ctx, name, false, nil)
	return err
}

func (a *Admin) delete(ctx context.Context, name string, evenIfLive bool, seen *int64) (bool, error) {
	for range boards.MaxRounds {
		location, err := a.boards.Locate(ctx, name)
		if err != nil || location == "" {
			return false, err
		}
		b := a.boards.At(name, location)
		state, err := b.Describe(ctx)
		if err != nil || state.Revision != 0 && !evenIfLive {
			return false, err
		}
		if err := state.CheckDeletable(); err != nil {
			return false, err
		}
		var buried, wasLive bool
		// Once the board is gone for everyone, a caller who leaves should not leave its keys behind.
		err = a.jobs.Run(context.WithoutCancel(ctx), jobs.Job{
			Kind: deleteKind, Subject: b.Subject(), Step: a.clearing(b.Subject()),
			Start: func() (err error) {
				buried, wasLive, err = b.Bury(ctx, state, seen)
				return err
			},
		})
		if buried || err != nil {
			return wasLive, err
		}
	}
	return false, boards.ErrContended
}

// searchingAt starts the position of a deletion that has come to its search. The cursor follows.
const searchingAt = "search "

// clearing drops a buried board's tables and receipts, and then frees its name. The subject is "name location".
func (a *Admin) clearing(subject string) jobs.Step {
	b := a.boards.AtSubject(subject)
	return func(ctx context.Context, position string) (string, error) {
		state, err := b.Describe(ctx)
		if err != nil || !state.IsBuried {
			return "", err
		}
		cursor, isSearching := strings.CutPrefix(position, searchingAt)
		if !isSearching {
			if more, err := dropIndexed(ctx, b); err != nil {
				return "", err
			} else if more {
				return moreIndexed, nil
			}
			cursor = ""
		}
		if cursor, err = b.DropUnindexedReceipts(ctx, cursor); err != nil {
			return "", err
		} else if cursor != "" {
			return searchingAt + cursor, nil
		}
		return "", b.Release(ctx, state)
	}
}

// dropIndexed unlinks some tables or receipts, and reports whether there may be more.
func dropIndexed(ctx context.Context, b *boards.Board) (more bool, _ error) {
	if more, err := b.SweepAll(ctx); more || err != nil {
		return true, err
	}
	return b.DropReceipts(ctx)
}
