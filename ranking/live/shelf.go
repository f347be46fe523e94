package live

import (
	"context"
	"math"
	"sync"
	"time"
	"weak"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/peek"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// shelfBytes bounds the history that a hub holds, of all boards together.
const shelfBytes = 4 * boards.MaxCatchUpBytes

// span is a measured part of a history.
type span struct {
	boards.Span
	// leadsTo is the latest version known to be within a catch-up from here. Its history's lock guards it.
	leadsTo int64
	// isDropped is guarded by the shelf's lock.
	isDropped bool

	reads singleflight.Group
	// latest is used only within reads. It is weak as changes take several times the memory of their messages.
	latest weak.Pointer[passage]
}

// passage is a span's changes. Relays that pass it together share it, and with it each read of a profile.
type passage struct {
	changes  []*store.Change
	parsedAt time.Time
}

// between returns the changes that follow one another from one version up to another. A nil passage has none.
func (p *passage) between(after, until int64) []*store.Change {
	if p == nil {
		return nil
	}
	return peek.Chain(p.changes, after, until).([]*store.Change)
}

func (s *span) read(ctx context.Context, h *history) (*passage, error) {
	p, err, _ := s.reads.Do("", func() (_ any, err error) {
		messages, isShelved := h.shelf.get(s)
		if p := s.latest.Value(); isShelved && p != nil && time.Since(p.parsedAt) < lazyInterval {
			return p, nil
		}
		if !isShelved {
			// Others wait for the same read.
			if messages, err = h.board().Messages(context.WithoutCancel(ctx), s.After, s.UpTo); err != nil {
				return (*passage)(nil), err
			}
			h.shelf.put(s, messages)
		}
		p := &passage{changes: peek.Parse(h.table, messages).([]*store.Change), parsedAt: time.Now()}
		s.latest = weak.Make(p)
		return p, nil
	})
	return p.(*passage), err
}

// shelf holds the messages of the spans that were last used.
type shelf struct {
	mu       sync.Mutex
	messages *simplelru.LRU[*span, []string]
	bytes    int
}

func newShelf() *shelf {
	sh := &shelf{}
	sh.messages, _ = simplelru.NewLRU(math.MaxInt, func(s *span, _ []string) { sh.bytes -= s.weight() }) // the size is valid
	return sh
}

// weight allows for the memory that holds the messages.
func (s *span) weight() int { return s.Bytes + s.Bytes/4 + 256 }

func (sh *shelf) get(s *span) ([]string, bool) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	return sh.messages.Get(s)
}

func (sh *shelf) put(s *span, messages []string) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if s.isDropped {
		return
	}
	sh.messages.Add(s, messages)
	for sh.bytes += s.weight(); sh.bytes > shelfBytes; {
		sh.messages.RemoveOldest()
	}
}

// drop also keeps a read that is under way from shelving the span.
func (sh *shelf) drop(s *span) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	s.isDropped = true
	sh.messages.Remove(s)
}
