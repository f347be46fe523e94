package store

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/events"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Event is something that a board reports, as its Events ask. It is stored in the same step as its cause.
type Event struct {
	// ID is the same on every try, and no other event's.
	ID    string
	Kind  ranking.EventKind
	Time  time.Time
	Board string
	// Period is nil without a schedule.
	Period  *ranking.Period
	Version int64

	// PlayerID is the new leader, the one who passed others, or the one who proposed.
	PlayerID string
	// ScoreText is the leader's or the proposal's score, with exactly the board's decimals.
	ScoreText string
	// PreviousPlayerID is the leader before, or empty.
	PreviousPlayerID string
	// Rank is that of the one who passed, and Passed the others with their new ranks, best first.
	Rank   int
	Passed []PassedPlayer
	RunID  string
	// Count is a period's entries, or the events that were dropped.
	Count int
}

// PassedPlayer is one whom a score has passed.
type PassedPlayer struct {
	PlayerID string
	Rank     int
}

// DeliverEvents calls send with every board's events until ctx ends: at least once each, and in order for its board.
// Processes that call it share the work, and take over from one that dies. Boards are served concurrently.
// A call of send has 10 s. One that fails is repeated, for 24 hours, and holds up the board's later events.
// If the write that caused the event was in a sampled OpenTelemetry span, that is the remote span of send's context.
func (s *Store) DeliverEvents(ctx context.Context, send func(context.Context, *Event) error) {
	courier := &events.Courier{Boards: s.boards, Listener: s.listener, Logger: s.logger}
	courier.Send = func(ctx context.Context, e *events.Event) error { return send(ctx, s.eventOf(e)) }
	courier.Serve(ctx)
}

func (s *Store) eventOf(stored *events.Event) *Event {
	e := &Event{
		ID: stored.ID, Kind: stored.Kind, Time: stored.Time,
		Board: stored.Table.Rules.Board.Name, Period: stored.Table.Period, Version: stored.Version,
	}
	if len(stored.Players) == 0 {
		e.Count = stored.Count()
		return e
	}
	e.PlayerID = stored.Players[0].ID
	if stored.Key != "" {
		entry := s.entry(stored.Table, stored.Key, e.PlayerID, records.Note{})
		e.ScoreText = entry.ScoreText()
	}
	switch others := stored.Players[1:]; {
	case e.Kind == ranking.RunProposed:
		e.RunID = boards.RunID(stored.Detail).On(e.Board)
	case e.Kind == ranking.PlayersPassed:
		e.Rank = stored.Players[0].Rank
		for _, other := range others {
			e.Passed = append(e.Passed, PassedPlayer{PlayerID: other.ID, Rank: other.Rank})
		}
	case len(others) > 0:
		e.PreviousPlayerID = others[0].ID
	}
	return e
}

// Backlog is the events that wait for delivery, on all boards.
type Backlog struct {
	Events int
	// Oldest is when the one that has waited longest was stored, or zero.
	Oldest time.Time
}

// Backlog asks each board that has events.
func (s *Store) Backlog(ctx context.Context) (total Backlog, _ error) {
	backlogs, err := events.Backlogs(ctx, s.boards)
	for _, backlog := range backlogs {
		if total.Events += backlog.Count; total.Oldest.IsZero() || backlog.Since.Before(total.Oldest) {
			total.Oldest = backlog.Since
		}
	}
	return total, err
}
