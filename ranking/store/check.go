package store

import (
	"context"
	"slices"
	"sync"

	"github.com/tiebreak/tiebreak/ranking/internal/fitness"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// Check reports whether this release can use the store. It must not be of a newer format, and each master must be a 64-bit
// Redis 6.2 or later that lets the user have its keys, its channels and every command that the store sends.
// Check also writes scores to a scratch board, which it removes, unless Redis takes no writes for now: when full, say, or a replica.
//
// [ranking.Unavailable] means that Redis did not answer. A master that Check has not passed is checked before it gets a write.
func (s *Store) Check(ctx context.Context) error {
	space, l := s.boards.Keys, s.boards.Link
	l.VetMasters(func(ctx context.Context, key string) error {
		_, err := fitness.Inspect(ctx, l, space, keys.TagFor(key))
		return err
	})
	if _, err := s.boards.Locate(ctx, ""); err != nil {
		return fitness.Explain(err, space)
	}
	tags, err := l.TagOnEachMaster(ctx)
	if err != nil {
		return fitness.Explain(err, space)
	}
	results := make([]error, len(tags))
	var masters sync.WaitGroup
	for i, tag := range tags {
		masters.Go(func() { results[i] = s.checkMaster(ctx, tag) })
	}
	masters.Wait()

	failures := slices.DeleteFunc(results, func(err error) bool { return err == nil })
	switch unfit := slices.IndexFunc(failures, func(err error) bool { return !link.IsOutage(err) }); {
	case len(failures) == 0:
		l.TrustMasters()
	case unfit >= 0:
		return failures[unfit]
	case len(failures) == len(tags):
		return failures[0]
	default:
		s.logger.Warn("some of the cluster's masters did not answer, and will be checked before they get a write", "masters", len(failures))
	}
	return nil
}

func (s *Store) checkMaster(ctx context.Context, tag string) error {
	setback, err := fitness.Inspect(ctx, s.boards.Link, s.boards.Keys, tag)
	if err == nil && setback == "" {
		switch err = fitness.Explain(s.rehearse(ctx, tag), s.boards.Keys); {
		case link.IsOutage(err):
			setback, err = err.Error(), nil
		case err != nil && fitness.HasEvicted(ctx, s.boards.Link, tag):
			setback, err = "it is evicting keys", nil
		}
	}
	if setback != "" {
		s.logger.Warn("the store has all that Tiebreak needs, but did not take a trial write", "cause", setback)
	}
	return s.boards.Link.AtMaster(ctx, tag, err)
}

// Ping reports whether Redis answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.boards.Link.Ping(ctx, s.boards.Keys.Registry())
}
