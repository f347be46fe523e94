package boards

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Erase takes the player out of the current period, with their values and divisions. It does so on the board's whole
// family in one step, so that a score that comes meanwhile stays on all of it or on none.
// It returns how many entries there were, and the board's own table.
func (b *Board) Erase(ctx context.Context, playerID string) (removed int, _ *Table, _ error) {
	erase := func(source *Board) (written, error) {
		return source.writeOnce(ctx, inCurrent(&scripts.Erase{Player: playerID}))
	}
	source := b.Rules().Settings.Source
	if source == nil {
		done, err := erase(b)
		return len(done.text), done.Table, err
	}
	done, err := On(ctx, b.registry, *source, erase)
	if err != nil {
		return 0, nil, err
	}
	n := done.Rules.follower(b.Keys.Incarnation())
	if n < 0 {
		return len(done.text), nil, b.gone
	}
	return len(done.text), done.Rules.followers[n].Current, nil
}

// EraseFrom takes the player out of those tables but the one of a period that is done, and returns how many entries there were.
func (b *Board) EraseFrom(ctx context.Context, tables []keys.TableID, done int64, playerID string) (int, error) {
	tables = slices.DeleteFunc(tables, func(id keys.TableID) bool { return id.Period == done })
	removed, _, err := b.writeEach(ctx, tables, &scripts.Erase{Player: playerID})
	return removed, err
}
