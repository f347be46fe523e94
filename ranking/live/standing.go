package live

import (
	"cmp"
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// StandingOptions picks a player to watch.
type StandingOptions struct {
	Board    string
	Table    Choice
	PlayerID string
	// Throttle, up to a minute, is the least time between two values. The last state always arrives.
	Throttle time.Duration
	// Profile holds each value back until its entry's profile has been read, so that asking for that cannot fail.
	Profile bool
	Allow   store.Guard
}

// Standing is one player's place in the current period.
type Standing struct {
	// Entry is nil while the player has none.
	Entry *store.Entry
	// PreviousRank is the rank in the value that this subscription delivered before.
	PreviousRank *int
	Total        int
	Period       *ranking.Period
	Version      int64
}

// Standing delivers a player's standing at once, and then whenever their entry or rank changes, also
// when others pass them. Ranks are worked out from the board's changes, without asking Redis.
func (h *Hub) Standing(ctx context.Context, options StandingOptions) (*Subscription[*Standing], error) {
	if err := cmp.Or(ranking.ValidatePlayerID("playerId", options.PlayerID), checkThrottle(options.Throttle)); err != nil {
		return nil, err
	}
	s := &standingSubscriber{playerID: options.PlayerID, hasProfile: options.Profile, mailbox: newMailbox[*Standing](options.Throttle)}
	if err := h.joinTable(ctx, options.Board, options.Table, options.Allow, s); err != nil {
		return nil, err
	}
	return s.subscription, nil
}

type standingSubscriber struct {
	table      *liveTable
	playerID   string
	hasProfile bool
	entry      *store.Entry // a private copy, kept up to date
	total      int
	stale      bool
	dirty      bool // may differ from sent

	mailbox[*Standing]
	// sent is the last value, and sentFrom the id of its table.
	sent     *Standing
	sentFrom string
	index    int // in standings.all
}

func (s *standingSubscriber) watch(t *liveTable) {
	s.table, s.entry, s.stale = t, nil, true
	t.standings.add(s)
}

func (s *standingSubscriber) unwatch() {
	s.table.standings.remove(s)
	s.table.release()
	s.table = nil
}

func (s *standingSubscriber) flush(entry *store.Entry, now time.Time) {
	table := s.table.table
	standing := &Standing{Entry: entry, Total: s.total, Period: table.Period, Version: s.table.room.head.Version}
	if unread, ok := s.withdraw(); ok {
		standing.PreviousRank = unread.PreviousRank
	} else if s.sent != nil && s.sent.Entry != nil {
		standing.PreviousRank = new(s.sent.Entry.Rank)
	}
	s.send(standing, now)
	s.sent, s.sentFrom, s.dirty = standing, table.ID(), false
}
