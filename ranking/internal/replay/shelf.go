package replay

import (
	"context"
	"math"
	"sync"
	"time"
	"weak"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

const (
	// shelfBytes bounds the history that a store holds, of all boards together.
	shelfBytes = 4 * boards.MaxCatchUpBytes
	// passageLife bounds the age of the profiles that a passage's changes have read.
	passageLife = 2 * time.Second
)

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

// passage is a span's changes. Readers that pass it together share it, and with it each read of a profile.
type passage struct {
	changes  any // a slice; the shelf serves histories of any type
	parsedAt time.Time
}

func (h *History[C]) read(ctx context.Context, s *span) (*passage, error) {
	p, err, _ := s.reads.Do("", func() (_ any, err error) {
		messages, isShelved := h.Shelf.get(s)
		if p := s.latest.Value(); isShelved && p != nil && time.Since(p.parsedAt) < passageLife {
			return p, nil
		}
		if !isShelved {
			// Others wait for the same read.
			if messages, err = h.Board.Messages(context.WithoutCancel(ctx), s.After, s.UpTo); err != nil {
				return (*passage)(nil), err
			}
			h.Shelf.put(s, messages)
		}
		p := &passage{changes: h.Parse(messages), parsedAt: time.Now()}
		s.latest = weak.Make(p)
		return p, nil
	})
	return p.(*passage), err
}

// Shelf holds the messages of the spans that were last used.
type Shelf struct {
	mu       sync.Mutex
	messages *simplelru.LRU[*span, []string]
	bytes    int
}

// NewShelf returns an empty one.
func NewShelf() *Shelf {
	sh := &Shelf{}
	sh.messages, _ = simplelru.NewLRU(math.MaxInt, func(s *span, _ []string) { sh.bytes -= s.weight() }) // the size is valid
	return sh
}

// weight allows for the memory that holds the messages.
func (s *span) weight() int { return s.Bytes + s.Bytes/4 + 256 }

func (sh *Shelf) get(s *span) ([]string, bool) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	return sh.messages.Get(s)
}

func (sh *Shelf) put(s *span, messages []string) {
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
func (sh *Shelf) drop(s *span) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	s.isDropped = true
	sh.messages.Remove(s)
}
