package link

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// route is a channel's place at one master's listener.
type route struct {
	listener *Listener
	inbox    *Inbox
}

// route keeps each channel subscribed at the master of its slot, with one connection to each, until ctx ends.
// It goes by the client's map of the slots, which the feeds' own checks bring up to date.
func (l *Listener) route(ctx context.Context, cluster *redis.ClusterClient, changed <-chan struct{}) {
	listeners, routes := make(map[*redis.Client]*Listener), make(map[string]route)
	defer func() {
		for _, listener := range listeners {
			listener.Close()
		}
	}()
	ticks := time.NewTicker(reconnectPause)
	defer ticks.Stop()
	for {
		masters, err := l.mastersOfChannels(ctx, cluster)
		if err == nil {
			for channel, r := range routes {
				if r.listener != listeners[masters[channel]] {
					r.listener.Remove(channel, r.inbox)
					delete(routes, channel)
				}
			}
		}
		for channel, master := range masters {
			if listeners[master] == nil {
				listeners[master] = NewListener(master, l.logger)
				listeners[master].isOnShard = true
			}
			if _, isRouted := routes[channel]; !isRouted {
				routes[channel] = route{listeners[master], l.relay(channel)}
				listeners[master].Add(channel, routes[channel].inbox)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-ticks.C:
		}
	}
}

func (l *Listener) mastersOfChannels(ctx context.Context, cluster *redis.ClusterClient) (map[string]*redis.Client, error) {
	l.mu.Lock()
	channels := slices.Collect(maps.Keys(l.inboxes))
	l.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, CallBudget)
	defer cancel()
	masters := make(map[string]*redis.Client, len(channels))
	for _, channel := range channels {
		master, err := cluster.MasterForKey(ctx, channel)
		if err != nil {
			return nil, err
		}
		masters[channel] = master
	}
	return masters, nil
}

// relay returns an inbox that stands for all of l's on the channel.
func (l *Listener) relay(channel string) *Inbox {
	return &Inbox{
		Deliver: func(message string) { l.deliver(channel, message) },
		Resync:  func() { l.resync(channel) },
	}
}
