package boards

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// ErrMoreRuns says that [Board.Erase] has dropped only some of the player's runs, and must be called again.
var ErrMoreRuns = errors.New("the player has more runs")

// Erase takes the player out of the current period, with their runs, values and divisions. It does so on the board's whole
// family in one step, so that a score that comes meanwhile stays on all of it or on none.
// It returns how many entries there were, and the board's own table.
func (b *Board) Erase(ctx context.Context, playerID string) (removed int, _ *Table, _ error) {
	erase := func(source *Board) (written, error) {
		done, err := source.writeOnce(ctx, inCurrent(eraseScript(playerID)))
		if done.text == "+" {
			return written{}, ErrMoreRuns
		}
		return done, err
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
	removed, _, err := b.writeEach(ctx, tables, eraseScript(playerID))
	return removed, err
}

func eraseScript(playerID string) *scripts.Erase {
	return &scripts.Erase{Player: playerID, Salt: rand.Text()}
}
