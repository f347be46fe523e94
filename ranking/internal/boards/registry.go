// Package boards reads and writes one board at a time: its rules, its tables and its history.
package boards

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/clock"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// MaxRounds bounds how often a call starts over because the board changed under it.
	MaxRounds = 50
	// AtOnce bounds the boards that one call works on concurrently.
	AtOnce       = 32
	cachedBoards = 50_000
)

// ErrContended is the error after [MaxRounds].
var ErrContended = ranking.Errorf(ranking.Unavailable, "the leaderboard keeps changing; try again")

// NoSuchBoard returns the error for a board that does not exist.
func NoSuchBoard(name string) error {
	return ranking.Errorf(ranking.NotFound, "leaderboard: there is none named %.128q", name)
}

// Registry finds boards by name, and keeps a handle on those in use.
type Registry struct {
	Link     *link.Link
	Clock    *clock.Clock
	Keys     keys.Space
	Features Features
	// Audience is nil where every message is broadcast.
	Audience *link.Audience

	batchSize int
	cache     *lru.Cache[string, *Board]
	// tidiesFrom is in the future while [Registry.Tidy] runs and after it failed, in Unix microseconds.
	tidiesFrom atomic.Int64
}

// NewRegistry does not call Redis.
func NewRegistry(l *link.Link, space keys.Space, features Features, batchSize int) *Registry {
	cache, _ := lru.New[string, *Board](cachedBoards) // fails only for a size below 1
	return &Registry{Link: l, Clock: clock.New(l), Keys: space, Features: features, batchSize: batchSize, cache: cache}
}

// Jobs returns the runner of the store's jobs.
func (r *Registry) Jobs() jobs.Runner { return jobs.Runner{Link: r.Link, Clock: r.Clock, Keys: r.Keys} }

// On calls do with the board of that name, and again if do finds that it was deleted and made anew.
func On[T any](ctx context.Context, r *Registry, name string, do func(*Board) (T, error)) (result T, err error) {
	for range MaxRounds {
		b, err := r.open(ctx, name)
		if err != nil {
			return result, err
		}
		if result, err = do(b); !errors.Is(err, b.gone) {
			return result, err
		}
		if cached, _ := r.cache.Peek(name); cached == b {
			r.cache.Remove(name)
		}
	}
	return result, ErrContended
}

// CurrentRules returns the rules of the board of that name, as Redis confirms them.
func (r *Registry) CurrentRules(ctx context.Context, name string) (*Rules, error) {
	return On(ctx, r, name, func(b *Board) (*Rules, error) {
		current, _, err := b.Current(ctx)
		if err != nil {
			return nil, err
		}
		return current.Rules, nil
	})
}

// Cached returns the board as this process last saw it, or nil.
func (r *Registry) Cached(name string) *Board {
	b, _ := r.cache.Get(name)
	return b
}

func (r *Registry) open(ctx context.Context, name string) (*Board, error) {
	if b := r.Cached(name); b != nil {
		return b, nil
	}
	location, err := r.Locate(ctx, name)
	if err != nil {
		return nil, err
	}
	if location == "" {
		return nil, NoSuchBoard(name)
	}
	b := r.At(name, location)
	if _, err := b.refresh(ctx); err != nil {
		return nil, err
	}
	if first, ok, _ := r.cache.PeekOrAdd(b.Name, b); ok {
		return first, nil
	}
	return b, nil
}

// Locate returns where the board of that name is stored, or nothing.
func (r *Registry) Locate(ctx context.Context, name string) (keys.Location, error) {
	if ranking.ValidateBoardName("name", name) != nil {
		name = "" // never one of the registry's own fields
	}
	locations, err := r.locateAll(ctx, []string{name})
	return keys.Location(locations.Text(0)), err
}

func (r *Registry) locateAll(ctx context.Context, names []string) (scripts.Reply, error) {
	fields, err := link.Ask(ctx, r.Link, func(ctx context.Context, client redis.UniversalClient) (scripts.Reply, error) {
		return client.HMGet(ctx, string(r.Keys.Registry()), append([]string{"#format"}, names...)...).Result()
	})
	if err != nil {
		return nil, err
	}
	return fields[1:], CheckFormat(fields.Text(0))
}

// CheckFormat refuses a store that a newer release has changed past what this one can read, or that a copy has not filled yet.
func CheckFormat(stored string) error {
	if stored == keys.UnfinishedCopy {
		return ranking.Errorf(ranking.Internal, "a copy into this store did not finish; unless it still runs, run `tiebreak copy` again to complete it")
	}
	if format, err := strconv.Atoi(cmp.Or(stored, "0")); err != nil || format > keys.Format {
		return ranking.Errorf(ranking.Internal, "the store has format %s, and this release knows only format %d; upgrade Tiebreak", stored, keys.Format)
	}
	return nil
}

// Names returns, in order, up to count of all boards' names after the given one.
func (r *Registry) Names(ctx context.Context, after string, count int) ([]string, error) {
	return r.idsAfter(ctx, r.Keys.Names(ranking.Private), after, count)
}

// idsAfter pages through a sorted set whose scores are all equal.
func (r *Registry) idsAfter(ctx context.Context, key keys.Key, after string, count int) ([]string, error) {
	return link.Ask(ctx, r.Link, func(ctx context.Context, client redis.UniversalClient) ([]string, error) {
		return client.ZRangeArgs(ctx, redis.ZRangeArgs{Key: string(key), Start: boundAfter(after), Stop: "+", ByLex: true, Count: int64(count)}).Result()
	})
}

// boundAfter takes an empty id for the start: no id is empty, or starts with a control character.
func boundAfter(id string) string { return "(" + cmp.Or(id, "\x00") }
