package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var modelEventKinds = []ranking.EventKind{ranking.LeaderChanged, ranking.PlayersPassed, ranking.PeriodEnded, ranking.RunProposed}

// modelEvent is one that waits, with its period's label.
type modelEvent struct {
	*Event
	period string
}

func (e modelEvent) line() string { return fmt.Sprintln(e.period, eventLine(e.Event), e.RunID) }

func (b *member) expect(m *model, e *Event) {
	if b.Events != nil {
		b.events = append(b.events, modelEvent{e, m.label()})
	}
}

// expectLeaders notes who stands in each first row. An erasure's changes are not announced.
func (r *trial) expectLeaders(isAnnounced bool) {
	for _, b := range r.family {
		for ago := range b.kept() {
			m := b.ago(ago)
			previous := m.leader
			if m.leader = ""; len(m.shown) == 0 {
				continue
			}
			first := m.sorted()[0]
			if m.leader = first.player; isAnnounced && m.leader != previous {
				score := b.scoresOf(first.columns)[0].Text(b.Decimals)
				b.expect(m, &Event{Kind: ranking.LeaderChanged, PlayerID: m.leader, ScoreText: score, PreviousPlayerID: previous})
			}
		}
	}
}

// expectPassed takes the rows before the player's score.
func (b *member) expectPassed(player string, before []*modelEntry) {
	m := b.ago(0)
	after := m.sorted()
	event := &Event{Kind: ranking.PlayersPassed, PlayerID: player, Rank: *m.rank(player)}
	for row, other := range before {
		if b.Events == nil || row == b.Events.Top || other.player == player {
			break
		}
		if slices.Index(after, other) > slices.Index(after, m.shown[player]) {
			event.Passed = append(event.Passed, PassedPlayer{other.player, *m.rank(other.player)})
		}
	}
	if event.Passed != nil {
		b.expect(m, event)
	}
}

// expectEnds does the announcing job's work on each board that has had an end since then.
func (r *trial) expectEnds(since time.Time) {
	for _, b := range r.family {
		for _, m := range b.periods {
			end := m.end()
			if b.Events == nil || end == nil || end.After(r.now) || end == b.endedAt || b.Schedule != nil && !end.After(since) {
				continue
			}
			if b.endedAt = end; len(m.shown) > 0 || b.Schedule == nil {
				b.expect(m, &Event{Kind: ranking.PeriodEnded, Count: len(m.shown)})
			}
			r.turnTo(b)
			_, _, err := r.board().Announce(r.Context())
			require.NoError(r, err, r.where)
			b.version = r.table().Version
		}
	}
}

func (b *member) dropEventsOf(player string) {
	waited := len(b.events)
	b.events = slices.DeleteFunc(b.events, func(e modelEvent) bool {
		return e.PlayerID == player || e.PreviousPlayerID == player || slices.ContainsFunc(e.Passed, func(p PassedPlayer) bool { return p.PlayerID == player })
	})
	if dropped := waited - len(b.events); dropped > 0 {
		b.expect(b.ago(0), &Event{Kind: ranking.EventsDropped, Count: dropped})
	}
}

// compareEvents delivers all that has waited since the start.
func (r *trial) compareEvents() {
	want, got, count := map[string][]string{}, map[string][]string{}, 0
	for _, b := range r.family {
		for _, e := range b.events {
			want[b.Name] = append(want[b.Name], e.line())
			count++
		}
	}
	ids := map[string]bool{}
	for _, e := range r.deliver(must(r.Backlog(r.Context())).Events) {
		got[e.Board], ids[e.ID] = append(got[e.Board], modelEvent{e, labelOf(e.Period)}.line()), true
	}
	r.equal(want, got)
	require.Len(r, ids, count)
	r.seen["event"] += count
}
