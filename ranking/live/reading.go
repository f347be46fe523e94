package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// readingsAtOnce is enough to fill the store's batches.
	readingsAtOnce = 200
	// rowsPerStep bounds what views read in one step of a room, which sends nothing meanwhile.
	rowsPerStep = 1000
)

// reading is one read that a room needs, and what to do with it.
type reading struct {
	// cost is about the number of rows.
	cost int
	// isList is set if it reads a list's sort keys and no rows.
	isList bool
	// since is when it was first needed.
	since time.Time
	// read runs on a goroutine of its own, and returns the board's version.
	read func(context.Context) (int64, error)
	// use is called when the room's tables stand at that version.
	use func(version int64)

	version int64
}

func readingOf(cost int, use func(*store.Page), read func(context.Context) (*store.Page, error)) reading {
	var page *store.Page
	return reading{
		cost: cost,
		read: func(ctx context.Context) (_ int64, err error) {
			if page, err = read(ctx); err != nil {
				return 0, err
			}
			return page.Version, nil
		},
		use: func(int64) { use(page) },
	}
}

// then adds to what the reading is used for.
func (r reading) then(next func(version int64)) reading {
	first := r.use
	r.use = func(version int64) {
		first(version)
		next(version)
	}
	return r
}

func byPlayer(page *store.Page) map[string]*store.Entry {
	entries := make(map[string]*store.Entry, len(page.Entries))
	for _, e := range page.Entries {
		entries[e.PlayerID] = e
	}
	return entries
}

// oneStepOf picks the cheapest readings, so that costly ones delay no other, and the oldest, so that none starves.
func oneStepOf(readings []reading) []reading {
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Or(a.cost-b.cost, a.since.Compare(b.since)) })
	n := 0
	for rows := 0; n < len(readings) && rows < rowsPerStep; n++ {
		rows += readings[n].cost
	}
	if n == len(readings) {
		return readings
	}
	return append(readings[:n], slices.MinFunc(readings[n:], func(a, b reading) int { return a.since.Compare(b.since) }))
}

func readAll(ctx context.Context, readings []reading) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readingsAtOnce)
	for i := range readings {
		group.Go(panics.Caught(func() (err error) {
			readings[i].version, err = readings[i].read(ctx)
			return err
		}))
	}
	return group.Wait()
}

// settle uses what was read ahead of the feed, and brings the feed up to it before anything
// is sent. That catches settings that changed before the read, and a read that a failover undid.
func (r *room) settle(ctx context.Context, readings []reading) error {
	readings = slices.DeleteFunc(readings, func(reading reading) bool {
		if reading.version == r.head.Version {
			reading.use(reading.version)
		}
		return reading.version == r.head.Version
	})
	if len(readings) == 0 {
		return nil
	}
	changes, err := r.feed.Check(ctx)
	if r.feed.Table().ID() != r.head.ID() {
		readings = nil // they are of a period that has ended
	}
	return r.apply(changes, err, readings...)
}

// applyAround gives the tables the changes, and uses each reading straight after the change that has its version.
func (r *room) applyAround(changes []*store.Change, readings []reading) {
	after := make(map[int64][]reading)
	for _, reading := range readings {
		after[reading.version] = append(after[reading.version], reading)
	}
	applied := 0
	for i, c := range changes {
		if due := after[c.Version]; due != nil || i == len(changes)-1 {
			r.applyToTables(changes[applied : i+1])
			applied = i + 1
			for _, reading := range due {
				reading.use(reading.version)
			}
		}
	}
}
