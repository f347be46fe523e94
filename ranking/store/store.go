// Package store keeps leaderboards in Redis 6.2 or later, or Valkey: standalone, behind Sentinel, or a cluster.
//
// Redis holds all state, so any number of processes may share a store, Tiebreak servers among them.
// Each score is one atomic step and applies once, also when a reply from Redis is lost. A read that
// starts after a write was acknowledged sees it. Concurrent calls on a board travel to Redis together.
//
// Every error is a [*ranking.Error]. [ranking.Unavailable] guarantees that nothing was written;
// after [ranking.OutcomeUnknown], send the score again with the same idempotency key.
//
// Banning, erasing, deleting and dropping many tables are jobs, whose progress is in Redis. See [Store.ResumeJobs].
package store

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/admin"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/events"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/nameindex"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
	"github.com/tiebreak/tiebreak/ranking/internal/replay"
)

const (
	maxBatchSize = 100
	// maxRows bounds the entries, players or boards that one call asks for.
	maxRows = 1000
)

// features is all that this release knows beyond a plain board. docs/scripts.md says how to add one.
var features = boards.Features{
	{Level: 2, UsedBy: func(s *ranking.Settings) bool { return s.Source != nil }},
	{Level: 2, Module: "segments", UsedBy: func(s *ranking.Settings) bool { return len(s.Segments) > 0 }},
	{Level: 2, Module: "teams", UsedBy: func(s *ranking.Settings) bool {
		return slices.ContainsFunc(s.Segments, func(segment ranking.Segment) bool { return segment.Teams != nil })
	}},
	{Level: 2, Module: "leagues", UsedBy: func(s *ranking.Settings) bool { return s.League != nil }},
	{Level: 2, Module: "attempts", UsedBy: func(s *ranking.Settings) bool { return s.KeepRuns }},
	{Level: 2, UsedBy: func(s *ranking.Settings) bool { return len(s.Tiers) > 0 || s.FinalAfter != nil }},
	{Level: 2, Module: "events", UsedBy: func(s *ranking.Settings) bool { return s.Events != nil }},
	{Level: 2, UsedBy: func(s *ranking.Settings) bool { return s.Format != ranking.Number || s.Rounding != ranking.NoRounding }},
	{Level: 2, UsedBy: func(s *ranking.Settings) bool {
		return slices.ContainsFunc(s.Tiebreakers, func(tiebreaker ranking.Tiebreaker) bool { return tiebreaker.Decimals > 0 })
	}},
}

// Config adjusts a [Store]. The zero value is ready to use.
type Config struct {
	// Prefix starts every key and channel, so that games can share a Redis. It is "tiebreak" by default.
	Prefix string
	// Replicas is how many replicas must hold a write before it is acknowledged.
	Replicas int
	// BatchSize is the most scores or reads in one script call: from 1 to the default of 100.
	BatchSize int
	// Logger is told when Redis stops and starts answering. It is [slog.Default] by default.
	Logger *slog.Logger
}

// Guard decides from a board's current settings whether a call may go on; its error is returned as it is.
// It may be called several times, on any goroutine. A nil Guard allows everything.
type Guard func(*ranking.Settings) error

// Check calls the guard, if there is one. If that panics, the error is [ranking.Internal].
func (g Guard) Check(settings *ranking.Settings) error { return boards.Allows(g, settings) }

// Store is a set of leaderboards and profiles. It is safe for concurrent use.
type Store struct {
	boards   *boards.Registry
	admin    *admin.Admin
	profiles *profiles.Profiles
	names    *nameindex.Index
	listener *link.Listener
	shelf    *replay.Shelf
	logger   *slog.Logger

	searchLimits searchLimits
}

// New returns a store on client, without calling Redis. Set ContextTimeoutEnabled in the
// client's options, or a silent Redis holds calls for as long as the client's own timeouts.
func New(client redis.UniversalClient, config Config) (*Store, error) {
	return newStore(client, config, features)
}

func newStore(client redis.UniversalClient, config Config, features boards.Features) (*Store, error) {
	space, err := spaceOf(config.Prefix)
	config.BatchSize = cmp.Or(config.BatchSize, maxBatchSize)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	switch {
	case err != nil:
		return nil, err
	case config.Replicas < 0:
		return nil, ranking.Errorf(ranking.InvalidInput, "replicas: must not be negative")
	case config.BatchSize < 1 || config.BatchSize > maxBatchSize:
		return nil, ranking.Errorf(ranking.InvalidInput, "batch size: must be from 1 to %d", maxBatchSize)
	}
	if single, ok := client.(*redis.Client); ok {
		space.Database = single.Options().DB
	}
	s := over(boards.NewRegistry(link.New(client, config.Replicas, config.Logger), space, features, config.BatchSize), config.Logger)
	s.listener, s.shelf = link.NewListener(client, config.Logger), replay.NewShelf()
	s.boards.Audience = link.NewAudience(s.boards.Link)
	return s, nil
}

func spaceOf(prefix string) (keys.Space, error) {
	if strings.ContainsAny(prefix, "{}") {
		return keys.Space{}, ranking.Errorf(ranking.InvalidInput, "key prefix: %q has a brace, which would change its keys' slots", prefix)
	}
	return keys.Space{Prefix: cmp.Or(prefix, "tiebreak")}, nil
}

// over returns a store of the registry's boards, without feeds.
func over(registry *boards.Registry, logger *slog.Logger) *Store {
	players := profiles.New(registry.Link, registry.Clock, registry.Keys)
	names := nameindex.New(registry, players)
	return &Store{
		boards: registry, admin: admin.New(registry, names), profiles: players, names: names, logger: logger, searchLimits: defaultSearchLimits,
	}
}

// ResumeJobs finishes the bans, unbans, erasures and deletions that any process left unfinished, frees the memory of tables
// that were reset or have expired, stores the events of periods that end or become final, and builds and checks the index
// of names, until ctx ends. A Tiebreak server calls it. Where nothing does, repeating an interrupted call finishes its job.
func (s *Store) ResumeJobs(ctx context.Context) {
	var others sync.WaitGroup
	defer others.Wait()
	others.Go(func() { s.names.Keep(ctx, s.logger) })
	others.Go(func() { events.Announce(ctx, s.boards, s.logger) })
	s.admin.ResumeJobs(ctx, s.logger)
}

// Close ends the store's pub/sub connections. It leaves the client open.
func (s *Store) Close() error {
	s.listener.Close()
	s.boards.Audience.Close()
	return nil
}

// NoSuchBoard returns the error for a board that does not exist.
// A [Guard] can return it to make a board look absent.
func NoSuchBoard(name string) error { return boards.NoSuchBoard(name) }

// checkCount refuses a count outside least to maxRows.
func checkCount(field string, n, least int) error {
	switch {
	case n < least:
		return ranking.Errorf(ranking.InvalidInput, "%s: must be at least %d", field, least)
	case n > maxRows:
		return ranking.Errorf(ranking.LimitExceeded, "%s: is %d, and the limit is %d", field, n, maxRows)
	}
	return nil
}
