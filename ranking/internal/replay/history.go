// Package replay shares a board's history between all who catch up from it. It has Redis measure the history before any
// is fetched. That bounds a catch-up, and cuts it into spans that are the same for all, whatever version each starts from.
package replay

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

const (
	// idleTime is how long what is known of a history outlasts its last use.
	idleTime = 30 * time.Second
	// verifyInterval is how often a history that nobody reads looks for what Redis has dropped.
	verifyInterval = time.Second
)

// History is one board's, as changes of type C. It is safe for concurrent use.
type History[C any] struct {
	Board *boards.Board
	Shelf *Shelf
	// Parse returns the changes in some messages.
	Parse func(messages []string) []C
	// Versions returns the version before a change, and its own.
	Versions func(C) (previous, own int64)

	surveys singleflight.Group

	isDoubted  atomic.Bool
	verifying  sync.Mutex
	verifiedAt atomic.Int64 // Unix nanoseconds

	mu sync.Mutex
	// spans are in order, and may have gaps between them.
	spans []*span
	// start is a version before which Redis has nothing.
	start int64
	// era changes when spans are dropped, so that a survey from before cannot bring them back.
	era      int
	usedAt   time.Time
	isClosed bool
}

// Changes yields those that follow one another from one version up to another, which the board's feed has reached.
// It ends early if the history fails or does not lead there, or only by more than [boards.MaxCatchUpBytes].
func (h *History[C]) Changes(ctx context.Context, after, until int64) iter.Seq[C] {
	return func(yield func(C) bool) {
		h.verify(ctx)
		for from, at := int64(-1), after; from != at; {
			from = at
			p, _ := h.next(ctx, at, until)
			if p == nil {
				return
			}
			for _, c := range p.changes.([]C) {
				if previous, own := h.Versions(c); previous == at && own <= until {
					if at = own; !yield(c) {
						return
					}
				}
			}
			runtime.KeepAlive(p) // for others to share meanwhile
		}
	}
}

// next returns the passage with the first changes after one version on the way to another, or nil.
func (h *History[C]) next(ctx context.Context, after, until int64) (*passage, error) {
	for after >= 0 && after < until && ctx.Err() == nil {
		s, unmeasured := h.find(after, until)
		if s != nil {
			return h.read(ctx, s)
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
func (h *History[C]) find(after, until int64) (*span, *gap) {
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
func (h *History[C]) indexOf(version int64) int {
	i, _ := slices.BinarySearchFunc(h.spans, version, func(s *span, version int64) int { return cmp.Compare(s.UpTo, version) })
	return i
}

func (h *History[C]) gapBelow(version int64) *gap {
	g := &gap{upTo: version, era: h.era}
	if i := h.indexOf(version); i > 0 {
		g.after = h.spans[i-1].UpTo
	}
	return g
}

// survey measures some more of the way between two versions, and reports whether that may be unbroken.
func (h *History[C]) survey(ctx context.Context, after, until int64) (bool, error) {
	_, g := h.find(after, until) // again, as another survey may just have ended
	if g == nil {
		return true, nil
	}
	found, start, err := h.Board.Survey(ctx, g.after, after, g.upTo)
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

// IsInUse reports whether any of the history has been asked for lately.
func (h *History[C]) IsInUse() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return time.Since(h.usedAt) < idleTime
}

// Doubt keeps later readers from anything that Redis has dropped by now. Erasure announces only a history
// that names the player, so without this a record that Redis had trimmed would outlive it here.
func (h *History[C]) Doubt(ctx context.Context) {
	if !h.IsInUse() {
		h.Clear()
		return
	}
	if h.isDoubted.Store(true); time.Since(time.Unix(0, h.verifiedAt.Load())) >= verifyInterval {
		h.verify(ctx)
	}
}

func (h *History[C]) verify(ctx context.Context) {
	h.verifying.Lock()
	defer h.verifying.Unlock()
	if !h.isDoubted.Swap(false) {
		return
	}
	h.verifiedAt.Store(time.Now().UnixNano())
	_, start, err := h.Board.Survey(context.WithoutCancel(ctx), boards.Endless, boards.Endless, boards.Endless)
	if err != nil {
		start = boards.Endless
	}
	h.dropBefore(start)
}

// Close keeps readers that outlast the feed from filling the history again.
func (h *History[C]) Close() {
	h.mu.Lock()
	h.isClosed = true
	h.mu.Unlock()
	h.Clear()
}

// Clear forgets all that was read.
func (h *History[C]) Clear() { h.dropBefore(boards.Endless) }

func (h *History[C]) dropBefore(version int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	n := 0
	for ; n < len(h.spans) && h.spans[n].After < version; n++ {
		h.Shelf.drop(h.spans[n])
	}
	if h.spans = slices.Delete(h.spans, 0, n); version == boards.Endless {
		h.spans, h.start = nil, 0
		h.era++
	}
}
