package link

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/panics"
)

const (
	pingInterval = time.Second
	// maxSilentPings is how many pings may go unanswered. go-redis's own health check never waits for one.
	maxSilentPings = 3
	reconnectPause = 250 * time.Millisecond
)

// Inbox takes one channel's messages. Neither function may block.
type Inbox struct {
	Deliver func(message string)
	// Resync is called when messages may have been missed.
	Resync func()
}

// Listener holds the store's pub/sub connection, or on a cluster one to each master, for as long as there are inboxes.
// It only makes feeds prompt: a feed is complete without it.
type Listener struct {
	client  redis.UniversalClient
	logger  *slog.Logger
	changed chan struct{}
	running sync.WaitGroup
	// isOnShard is set if the client is one master of a cluster.
	isOnShard bool

	mu      sync.Mutex
	inboxes map[string][]*Inbox
	stop    context.CancelFunc // nil while not running
	closed  bool
}

// NewListener does not connect yet.
func NewListener(client redis.UniversalClient, logger *slog.Logger) *Listener {
	return &Listener{client: client, logger: logger, inboxes: make(map[string][]*Inbox)}
}

// Add subscribes to the channel, and calls Resync once that holds.
func (l *Listener) Add(channel string, inbox *Inbox) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.inboxes[channel]) > 0 {
		inbox.Resync() // no confirmation will come for a channel that is already subscribed
	}
	l.inboxes[channel] = append(l.inboxes[channel], inbox)
	if l.stop == nil && !l.closed {
		ctx, stop := context.WithCancel(context.Background())
		changed := make(chan struct{}, 1)
		l.stop, l.changed = stop, changed
		l.running.Go(func() { l.run(ctx, changed) })
	}
	l.notify()
}

// Remove undoes [Listener.Add].
func (l *Listener) Remove(channel string, inbox *Inbox) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.inboxes[channel] = slices.DeleteFunc(l.inboxes[channel], func(other *Inbox) bool { return other == inbox }); len(l.inboxes[channel]) == 0 {
		delete(l.inboxes, channel)
	}
	if len(l.inboxes) == 0 {
		l.halt()
	}
	l.notify()
}

// Close ends the connection for good.
func (l *Listener) Close() {
	l.mu.Lock()
	l.closed = true
	l.halt()
	l.mu.Unlock()
	l.running.Wait()
}

func (l *Listener) halt() {
	if l.stop != nil {
		l.stop()
		l.stop = nil
	}
}

func (l *Listener) notify() {
	select {
	case l.changed <- struct{}{}:
	default:
	}
}

func (l *Listener) run(ctx context.Context, changed <-chan struct{}) {
	for ctx.Err() == nil {
		if cluster, ok := l.client.(*redis.ClusterClient); ok {
			l.survive(func() { l.route(ctx, cluster, changed) })
		} else {
			l.survive(func() { l.serve(ctx, changed) })
		}
		select {
		case <-ctx.Done():
		case <-time.After(reconnectPause):
		}
	}
}

// survive makes a panic cost no more than a broken connection.
func (l *Listener) survive(work func()) {
	if err := panics.Catch(func() error { work(); return nil }); err != nil {
		l.logger.Error("the pub/sub connection is being replaced", "error", errors.Unwrap(err))
	}
}

// serve keeps one connection subscribed to the inboxes' channels, until it breaks or goes silent.
func (l *Listener) serve(ctx context.Context, changed <-chan struct{}) {
	conn := l.client.Subscribe(ctx)
	var reader sync.WaitGroup
	defer reader.Wait()
	defer conn.Close()

	subscribed := make(map[string]bool)
	twins := &shards{conn: conn, held: make(map[string]bool), isOff: !l.isOnShard}
	if l.resubscribe(ctx, conn, twins, subscribed) != nil {
		return
	}
	ctx, broken := context.WithCancel(ctx)
	defer broken()
	var silentPings atomic.Int32
	reader.Go(func() {
		defer broken()
		l.survive(func() { l.receive(ctx, conn, twins, &silentPings) })
	})

	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	for err := error(nil); err == nil; {
		select {
		case <-ctx.Done():
			return
		case <-changed:
			err = l.resubscribe(ctx, conn, twins, subscribed)
		case <-pings.C:
			if silentPings.Add(1) > maxSilentPings {
				return
			}
			if err = conn.Ping(ctx); err == nil {
				err = twins.mend(ctx, subscribed)
			}
		}
	}
}

func (l *Listener) resubscribe(ctx context.Context, conn *redis.PubSub, twins *shards, subscribed map[string]bool) error {
	var added, removed []string
	l.mu.Lock()
	for channel := range l.inboxes {
		if !subscribed[channel] {
			subscribed[channel], added = true, append(added, channel)
		}
	}
	for channel := range subscribed {
		if l.inboxes[channel] == nil {
			delete(subscribed, channel)
			removed = append(removed, channel)
		}
	}
	l.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, CallBudget)
	defer cancel()
	if len(added) > 0 {
		if err := conn.Subscribe(ctx, added...); err != nil {
			return err
		}
	}
	// Between the two, since a twin on its own would hide a classic listener from the writers.
	if err := twins.change(ctx, added, removed); err != nil {
		return err
	}
	if len(removed) > 0 {
		return conn.Unsubscribe(ctx, removed...)
	}
	return nil
}

func (l *Listener) receive(ctx context.Context, conn *redis.PubSub, twins *shards, silentPings *atomic.Int32) {
	for {
		received, err := conn.Receive(ctx)
		if err != nil && !twins.absorb(err) {
			return
		}
		silentPings.Store(0)
		switch received := received.(type) {
		case *redis.Message:
			l.deliver(received.Channel, received.Payload)
		case *redis.Subscription:
			twins.note(received)
			l.resync(received.Channel)
		}
	}
}

func (l *Listener) deliver(channel, message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, inbox := range l.inboxes[channel] {
		inbox.Deliver(message)
	}
}

func (l *Listener) resync(channel string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, inbox := range l.inboxes[channel] {
		inbox.Resync()
	}
}
