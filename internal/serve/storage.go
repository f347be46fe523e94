package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/embedded"
	"github.com/tiebreak/tiebreak/internal/redisconn"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	checkTimeout = 3 * time.Second
	recheckEvery = 250 * time.Millisecond
)

// storage is the store and what it runs on.
type storage struct {
	store *store.Store
	// name is for the log, and so holds nothing of the URL.
	name string
	// Either redis or local is nil.
	redis  redis.UniversalClient
	local  *embedded.Store
	prefix string
	logger *slog.Logger

	checked, onReplica atomic.Bool
}

func (s *Server) openStorage(c *Command, m *metrics.Metrics) (*storage, error) {
	cfg := store.Config{Prefix: c.KeyPrefix, Replicas: int(c.RedisReplicas), Logger: s.logger}
	opened := &storage{prefix: c.KeyPrefix, logger: s.logger}
	var client redis.UniversalClient
	var err error
	switch {
	case c.RedisURL != "":
		if client, err = redisconn.Open(c.RedisURL, c.RedisMode); err != nil {
			return nil, err
		}
		s.closers = append(s.closers, client.Close)
		opened.name, opened.redis = "redis "+c.RedisMode, client
	case c.RedisMode != "standalone" || c.RedisReplicas > 0:
		return nil, errors.New("--redis-mode and --redis-replicas do not apply to the embedded store: add --redis-url")
	default:
		if opened.local, err = embedded.Open(c.DataDir, s.logger); err != nil {
			return nil, fmt.Errorf("--data-dir: %w", err)
		}
		s.closers = append(s.closers, opened.local.Close)
		opened.name, client = "embedded in "+c.DataDir, opened.local.Client()
	}
	m.WatchRedis(client)
	if opened.store, err = store.New(client, cfg); err != nil {
		return nil, err
	}
	s.closers = append(s.closers, opened.store.Close)
	return opened, nil
}

// checkStorage fails if the store cannot be used. If Redis is only absent, the check goes on beside
// the server, which stops should it then fail.
func (s *Server) checkStorage(ctx context.Context, st *storage) error {
	err := st.checkOnce(ctx)
	if ranking.CodeOf(err) != ranking.Unavailable {
		return err
	}
	s.tasks.Go(func() error {
		for ranking.CodeOf(err) == ranking.Unavailable {
			select {
			case <-ctx.Done():
			case <-time.After(recheckEvery):
			}
			if err = st.checkOnce(ctx); ctx.Err() != nil {
				return nil
			}
		}
		return err
	})
	return nil
}

func (st *storage) checkOnce(ctx context.Context) error {
	if err := st.check(ctx); err != nil {
		return err
	}
	if st.redis != nil {
		st.warn(ctx)
	}
	st.checked.Store(true)
	return nil
}

func (st *storage) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	if st.redis != nil {
		if err := redisconn.CheckMode(ctx, st.redis); err != nil {
			return err
		}
	}
	return st.store.Check(ctx)
}

// warn has a timeout of its own, as a check can pass with no time left.
func (st *storage) warn(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	redisconn.Warn(ctx, st.redis, st.logger)
	_ = st.checkRole(ctx) // for the log, as a replica may yet be promoted
}

func (st *storage) ready(ctx context.Context) error {
	if !st.checked.Load() {
		return errors.New("the store has not been checked yet")
	}
	if err := st.store.Ping(ctx); err != nil {
		return err
	}
	if st.local != nil {
		return st.local.Err()
	}
	return st.checkRole(ctx)
}

// checkRole fails while Redis is a replica, and logs each change.
func (st *storage) checkRole(ctx context.Context) error {
	isReplica, err := redisconn.IsReplica(ctx, st.redis, st.prefix+":{0}:check")
	switch {
	case err != nil:
		return err
	case isReplica:
		if !st.onReplica.Swap(true) {
			st.logger.Warn("not ready: Redis is a replica; promote it, or point --redis-url at the master")
		}
		return errors.New("the store is a replica")
	case st.onReplica.Swap(false):
		st.logger.Info("ready: Redis is a master")
	}
	return nil
}
