package live

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const maxTableRows = 100

// TableOptions picks the rows of a live table: the top ones by default.
type TableOptions struct {
	Board string
	Table Choice
	// First is the number of rows, from 1 to 100.
	First int
	// Around centres the rows on a player.
	Around *string
	// PlayerIDs, if not nil, takes the best rows among up to 1,000 players.
	PlayerIDs []string
	// Throttle, up to a minute, is the least time between two values. The last state always arrives.
	Throttle time.Duration
	// Profiles and Totals make a change to a row's profile, or to the table's size, count as a change.
	// Either shows within 3 seconds.
	Profiles, Totals bool
	// Segments does so for a change to a row's values in segments, which shows at once.
	Segments bool
	// Tiers does so for a change to the board's tiers, and to the table's size if one of those is a percentage.
	Tiers bool
	Allow store.Guard
}

// Table delivers rows of the current period at once, and then whenever they change.
// The rows are worked out from the board's changes, and subscriptions with the same options share them.
func (h *Hub) Table(ctx context.Context, options TableOptions) (*Subscription[*store.Page], error) {
	key, err := options.key()
	if err != nil {
		return nil, err
	}
	s := &rowsSubscriber{key: key, mailbox: newMailbox[*store.Page](options.Throttle)}
	if err := h.joinTable(ctx, options.Board, options.Table, options.Allow, s); err != nil {
		return nil, err
	}
	return s.subscription, nil
}

// rowsSubscriber gets the rows of the view that has its key.
type rowsSubscriber struct {
	mailbox[*store.Page]
	key   viewKey
	table *liveTable
	view  *view
	// edition is the view's last that was sent.
	edition int
}

func (s *rowsSubscriber) watch(t *liveTable) {
	s.table, s.edition = t, 0
	v := t.views[s.key]
	if v == nil {
		v = newView(s.key, t.table)
		t.views[s.key] = v
	}
	s.view, v.arrivals[s] = v, struct{}{}
}

func (s *rowsSubscriber) unwatch() {
	s.table.room.giveUpTurn(&s.timing)
	v := s.view
	delete(v.subscribers, s)
	delete(v.newcomers, s)
	if delete(v.arrivals, s); len(v.subscribers)+len(v.newcomers)+len(v.arrivals) == 0 {
		delete(s.table.views, s.key)
		s.table.release()
	}
}

func (s *rowsSubscriber) rows() int    { return len(s.view.published.page.Entries) }
func (*rowsSubscriber) isUrgent() bool { return false }

func (s *rowsSubscriber) deliver(now time.Time) {
	s.withdraw()
	s.send(s.view.published.page, now)
	s.edition = s.view.edition
}

type viewKey struct {
	first                                         int
	around, among                                 bool
	playerLines                                   string // sorted
	throttle                                      time.Duration
	hasProfiles, hasTotals, hasSegments, hasTiers bool
}

func (o *TableOptions) key() (viewKey, error) {
	key := viewKey{
		first: o.First, around: o.Around != nil, among: o.PlayerIDs != nil, throttle: o.Throttle,
		hasProfiles: o.Profiles, hasTotals: o.Totals, hasSegments: o.Segments, hasTiers: o.Tiers,
	}
	err := cmp.Or(checkThrottle(o.Throttle), ranking.ValidatePlayerIDs("playerIds", o.PlayerIDs))
	switch {
	case o.First < 1:
		err = ranking.Errorf(ranking.InvalidInput, "first: must be at least 1")
	case o.First > maxTableRows:
		err = ranking.Errorf(ranking.LimitExceeded, "first: is %d, and the limit is %d", o.First, maxTableRows)
	case key.around && key.among:
		err = ranking.Errorf(ranking.InvalidInput, "around: cannot be given with playerIds")
	case key.around:
		key.playerLines, err = *o.Around, cmp.Or(err, ranking.ValidatePlayerID("around", *o.Around))
	case err == nil:
		key.playerLines = strings.Join(slices.Compact(slices.Sorted(slices.Values(o.PlayerIDs))), "\n")
	}
	return key, err
}

func (k viewKey) players() []string {
	return strings.FieldsFunc(k.playerLines, func(r rune) bool { return r == '\n' })
}
