package boards

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// plainLevel is that of a board that uses no [Feature]. Every release serves it.
const plainLevel = 1

// Feature is something that a board may use, and that a server of a lower level would get wrong.
type Feature struct {
	// Level is above that of every feature of an earlier release.
	Level  int
	UsedBy func(*ranking.Settings) bool
	// Module, if not empty, names the Lua that scripts get if the board or a follower uses the feature.
	Module string
}

// Features are all that a release knows. Projections run in this order.
type Features []Feature

// ErrAboveLevel is the cause when a board is refused for its level. Only another server can help.
var ErrAboveLevel = errors.New("the leaderboard is above this release's level")

// Level returns the highest among them.
func (fs Features) Level() int {
	level := plainLevel
	for _, f := range fs {
		level = max(level, f.Level)
	}
	return level
}

func (fs Features) usedBy(settings *ranking.Settings) (used Features) {
	for _, f := range fs {
		if f.UsedBy(settings) {
			used = append(used, f)
		}
	}
	return used
}

// LevelOf returns the level that a board with those settings needs.
func (fs Features) LevelOf(settings *ranking.Settings) int { return fs.usedBy(settings).Level() }

func (fs Features) variantOf(r *Rules) *scripts.Variant {
	var modules []string
	for _, f := range fs {
		isUsedBy := func(r *Rules) bool { return f.UsedBy(r.Settings) }
		if f.Module != "" && (isUsedBy(r) || slices.ContainsFunc(r.followers, isUsedBy)) {
			modules = append(modules, f.Module)
		}
	}
	return scripts.VariantOf(r.Settings.Encoding, modules...)
}

func (fs Features) check(board string, level int) error {
	if level <= fs.Level() {
		return nil
	}
	return &ranking.Error{
		Code:    ranking.Unavailable,
		Message: fmt.Sprintf("leaderboard: %q needs features of level %d, and this server has level %d; upgrade Tiebreak", board, level, fs.Level()),
		Cause:   ErrAboveLevel,
	}
}
