package apply

import (
	"errors"
	"fmt"

	"github.com/tiebreak/tiebreak/internal/apiclient"
)

// checkPrefix refuses the boards that the key's prefix keeps it from writing, so that none of the others is written first.
func checkPrefix(viewer apiclient.Viewer, boards []*board, existing map[string]*existingBoard) error {
	if viewer.Prefix == "" {
		return nil
	}
	var problems []error
	for _, b := range boards {
		if err := viewer.CheckBoard(b.settings.Name); err != nil {
			problems = append(problems, b.blame(fmt.Errorf("name: %w", err)))
		} else if b.settings.Source != nil {
			if err := viewer.CheckBoard(*b.settings.Source); err != nil {
				problems = append(problems, b.blame(fmt.Errorf("source: %w", err)))
			}
		}
		if b.settings.RedisKey != nil && existing[b.settings.Name] == nil {
			problems = append(problems, b.blame(errors.New("redisKey: a key with a prefix cannot attach one: pass another --api-key")))
		}
	}
	return joinProblems(problems)
}
