package live

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/peek"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// historyIdleTime is how long what a room knows of the history outlasts its last use.
	historyIdleTime = 30 * time.Second
	// historyCheckInterval is how often a room looks for what Redis has dropped.
	historyCheckInterval = 2 * time.Second
)

// history shares a board's history between the room's relays, which catch up from it on their own goroutines.
// It has Redis measure the history before any is fetched. That bounds a catch-up, and cuts it into
// spans that are the same for all, whatever version each starts from.
type history struct {
	table   *store.Table
	shelf   *shelf
	surveys singleflight.Group

	mu sync.Mutex
	// spans are in order, and may have gaps between them.
	spans []*span
	// start is a version before which Redis has nothing.
	start int64
	// era changes when spans are dropped, so that a survey from before cannot bring them back.
	era      int
	usedAt   time.Time
	isClosed bool

	checkedAt time.Time // only the room uses it
}

func (h *history) board() *boards.Board { return peek.Table(h.table).Rules.Board }

// next returns the passage with the first changes after one version, on the way to another that the feed has reached.
// It returns nil if the history does not lead there, or only by more than [boards.MaxCatchUpBytes].
func (h *history) next(ctx context.Context, after, until int64) (*passage, error) {
	for after >= 0 && after < until && ctx.Err() == nil {
		s, unmeasured := h.find(after, until)
		if s != nil {
			return s.read(ctx, h)
		}
		if unmeasured == nil {
			break
		}
		// Whoever finds another's survey under way waits for it, and looks again.
		isOwn := false
		isContinuous, err, _ := h.surveys.Do("", func() (any, error) {
			isOwn = true
			return h.survey(context.WithoutCancel(ctx), after, until)
		})
		if err != nil || isOwn && !isContinuous.(bool) {
			return nil, err
		}
	}
	return nil, nil
}

// gap is versions that have not been measured, as of an era.
type gap struct {
	after, upTo int64
	era         int
}

// find returns the span that goes on from after, or else what must be measured first. It returns neither if there is no way.
func (h *history) find(after, until int64) (*span, *gap) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.usedAt = time.Now(); h.isClosed || after < h.start {
		return nil, nil
	}
	if i := h.indexOf(after + 1); i < len(h.spans) && h.spans[i].After <= after && h.spans[i].leadsTo >= until {
		return h.spans[i], nil
	}
	at, bytes := until, 0
	for i := h.indexOf(until); ; i-- {
		if i == len(h.spans) || i < 0 || h.spans[i].After >= at || h.spans[i].UpTo < at {
			return nil, h.gapBelow(at)
		}
		s := h.spans[i]
		if bytes += s.Bytes; bytes > boards.MaxCatchUpBytes {
			return nil, nil
		}
		if at, s.leadsTo = s.After, max(s.leadsTo, until); at <= after {
			return s, nil
		}
	}
}

// indexOf returns the place of the first span that ends at the version or later.
func (h *history) indexOf(version int64) int {
	i, _ := slices.BinarySearchFunc(h.spans, version, func(s *span, version int64) int { return cmp.Compare(s.UpTo, version) })
	return i
}

func (h *history) gapBelow(version int64) *gap {
	g := &gap{upTo: version, era: h.era}
	if i := h.indexOf(version); i > 0 {
		g.after = h.spans[i-1].UpTo
	}
	return g
}

// survey measures some more of the way between two versions, and reports whether that may be unbroken.
func (h *history) survey(ctx context.Context, after, until int64) (bool, error) {
	_, g := h.find(after, until) // again, as another survey may just have ended
	if g == nil {
		return true, nil
	}
	found, start, err := h.board().Survey(ctx, g.after, after, g.upTo)
	if err != nil {
		return false, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.era != g.era {
		return true, nil
	}
	h.start = max(h.start, start)
	// Anything else is from the other side of a failover.
	if len(found) == 0 || found[0].After < g.after || found[len(found)-1].UpTo != g.upTo {
		return false, nil
	}
	spans := make([]*span, len(found))
	for i := range found {
		spans[i] = &span{Span: found[i]}
	}
	h.spans = slices.Insert(h.spans, h.indexOf(g.upTo), spans...)
	return true, nil
}

// isInUse reports whether a relay has asked for any of the history lately.
func (h *history) isInUse() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.usedAt) < historyIdleTime
}

// check drops what Redis no longer has. Erasure announces only a history that names the player,
// so without this a record that Redis had trimmed would outlive it here.
func (h *history) check(ctx context.Context) {
	if h.checkedAt = time.Now(); !h.isInUse() {
		h.clear()
		return
	}
	_, start, err := h.board().Survey(ctx, boards.Endless, boards.Endless, boards.Endless)
	if err != nil {
		start = boards.Endless
	}
	h.dropBefore(start)
}

// close keeps relays that outlast the room from filling the history again.
func (h *history) close() {
	h.mu.Lock()
	h.isClosed = true
	h.mu.Unlock()
	h.clear()
}

func (h *history) clear() { h.dropBefore(boards.Endless) }

func (h *history) dropBefore(version int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	n := 0
	for ; n < len(h.spans) && h.spans[n].After < version; n++ {
		h.shelf.drop(h.spans[n])
	}
	if h.spans = slices.Delete(h.spans, 0, n); version == boards.Endless {
		h.spans, h.start = nil, 0
		h.era++
	}
}
