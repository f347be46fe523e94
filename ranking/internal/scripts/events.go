package scripts

import (
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Events is a board's rules for them.
type Events struct {
	LeaderChanged, PlayersPassed, PeriodEnded, PeriodFinal, RunProposed bool
	Top                                                                 int
	// EndsAt is set without a schedule.
	EndsAt *int64
	// Subject is published on Channel when an event has none before it.
	Channel, Subject string
	// Span is kept with the events that the write causes. Scores have their own, in [Extras].
	Span spans.Stored
}

// SetSpan names the write's cause to each of its boards that has events.
func (w *Write) SetSpan(span spans.Stored) {
	w.setSpan(span)
	for _, follower := range w.Followers {
		follower.setSpan(span)
	}
}

// setSpan copies the events' rules, which all of a board's writes share. The layout is this write's own.
func (t Target) setSpan(span spans.Stored) {
	if t.Layout != nil && t.Layout.Events != nil {
		t.Layout.Events = new(*t.Layout.Events)
		t.Layout.Events.Span = span
	}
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
