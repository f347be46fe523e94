package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Events is a board's rules for them.
type Events struct {
	LeaderChanged, PlayersPassed, PeriodEnded, PeriodFinal, RunProposed bool
	Top                                                                 int
	// EndsAt is set without a schedule.
	EndsAt *int64
	// Subject is published on Channel when an event has none before it.
	Channel, Subject string
}

// Dequeue takes the first event out if its id is Done. It replies "ok" and the one that is first then, or nothing.
type Dequeue struct {
	Window
	Board     Board
	Nothing   keys.Key
	Done      string
	IsGivenUp bool
	// Period is the current one.
	Period int64
}

// Purge looks through some waiting events after an id, and drops those that name the player. Its text is the id to go on after.
type Purge struct {
	Write
	Player, After string
}
