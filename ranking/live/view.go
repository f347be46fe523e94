package live

import (
	"maps"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// minDraftInterval bounds the work for a view that has no throttle.
	minDraftInterval = 5 * time.Millisecond
	// maxIdleDraftInterval bounds the work for a view that has a long throttle, while it shows nothing new.
	maxIdleDraftInterval = time.Second
	// lazyInterval is how long a rename, or a total that changed while the rows did not, may take to show.
	lazyInterval = 2 * time.Second
)

type rowsSubscribers map[*rowsSubscriber]struct{}

// view is some rows of a live table, and all who watch those.
// Its mirror follows the table; a draft of it is made when one is due, and published once it has its profiles.
type view struct {
	viewKey
	players     []string
	subscribers rowsSubscribers
	// newcomers wait for a draft that was begun after they came, and arrivals for the one after that.
	newcomers, arrivals rowsSubscribers

	mirror    mirror
	draft     *draft // nil unless one waits for profiles
	published draft
	// edition counts the drafts that showed something new.
	edition int
	unsent  bool

	// profiles are those of the published rows that have not moved since. None was read before profilesReadAt.
	profiles       map[string]*store.Player
	profilesReadAt time.Time

	// stale is set if the mirror may differ from the last draft.
	stale       bool
	nextDraftAt time.Time
	expiresAt   time.Time // zero if it does not
	// lackingSince is zero unless it waits for its turn to read.
	lackingSince           time.Time
	rowsReadAt, listReadAt time.Time
}

func newView(key viewKey, table *store.Table) *view {
	players := key.players()
	return &view{
		viewKey: key, players: players, mirror: newMirror(key, players, table),
		subscribers: make(rowsSubscribers), newcomers: make(rowsSubscribers), arrivals: make(rowsSubscribers),
	}
}

func (v *view) invalidate() {
	v.stale = true
	v.mirror.forget()
}

func (v *view) empty() {
	v.stale = true
	v.mirror.empty()
}

func (v *view) apply(moves []*store.Change) {
	last := v.published.page
	if v.draft != nil {
		last = v.draft.page
	}
	for _, c := range moves {
		v.mirror.apply(c)
		delete(v.profiles, c.PlayerID)
		if v.stale || last == nil {
			continue
		}
		_, isNamed := slices.BinarySearch(v.players, c.PlayerID)
		v.stale = isNamed || c.Reaches(last)
		if (v.hasTotals || v.hasTiers) && c.Total != last.Total && v.expiresAt.IsZero() {
			v.expiresAt = time.Now().Add(lazyInterval)
		}
	}
}

// welcome begins a draft that has all that was written before the arrivals came. The feed has brought their moves.
func (v *view) welcome(isShared bool) {
	v.newcomers, v.arrivals = v.arrivals, v.newcomers
	v.draft, v.profiles, v.stale = nil, nil, true
	if isShared {
		v.invalidate()
	}
}

// draftViews makes the drafts that are due, and returns the readings that the rest of them need.
func (t *liveTable) draftViews(now time.Time) (readings []reading) {
	r, isShared := t.room, isOnSharedKey(t.table)
	for _, v := range t.views {
		if len(v.newcomers) == 0 && len(v.arrivals) > 0 {
			v.welcome(isShared)
		}
		v.stale = v.stale || !v.expiresAt.IsZero() && r.due(v.expiresAt, now)
		isUrgent := len(v.newcomers) > 0
		isDue := v.draft == nil && v.stale && (isUrgent || r.due(v.nextDraftAt, now))
		switch isLacking := isDue && !v.makeDraft(t.table, r.head.Version, now); {
		case v.draft != nil:
			readings = append(readings, v.inTurn(v.profileReading(r.head.Version, now), now))
		case !isLacking:
			if !v.expiresAt.IsZero() {
				r.due(v.expiresAt, now)
			}
			if len(v.arrivals) > 0 {
				t.isStirred = true
				r.wake() // their turn has come
			}
		case isUrgent || !isShared || r.due(v.rowsReadAt.Add(r.hub.pacer.pause(v.mirror.capacity())), now):
			readings = append(readings, v.inTurn(v.mirrorReading(t.table, now), now))
		}
	}
	return readings
}

// inTurn keeps the view's place in the queue until the reading has been made.
func (v *view) inTurn(r reading, now time.Time) reading {
	if v.lackingSince.IsZero() {
		v.lackingSince = now
	}
	r.since = v.lackingSince
	return r.then(func(int64) { v.lackingSince = time.Time{} })
}

// mirrorReading drafts as soon as it is used, since later moves may leave the mirror lacking again.
func (v *view) mirrorReading(table *store.Table, now time.Time) reading {
	r := v.mirror.lack(table)
	return r.then(func(version int64) {
		if r.isList {
			v.listReadAt = time.Now() // or a slow read would expire before its rows were read
		} else {
			v.rowsReadAt = now
		}
		v.makeDraft(table, version, now)
	})
}

func (v *view) admitNewcomers() {
	v.unsent = v.unsent || len(v.newcomers) > 0
	maps.Copy(v.subscribers, v.newcomers)
	clear(v.newcomers)
}

func (t *liveTable) offerViews(now time.Time) {
	for _, v := range t.views {
		if !v.unsent {
			continue
		}
		v.unsent = false
		for s := range v.subscribers {
			if s.edition != v.edition {
				t.room.offer(s, now)
			}
		}
	}
}
