package sortedset

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// Watched is a sorted set under WATCH, for a caller that will replace it.
type Watched struct {
	*Set
	// Tx is the watching connection. Once lost it stays lost, so the WATCH cannot lapse unseen.
	Tx *redis.Tx
	// Client reaches the whole Redis, on other connections.
	Client redis.UniversalClient
}

// Watch connects, and calls use once.
func Watch(ctx context.Context, flags Flags, use func(*Watched) error) error {
	return flags.use(ctx, func(client, node redis.UniversalClient) error {
		reached := false
		// A cluster client's own Watch would call use again after a failure.
		err := node.Watch(ctx, func(tx *redis.Tx) error {
			reached = true
			set, err := open(ctx, tx, flags.Key)
			if err != nil {
				return err
			}
			return use(&Watched{Set: set, Tx: tx, Client: client})
		}, flags.Key)
		if !reached {
			return unreadable(err)
		}
		return err
	})
}

// Commit runs the queued commands atomically, or returns [ErrChanged] if a watched key was written. It ends the watch.
func (s *Watched) Commit(ctx context.Context, queue func(redis.Pipeliner)) error {
	_, err := s.Tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
		queue(pipe)
		return nil
	})
	if errors.Is(err, redis.TxFailedErr) {
		return ErrChanged
	}
	return err
}

// ConfirmUnchanged returns [ErrChanged] if the set was written since [Watch]. It ends the watch.
func (s *Watched) ConfirmUnchanged(ctx context.Context) error {
	// go-redis does not send an empty transaction.
	return s.Commit(ctx, func(pipe redis.Pipeliner) { pipe.ZCard(ctx, s.Key) })
}
