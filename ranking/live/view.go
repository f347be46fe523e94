package live

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// minReadInterval bounds the reads of a view that has no throttle.
	minReadInterval = 5 * time.Millisecond
	// maxIdleReadInterval bounds the reads of a view that has a long throttle, while they show nothing new.
	maxIdleReadInterval = time.Second
	// lazyInterval is how long a rename, or a total that changed while the rows did not, may take to show.
	lazyInterval = 2 * time.Second
)

type rowsSubscribers map[*rowsSubscriber]struct{}

// view is some rows of a live table, and all who watch those.
type view struct {
	viewKey
	players     []string
	subscribers rowsSubscribers
	// newcomers wait for a read that starts after they came.
	newcomers rowsSubscribers

	// page was read from the table with that id.
	page     *store.Page
	tableID  string
	profiles []*store.Player
	// edition counts the reads that showed something new.
	edition int
	unsent  bool

	// friends is a private copy of a view among players, kept up to date. While none of them moves
	// their order holds, so ranking up to 1,000 of them again would be waste. It is nil if that is needed.
	friends *store.Page

	stale      bool
	nextReadAt time.Time
	expiresAt  time.Time // zero if it does not
}

func (v *view) invalidate() { v.stale, v.friends = true, nil }

func (v *view) apply(moves []*store.Change) {
	for _, c := range moves {
		if v.page == nil || c.Version <= v.page.Version {
			continue
		}
		if _, isNamed := slices.BinarySearch(v.players, c.PlayerID); isNamed {
			v.invalidate()
		} else if v.friends != nil {
			v.friends.Total = c.Total
			for _, e := range v.friends.Entries {
				c.Shift(e)
			}
		}
		v.stale = v.stale || c.Reaches(v.page)
		if v.hasTotals && c.Total != v.page.Total && v.expiresAt.IsZero() {
			v.expiresAt = time.Now().Add(lazyInterval)
		}
	}
}

func (t *liveTable) viewReadings(now time.Time) (readings []reading) {
	r, table := t.room, t.table
	for _, v := range t.views {
		v.stale = v.stale || !v.expiresAt.IsZero() && r.due(v.expiresAt, now)
		if len(v.newcomers) == 0 && (!v.stale || !r.due(v.nextReadAt, now)) {
			continue
		}
		var profiles []*store.Player
		readings = append(readings, reading{
			read: func(ctx context.Context) (page *store.Page, err error) {
				if page, err = v.read(ctx, table); err == nil && v.hasProfiles {
					profiles, err = profilesOf(ctx, page)
				}
				return page, err
			},
			use: func(page *store.Page) {
				if v.use(table.ID(), page, profiles, now); !v.expiresAt.IsZero() {
					r.due(v.expiresAt, now)
				}
			},
		})
	}
	return readings
}

func (v *view) read(ctx context.Context, t *store.Table) (*store.Page, error) {
	switch {
	case v.friends != nil:
		page := v.friends.First(v.first)
		page.Version = t.Version
		return page, nil
	case v.around:
		return t.Around(ctx, v.playerLines, v.first)
	case v.among:
		page, err := t.Among(ctx, v.players)
		if err != nil {
			return nil, err
		}
		return page.First(v.first), nil
	}
	return t.Entries(ctx, store.Range{First: &v.first})
}

func profilesOf(ctx context.Context, page *store.Page) ([]*store.Player, error) {
	profiles := make([]*store.Player, len(page.Entries))
	for i, e := range page.Entries {
		var err error
		if profiles[i], err = e.Player(ctx); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

func (v *view) use(tableID string, page *store.Page, profiles []*store.Player, now time.Time) {
	pause := min(v.throttle, maxIdleReadInterval)
	isSame := v.tableID == tableID && sameRows(v.page, page) && (!v.hasTotals || sameTotals(v.page, page))
	if !isSame || !reflect.DeepEqual(v.profiles, profiles) {
		v.edition++
		v.unsent, pause = true, v.throttle
	}
	v.tableID, v.page, v.profiles = tableID, page, profiles
	v.stale, v.nextReadAt, v.expiresAt = false, now.Add(max(pause, minReadInterval)), time.Time{}
	if v.among {
		v.friends = page.First(v.first)
	}
	if v.hasProfiles {
		v.expiresAt = now.Add(lazyInterval)
	}
	for s := range v.newcomers {
		v.subscribers[s], v.unsent = struct{}{}, true
	}
	clear(v.newcomers)
}

func sameRows(a, b *store.Page) bool {
	return a.HasNext == b.HasNext && a.HasPrevious == b.HasPrevious && slices.EqualFunc(a.Entries, b.Entries, (*store.Entry).Same)
}

// sameTotals looks at each row too, as a DENSE rank can stay while its TopPercent moves.
func sameTotals(a, b *store.Page) bool {
	return a.Total == b.Total && slices.EqualFunc(a.Entries, b.Entries, func(a, b *store.Entry) bool { return a.TopPercent() == b.TopPercent() })
}

func (t *liveTable) flushViews(now time.Time) {
	for _, v := range t.views {
		if !v.unsent {
			continue
		}
		v.unsent = false
		for s := range v.subscribers {
			switch {
			case s.edition == v.edition:
			case t.room.due(s.nextAt, now):
				s.withdraw()
				s.send(v.page, now)
				s.edition = v.edition
			default:
				v.unsent = true
			}
		}
	}
}
