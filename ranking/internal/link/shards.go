package link

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// redirects are what a cluster answers for a slot that the node does not serve just now.
var redirects = []string{"MOVED ", "ASK ", "TRYAGAIN", "CLUSTERDOWN"}

// shards gives each classic subscription of one connection a sharded twin, where Redis allows it.
// One that lacks its twin still hears everything, as the writers' [Audience] then broadcasts.
type shards struct {
	conn *redis.PubSub

	mu sync.Mutex
	// held has the channels that Redis has confirmed. It takes back those of a slot that leaves the node.
	held map[string]bool
	// isOff is set outside a cluster, on Redis 6.2, and for a user who may not SSUBSCRIBE.
	isOff bool
}

// change sends a command for each channel, as one cannot span slots.
func (s *shards) change(ctx context.Context, added, removed []string) error {
	for _, channel := range added {
		if _, isOff := s.state(channel); isOff {
			break
		}
		if err := s.conn.SSubscribe(ctx, channel); err != nil {
			return err
		}
	}
	for _, channel := range removed {
		if isHeld, _ := s.state(channel); !isHeld {
			continue
		}
		if err := s.conn.SUnsubscribe(ctx, channel); err != nil {
			return err
		}
	}
	return nil
}

func (s *shards) state(channel string) (isHeld, isOff bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held[channel], s.isOff
}

// mend asks again for what Redis turned away or took back, since a slot may return before any route has changed.
func (s *shards) mend(ctx context.Context, wanted map[string]bool) error {
	s.mu.Lock()
	if s.isOff {
		s.mu.Unlock()
		return nil
	}
	missing, surplus := without(wanted, s.held), without(s.held, wanted)
	s.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, CallBudget)
	defer cancel()
	return s.change(ctx, missing, surplus)
}

func without(all, some map[string]bool) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(channel string) bool { return some[channel] })
}

func (s *shards) note(change *redis.Subscription) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch change.Kind {
	case "ssubscribe":
		s.held[change.Channel] = true
	case "sunsubscribe":
		delete(s.held, change.Channel)
	}
}

// absorb reports whether err only refuses a twin, and so leaves the connection of use.
func (s *shards) absorb(err error) bool {
	if !isAnswer(err) {
		return false
	}
	// Both "unknown command" and NOPERM name it.
	if strings.Contains(err.Error(), "ssubscribe") {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.isOff = true
		return true
	}
	return slices.ContainsFunc(redirects, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
}
