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
	// entry is a private copy. It and total are as of the first so many of the table's moves.
	entry        *store.Entry
	total, moves int
	// stale is set if they are unknown, and expired if another program may have changed them.
	stale, expired bool
	// hasMoved is set if the player's own move has not been sent.
	hasMoved bool

	mailbox[*Standing]
	// sent is the last value, and sentFrom the id of its table.
	sent     *Standing
	sentFrom string
	// These are its places in standings.all and standings.byPlayer.
	index, indexOfPlayer int
}

func (s *standingSubscriber) watch(t *liveTable) {
	s.table, s.entry, s.stale = t, nil, true
	t.standings.add(s)
}

func (s *standingSubscriber) unwatch() {
	s.table.room.giveUpTurn(&s.timing)
	s.table.standings.remove(s)
	s.table.release()
	s.table = nil
}

// set takes the entry as it stands after all the table's moves so far.
func (s *standingSubscriber) set(entry *store.Entry, total int) {
	s.entry, s.total, s.moves = entry.Clone(), total, s.table.standings.moves.count()
}

// catchUp shifts the entry by the moves that it has missed, none of which is the player's own.
func (s *standingSubscriber) catchUp() {
	if log := &s.table.standings.moves; s.moves < log.count() {
		if s.entry != nil && !s.stale {
			log.shift(s.entry, s.moves)
		}
		s.total, s.moves = log.last().Total, log.count()
	}
}

func (s *standingSubscriber) hasNews() bool {
	s.catchUp()
	return !s.stale && (s.sent == nil || !s.sent.Entry.Same(s.entry) || s.sentFrom != s.table.table.ID())
}

func (*standingSubscriber) rows() int        { return 1 }
func (s *standingSubscriber) isUrgent() bool { return s.hasMoved }

func (s *standingSubscriber) deliver(now time.Time) {
	switch ts := &s.table.room.turns; {
	case !s.hasNews():
		s.hasMoved = false
	case s.hasProfile && s.entry != nil:
		ts.withProfiles = append(ts.withProfiles, s)
	default:
		s.flush(s.entry.Clone(), now)
	}
}

// sendWithProfiles reads the profiles of a burst together. If that fails, its standings wait for the next try.
func (r *room) sendWithProfiles(ctx context.Context) {
	subscribers := r.turns.withProfiles
	if r.turns.withProfiles = nil; len(subscribers) == 0 {
		return
	}
	page := &store.Page{}
	for _, s := range subscribers {
		page.Entries = append(page.Entries, s.entry)
	}
	page = page.First(len(subscribers))
	if r.due(r.retryAt, time.Now()) {
		if _, err := page.Entries[0].Player(ctx); err == nil {
			now := time.Now()
			for i, s := range subscribers {
				s.flush(page.Entries[i], now)
			}
			return
		}
		r.retryLater()
	}
	for _, s := range subscribers {
		r.rest(s, r.retryAt)
	}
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
	s.sent, s.sentFrom, s.hasMoved = standing, table.ID(), false
}
