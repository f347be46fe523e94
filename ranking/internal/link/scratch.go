package link

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// scratchLife outlasts a start-up check, and is how long the keys of one that was killed stay.
const scratchLife = 10 * time.Second

// scratch is the keys that a link's writes have named.
type scratch struct {
	mu   sync.Mutex
	keys map[keys.Key]bool
}

// Scratch returns a silent link to the same Redis for throwaway keys of one slot, and a function that unlinks them.
// Each write gives its keys a short life, and waits for no replica.
func (l *Link) Scratch() (_ *Link, discard func(context.Context)) {
	throwaway := New(l.client, 0, slog.New(slog.DiscardHandler))
	throwaway.scratch = &scratch{keys: make(map[keys.Key]bool)}
	return throwaway, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), firstAttempt)
		defer cancel()
		// By script, as Redis 6.2 lets one write where min-replicas-to-write refuses a plain command.
		if written := throwaway.scratch.written(); len(written) > 0 {
			_, _ = throwaway.Write(ctx, scripts.For(&scripts.Unlink{Keys: written})) // should this fail, they expire
		}
	}
}

func (s *scratch) adopt(call scripts.Call) scripts.Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range call.Keys {
		s.keys[keys.Key(key)] = true
	}
	return call.Expiring(scratchLife)
}

func (s *scratch) written() []keys.Key {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.keys))
}
