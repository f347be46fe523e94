package live

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// queuedUpdates bounds what waits for a slow subscriber. The history replaces what does not fit.
	queuedUpdates      = 64
	checkpointInterval = 3 * time.Second
)

// ChangesOptions picks a board's changes.
type ChangesOptions struct {
	Board string
	// Table is the whole one by default.
	Table ranking.Scope
	// Top keeps only the moves and removals that start or end within that rank.
	// While others are being left out, a [store.Checkpoint] comes every few seconds.
	Top *int
	// After is the last version seen, on any server. Without it the first change is a [store.Sync].
	After *int64
	Allow store.Guard
}

// Changes delivers every change to one table of a board, period after period, in commit order, each once.
// Wherever some cannot be delivered, or more than 16 MiB of them were missed, a [store.Sync] takes their place.
func (h *Hub) Changes(ctx context.Context, options ChangesOptions) (*Subscription[*store.Change], error) {
	if options.Top != nil && *options.Top < 1 {
		return nil, ranking.Errorf(ranking.InvalidInput, "top: must be at least 1")
	}
	out := make(chan *store.Change)
	s := &relay{hub: h, ctx: ctx, at: -1, scope: options.Table, top: options.Top, updates: make(chan update, queuedUpdates), out: out}
	s.subscription.C = out
	if options.After != nil {
		s.at = *options.After
	}
	if err := h.join(ctx, options.Board, Choice{Scope: options.Table}.guard(options.Allow), s); err != nil {
		return nil, err
	}
	return &s.subscription, nil
}

// update takes a table from one version to that of head.
type update struct {
	from    int64
	changes []*store.Change
	head    *store.Table
}

// relay is the subscriber to changes. It runs on a goroutine of its own, at its reader's pace.
type relay struct {
	subscription Subscription[*store.Change]
	hub          *Hub
	ctx          context.Context
	feed         *store.Feed
	scope        ranking.Scope
	top          *int
	updates      chan update
	out          chan<- *store.Change
	// reason is set before updates is closed.
	reason error
	// posted is the room's: the version of the last update.
	posted int64

	at int64 // the last version delivered or left out
	// period is the current one.
	period *ranking.Period
	// checkpoint is set while the reader has not been told of at.
	checkpoint <-chan time.Time
}

func (s *relay) enter(r *room) {
	if r.relays[s.scope] == nil {
		r.relays[s.scope] = make(map[*relay]struct{})
	}
	s.feed, s.posted, r.relays[s.scope][s] = r.feed, r.head.Version, struct{}{}
	s.post(nil, r.head)
	s.hub.running.Go(func() {
		defer close(s.out)
		s.subscription.err = panics.Catch(s.run)
	})
}

func (s *relay) leave(r *room) {
	if delete(r.relays[s.scope], s); len(r.relays[s.scope]) == 0 {
		delete(r.relays, s.scope)
	}
}

// relay wakes those whose tables the changes concern, and every few seconds the others, who may owe a checkpoint.
func (r *room) relay(changes []*store.Change) {
	concerning := make(map[ranking.Scope][]*store.Change)
	if now := time.Now(); now.Sub(r.allRelayedAt) >= checkpointInterval {
		r.allRelayedAt = now
		for scope := range r.relays {
			concerning[scope] = nil
		}
	}
	for _, c := range changes {
		if c.PlayerID == "" {
			for scope := range r.relays {
				concerning[scope] = append(concerning[scope], c)
			}
		} else if scope := c.Scope(); r.relays[scope] != nil {
			concerning[scope] = append(concerning[scope], c)
		}
	}
	for scope, changes := range concerning {
		for s := range r.relays[scope] {
			s.post(changes, r.head)
		}
	}
}

func (s *relay) end(reason error) {
	s.reason = reason
	close(s.updates)
}

// post never blocks the room: it drops the oldest update instead.
func (s *relay) post(changes []*store.Change, head *store.Table) {
	if len(s.updates) == queuedUpdates {
		select {
		case <-s.updates:
		default:
		}
	}
	s.updates <- update{from: s.posted, changes: changes, head: head}
	s.posted = head.Version
}

// run delivers what the room posts, and returns why the subscription ended.
func (s *relay) run() error {
	for ok := true; ok; {
		select {
		case u, open := <-s.updates:
			if !open {
				return s.reason
			}
			ok = s.catchUp(u)
		case <-s.checkpoint:
			ok = s.send(&store.Change{Kind: store.Checkpoint, Version: s.at, Period: s.period})
		}
	}
	if s.ctx.Err() != nil {
		return nil
	}
	return errClosed
}

func (s *relay) catchUp(u update) bool {
	s.period = u.head.Period
	if s.at != u.from && !s.deliver(s.feed.Replay(s.ctx, s.at, u.from)) {
		return false
	}
	if s.at != u.from {
		s.at = u.head.Version
		return s.send(&store.Change{Kind: store.Sync, Version: s.at, Period: s.period})
	}
	if len(u.changes) == 0 && s.at != u.head.Version {
		s.leaveOut()
	}
	ok := s.deliver(slices.Values(u.changes))
	s.at = u.head.Version
	return ok
}

func (s *relay) deliver(changes iter.Seq[*store.Change]) bool {
	for c := range changes {
		s.at = c.Version
		if s.wants(c) {
			if !s.send(c) {
				return false
			}
		} else {
			s.leaveOut()
		}
	}
	return true
}

func (s *relay) leaveOut() {
	if s.top != nil && s.checkpoint == nil {
		s.checkpoint = time.After(checkpointInterval)
	}
}

func (s *relay) wants(c *store.Change) bool {
	if c.PlayerID != "" && c.Scope() != s.scope || c.Kind == store.Relisted {
		return false
	}
	if s.top == nil || c.PlayerID == "" {
		return c.Kind != store.Checkpoint
	}
	return c.Entry != nil && c.Entry.Rank <= *s.top || c.PreviousRank != nil && *c.PreviousRank <= *s.top
}

func (s *relay) send(c *store.Change) bool {
	s.checkpoint = nil
	select {
	case s.out <- c:
		return true
	case <-s.ctx.Done():
	case <-s.hub.ctx.Done():
	}
	return false
}
