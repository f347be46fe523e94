// Package events takes what boards have stored in their outboxes to a receiver, and announces what no request causes.
package events

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Event is one that waits in an outbox, as lua/lib/outbox.lua describes it.
type Event struct {
	// ID is the same on every try, and no other event's.
	ID      string
	Kind    ranking.EventKind
	Time    time.Time
	Table   *boards.Table
	Version int64
	// Detail is a count or a run's id.
	Detail  string
	Players []Player
	// Key is the first player's, if the kind has a score.
	Key string

	// number is the id in the outbox, which is also about when it was stored.
	number string
	// cause is empty unless that was traced.
	cause spans.Stored
}

// Player is one whom an event names.
type Player struct {
	ID   string
	Rank int
}

var kinds = map[string]ranking.EventKind{
	"L": ranking.LeaderChanged, "P": ranking.PlayersPassed, "E": ranking.PeriodEnded, "F": ranking.PeriodFinal,
	"R": ranking.RunProposed, "D": ranking.EventsDropped,
}

func parse(r *boards.Rules, stored string) (*Event, error) {
	text, key, _ := strings.Cut(stored, "\r")
	lines := strings.Split(text, "\n")
	head := strings.Split(lines[0], " ")
	if len(head) < 6 || len(head) > 7 || kinds[head[0]] == "" {
		return nil, records.ErrMalformed
	}
	id := sha256.Sum256([]byte(r.Board.Keys.Base + head[1]))
	e := &Event{
		ID: "evt_" + hex.EncodeToString(id[:16]), number: head[1], Kind: kinds[head[0]], Time: timeOf(head[2]),
		Table: r.Table(keys.TableID{Period: numberOf(head[3])}), Version: numberOf(head[4]), Detail: head[5], Key: key,
	}
	if len(head) == 7 {
		e.cause = spans.Stored(head[6])
	}
	if e.Kind == ranking.PeriodEnded && e.Table.Period != nil {
		e.Time = e.Table.Period.End
	}
	for _, line := range lines[1:] {
		playerID, rank, _ := strings.Cut(line, "\t")
		e.Players = append(e.Players, Player{ID: playerID, Rank: int(numberOf(rank))})
	}
	return e, nil
}

// Count returns the Detail of a kind that has a count.
func (e *Event) Count() int { return int(numberOf(e.Detail)) }

// numberOf takes what a script or a job printed, or nothing for 0.
func numberOf(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

func timeOf(micros string) time.Time { return time.UnixMicro(numberOf(micros)).UTC() }
