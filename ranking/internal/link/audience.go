package link

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// pollPause is how late a classic listener can hear of the first write after it subscribed.
	pollPause = 250 * time.Millisecond
	// refusedPause follows a poll that Redis 6.2, or the ACL, does not allow.
	refusedPause = time.Minute
)

// Audience decides which boards of a cluster publish only to their own shard, and which still broadcast to every node.
//
// The first release hears only broadcasts, may subscribe at any node, and leaves no other sign. So the nodes are polled
// after writes, and a board with such a listener broadcasts its last message again, and all others until the listener
// has gone. If any node cannot be polled, every board broadcasts. A nil Audience always does.
type Audience struct {
	link    *Link
	nodes   nodes
	ctx     context.Context
	stop    context.CancelFunc
	polling sync.WaitGroup
	explain sync.Once

	mu        sync.Mutex
	isPolling bool
	// isKnown is set while the last poll reached every node.
	isKnown bool
	// classic has the channels on which that poll found a classic listener.
	classic map[string]bool
	// written has the channels that were written since it began, with the board's history if a message stayed in its shard.
	written map[string]keys.Key
}

// NewAudience returns nil unless the link is to a cluster. It calls Redis only after a write.
func NewAudience(l *Link) *Audience {
	cluster, ok := l.client.(*redis.ClusterClient)
	if !ok {
		return nil
	}
	a := &Audience{link: l, nodes: nodes{cluster: cluster}, written: make(map[string]keys.Key)}
	a.ctx, a.stop = context.WithCancel(context.Background())
	return a
}

// IsSharded reports whether a message on the channel need not leave its shard.
func (a *Audience) IsSharded(channel string) bool {
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.isKnown && !a.classic[channel] && a.ctx.Err() == nil
}

// Wrote must follow a write, not come before it: only a later poll finds all who missed the message.
func (a *Audience) Wrote(board *scripts.Board, wasSharded bool) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ctx.Err() != nil {
		return
	}
	if wasSharded {
		a.written[board.Channel] = board.History
	} else if _, isListed := a.written[board.Channel]; !isListed {
		a.written[board.Channel] = ""
	}
	if !a.isPolling {
		a.isPolling = true
		a.polling.Go(a.keepPolling)
	}
}

// Close ends the polls. Later writes broadcast.
func (a *Audience) Close() {
	if a == nil {
		return
	}
	a.mu.Lock()
	a.stop()
	a.mu.Unlock()
	a.polling.Wait()
}

func (a *Audience) keepPolling() {
	for written := a.takeWritten(); written != nil; written = a.takeWritten() {
		pause := pollPause
		switch err := panics.Catch(func() error { return a.poll(written) }); {
		case errors.Is(err, panics.ErrPanic):
			pause = refusedPause
			a.link.logger.Error("the cluster's listeners could not be counted", "error", errors.Unwrap(err))
		case isAnswer(err) && !IsSetback(err.Error()):
			pause = refusedPause
			a.explain.Do(func() {
				a.link.logger.Info("changes go to every node of the cluster, as sharded pub/sub needs Redis 7 and PUBSUB on each", "cause", err)
			})
		}
		select {
		case <-a.ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// takeWritten returns nil, and leaves it to the next write to poll, if there was none.
func (a *Audience) takeWritten() (written map[string]keys.Key) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.isPolling = len(a.written) > 0; a.isPolling {
		written, a.written = a.written, make(map[string]keys.Key)
	}
	return written
}

func (a *Audience) poll(written map[string]keys.Key) error {
	// A board that is seldom written would otherwise be late each time. Only this goroutine changes a.classic.
	channels := slices.AppendSeq(slices.Collect(maps.Keys(written)), maps.Keys(a.classic))
	classic, err := a.nodes.withClassicListeners(a.ctx, channels)
	a.mu.Lock()
	a.classic, a.isKnown = classic, err == nil
	a.mu.Unlock()

	var repeats []scripts.Call
	for channel, history := range written {
		if history != "" && (err != nil || classic[channel]) {
			repeats = append(repeats, scripts.For(&scripts.Repeat{History: history, Channel: channel}))
		}
	}
	ctx, cancel := context.WithTimeout(a.ctx, firstAttempt)
	defer cancel()
	_, _ = a.link.ReadAll(ctx, repeats) // should this fail, a feed's own check finds the change
	return err
}
