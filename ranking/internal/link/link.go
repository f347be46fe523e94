// Package link is the way to Redis: retries within a budget, what a failure means, and pub/sub.
package link

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

const (
	// CallBudget bounds a call with all its attempts. With the longest wait in a queue, a request fails within 5 s.
	CallBudget = 3 * time.Second
	// firstAttempt is short, so that one dead connection does not use up the budget.
	firstAttempt = time.Second
	firstPause   = 5 * time.Millisecond
	longestPause = 200 * time.Millisecond
)

// Link calls Redis, tries again where that can help, and knows whether a failed write may have happened.
type Link struct {
	client   redis.UniversalClient
	replicas int
	logger   *slog.Logger
	failing  atomic.Bool
	vetting  atomic.Pointer[vetting] // nil while every master is trusted
	scratch  *scratch                // nil unless its keys are throwaway
}

// New returns a link whose writes wait for that many replicas.
func New(client redis.UniversalClient, replicas int, logger *slog.Logger) *Link {
	return &Link{client: client, replicas: replicas, logger: logger}
}

// Replicas returns how many replicas a write waits for.
func (l *Link) Replicas() int { return l.replicas }

// IsCluster reports whether one command is limited to one slot.
func (l *Link) IsCluster() bool {
	_, ok := l.client.(*redis.ClusterClient)
	return ok
}

// Ping makes one attempt to reach the node that has key.
func (l *Link) Ping(ctx context.Context, key keys.Key) error {
	if err := l.client.Exists(ctx, string(key)).Err(); err != nil {
		return Unavailable(err)
	}
	return nil
}

// Ask runs commands that store nothing.
func Ask[T any](ctx context.Context, l *Link, ask func(context.Context, redis.UniversalClient) (T, error)) (T, error) {
	return askAs(ctx, l, "command", ask)
}

// askAs is [Ask] under a name for its span.
func askAs[T any](ctx context.Context, l *Link, name string, ask func(context.Context, redis.UniversalClient) (T, error)) (answer T, err error) {
	span := spans.Start(ctx, name)
	err = l.retry(ctx, func(ctx context.Context) (err error) {
		answer, err = ask(ctx, l.client)
		return err
	})
	span.End(err)
	return answer, err
}

// AskAll is [Ask] for a pipeline, which takes one round trip to each node.
func (l *Link) AskAll(ctx context.Context, queue func(context.Context, redis.Pipeliner)) ([]redis.Cmder, error) {
	return Ask(ctx, l, func(ctx context.Context, client redis.UniversalClient) ([]redis.Cmder, error) {
		pipe := client.Pipeline()
		queue(ctx, pipe)
		return pipe.Exec(ctx)
	})
}

// retry runs attempt, which must be safe to repeat, until it succeeds or the budget is spent.
func (l *Link) retry(caller context.Context, attempt func(context.Context) error) error {
	deadline, timeout, pause := time.Now().Add(CallBudget), firstAttempt, firstPause
	for {
		ctx, cancel := context.WithTimeout(caller, min(timeout, time.Until(deadline)))
		err := attempt(ctx)
		cancel()
		if err == nil {
			if l.failing.Load() && l.failing.Swap(false) {
				l.logger.Info("the store serves again")
			}
			return nil
		}
		if caller.Err() != nil {
			return Unavailable(caller.Err())
		}
		if !mayPass(err) || time.Until(deadline) < 2*pause {
			return l.giveUp(err)
		}
		if cluster, ok := l.client.(*redis.ClusterClient); ok {
			cluster.ReloadState(caller)
		}
		time.Sleep(pause)
		timeout, pause = CallBudget, min(2*pause, longestPause)
	}
}

func (l *Link) giveUp(err error) error {
	if isAnswer(err) && refusalOf(err) == nil {
		return &ranking.Error{Code: ranking.Internal, Message: "the store failed", Cause: err}
	}
	if !l.failing.Swap(true) {
		l.logger.Warn("the store is not serving", "error", err)
	}
	return Unavailable(err)
}
