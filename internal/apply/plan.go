package apply

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

type action string

const (
	create action = "create"
	update action = "update"
	leave  action = "leave"
)

// step is what one board of the file needs.
type step struct {
	board *board
	isNew bool
	// changes are from the server's settings, or for a new board from the defaults.
	changes []change
}

func (s *step) action() action {
	switch {
	case s.isNew:
		return create
	case len(s.changes) > 0:
		return update
	}
	return leave
}

// updateInput has only the settings that differ, so never one that a follower inherits.
func (s *step) updateInput() map[string]any {
	input := map[string]any{}
	for _, c := range s.changes {
		if field := updateField(c.path); field == "keep" {
			input[field] = s.board.settings.Schedule.Keep
		} else {
			input[field] = s.board.input[field]
		}
	}
	return input
}

type planner struct {
	inFile   map[string]*board
	existing map[string]*existingBoard
	// newFollowers counts, for each source, those that the steps so far create.
	newFollowers map[string]int
}

// plan returns the steps in the order to write them. With an error, they are those of the boards that could be compared.
func plan(boards []*board, existing map[string]*existingBoard) ([]*step, error) {
	p := planner{inFile: map[string]*board{}, existing: existing, newFollowers: map[string]int{}}
	for _, b := range boards {
		p.inFile[b.settings.Name] = b
	}
	var steps []*step
	var problems []error
	for _, b := range slices.SortedStableFunc(slices.Values(boards), func(a, b *board) int { return cmp.Compare(turn(a), turn(b)) }) {
		step, refusals := p.stepFor(b)
		if step != nil {
			steps = append(steps, step)
		}
		for _, refusal := range refusals {
			problems = append(problems, b.blame(refusal))
		}
	}
	return steps, joinProblems(problems)
}

// turn puts followers after their sources. First of all come boards with a redisKey: the API cannot
// say beforehand whether a key can be attached, and a refusal is best met while nothing is written.
func turn(b *board) int {
	switch {
	case b.settings.RedisKey != nil:
		return 0
	case b.settings.Source == nil:
		return 1
	}
	return 2
}

func (p *planner) stepFor(b *board) (*step, []error) {
	wanted, existing := b.settings, p.existing[b.settings.Name]
	current := ranking.Settings{Name: wanted.Name}
	if existing != nil {
		current = existing.Settings
	}
	current, err := current.Normalized()
	if err == nil && wanted.Source != nil {
		err = p.follow(&wanted, &current, existing == nil)
	}
	if err == nil {
		wanted, err = wanted.Normalized()
	}
	if err != nil {
		return nil, []error{err}
	}
	s := &step{board: b, isNew: existing == nil, changes: differences(current, wanted)}
	if s.isNew {
		return s, nil
	}
	return s, checkUpdate(existing, &wanted, s.changes)
}

// follow gives a follower what its source will have by the time that it is written.
func (p *planner) follow(wanted, current *ranking.Settings, isNew bool) error {
	name := *wanted.Source
	var source *ranking.Settings
	var followers int
	if existing := p.existing[name]; existing != nil {
		source, followers = &existing.Settings, len(existing.Followers)
	}
	if b := p.inFile[name]; b != nil {
		source = &b.settings
	}
	if source == nil {
		return fmt.Errorf("source: there is no board %q in the file or on the server; add it", name)
	}
	if err := checkFollower(wanted, source); err != nil {
		return err
	}
	// The source's own step brings the follower these, so they are no difference here.
	inherit(wanted, source)
	inherit(current, source)
	if !isNew {
		return nil
	}
	p.newFollowers[name]++
	return checkFollowerCount(name, followers+p.newFollowers[name])
}
