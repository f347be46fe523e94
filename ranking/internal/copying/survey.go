package copying

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

// survey is a store's registry and the states of its boards.
type survey struct {
	space keys.Space
	registry
	// names inverts the registry's boards.
	names  map[keys.Location]string
	states []page
	// attached maps each redisKey to its board's name.
	attached map[string]string
	// live counts the boards that are neither half created nor half deleted.
	live int
	// latest is the highest version of any.
	latest int64
}

func (s side) survey(ctx context.Context) (_ *survey, err error) {
	found := &survey{space: s.space, names: map[keys.Location]string{}, attached: map[string]string{}}
	if found.registry, err = s.readRegistry(ctx); err != nil {
		return nil, err
	}
	var stateKeys []string
	for name, location := range found.boards {
		found.names[keys.Location(location)] = name
		state := s.space.Board(keys.Location(location)).State()
		stateKeys = append(stateKeys, string(state.Marked), string(state.Plain))
	}
	hashes := map[string]map[string]string{}
	err = s.read(ctx, stateKeys, func(pages []page) error {
		found.states = append(found.states, pages...)
		for _, p := range pages {
			if p.keyType == typeHash {
				hashes[p.key] = withFields(hashes[p.key], p)
			}
		}
		return nil
	})
	for key, state := range hashes {
		found.note(found.boardOf(key), state)
	}
	return found, err
}

func (s *survey) note(board string, state map[string]string) {
	if state["revision"] == "" {
		return
	}
	version, _ := strconv.ParseInt(state["version"], 10, 64)
	s.live, s.latest = s.live+1, max(s.latest, version)
	var settings ranking.Settings
	_ = json.Unmarshal([]byte(state["settings"]), &settings) // a damaged board is copied as it is
	if settings.RedisKey != nil {
		s.attached[*settings.RedisKey] = board
	}
}

func (s *survey) attachedKeys() []string { return slices.Sorted(maps.Keys(s.attached)) }

// boardOf returns the name of the board that has key, or nothing.
func (s *survey) boardOf(key string) string {
	if e, ok := s.space.Explain(key); ok {
		return s.names[e.Location]
	}
	return s.attached[key]
}

// role is how a key of the source is copied.
type role int

const (
	// compared keys must not change while they are copied.
	compared role = iota
	// loose keys are right whenever they are read: profiles, and all that expires by itself.
	loose
	// surveyed keys are copied from the survey.
	surveyed
	ofJobs
)

func (s *survey) roleOf(key string) role {
	e, isKnown := s.space.Explain(key)
	switch {
	case !isKnown: // an attached set, or a later release's key
		return compared
	case e.Owner == keys.OfJobs:
		return ofJobs
	case e.Owner == keys.OfPlayer, e.End == keys.Expiring, e.Type == typeStream, e.Location != "" && s.names[e.Location] == "":
		return loose
	case e.End == keys.AsTombstone, key == string(s.space.Registry()):
		return surveyed
	}
	return compared
}
