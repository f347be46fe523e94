package live

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// readingsAtOnce is enough to fill the store's batches.
const readingsAtOnce = 200

// reading is one page that a room needs, and what to do with it.
type reading struct {
	read func(context.Context) (*store.Page, error)
	use  func(*store.Page)

	page *store.Page
}

func readAll(ctx context.Context, readings []reading) error {
	if len(readings) == 0 {
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readingsAtOnce)
	for i := range readings {
		group.Go(panics.Caught(func() (err error) {
			readings[i].page, err = readings[i].read(ctx)
			return err
		}))
	}
	return group.Wait()
}

// settle uses pages that were read ahead of the feed, and brings the feed up to them before anything
// is sent. That catches settings that changed before the read, and a read that a failover undid.
func (r *room) settle(ctx context.Context, readings []reading) error {
	start, isAhead := r.head.Version, false
	for _, reading := range readings {
		isAhead = isAhead || reading.page.Version != start
	}
	var changes []*store.Change
	var err error
	if isAhead {
		changes, err = r.feed.Check(ctx)
	}
	onChain := map[int64]bool{start: true}
	for _, c := range changes {
		onChain[c.Version] = true
	}
	for _, reading := range readings {
		if onChain[reading.page.Version] {
			reading.use(reading.page)
		}
	}
	if isAhead {
		r.wake() // for whatever is stale again
		return r.apply(changes, err)
	}
	return nil
}
