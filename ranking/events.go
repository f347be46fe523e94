package ranking

import (
	"cmp"
	"slices"
)

const defaultEventsTop, maxEventsTop = 10, 100

// EventKind is something that a board can report.
type EventKind string

// The kinds, spelled as in the GraphQL API. More may come.
const (
	LeaderChanged EventKind = "LEADER_CHANGED"
	PlayersPassed EventKind = "PLAYERS_PASSED"
	PeriodEnded   EventKind = "PERIOD_ENDED"
	PeriodFinal   EventKind = "PERIOD_FINAL"
	RunProposed   EventKind = "RUN_PROPOSED"
	// EventsDropped says that others were given up. It is always on, and cannot be chosen.
	EventsDropped EventKind = "EVENTS_DROPPED"
)

var choosableEvents = []EventKind{LeaderChanged, PlayersPassed, PeriodEnded, PeriodFinal, RunProposed}

// EventRules says which events a board stores for delivery.
type EventRules struct {
	Kinds []EventKind `json:"kinds"`
	// Top is how many rows of the whole table [PlayersPassed] covers: 1 to 100, and 10 by default.
	Top int `json:"top"`
}

// Reports tells whether the board stores events of that kind.
func (s *Settings) Reports(kind EventKind) bool {
	return s.Events != nil && slices.Contains(s.Events.Kinds, kind)
}

func (s *Settings) normalizeEvents() error {
	if s.Events == nil {
		return nil
	}
	rules := EventRules{Kinds: []EventKind{}, Top: cmp.Or(s.Events.Top, defaultEventsTop)}
	for _, kind := range s.Events.Kinds {
		if !slices.Contains(choosableEvents, kind) {
			return Errorf(InvalidInput, "events.kinds: %.40q is not one of %v", kind, choosableEvents)
		}
		if !slices.Contains(rules.Kinds, kind) {
			rules.Kinds = append(rules.Kinds, kind)
		}
	}
	if s.Events = &rules; rules.Top < 1 || rules.Top > maxEventsTop {
		return Errorf(InvalidInput, "events.top: must be from 1 to %d", maxEventsTop)
	}
	return nil
}
