// Package sortedset reads another program's sorted set in short steps, and
// tells whether anything wrote to it meanwhile.
package sortedset

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/internal/redisconn"
)

const (
	// A step takes Redis about a millisecond.
	stepMembers = 1000
	// A member that moves between two steps hides one at their edge. With other edges, it cannot hide the same one again.
	otherStepMembers = 997
)

// ErrChanged means that the steps did not all see the same set.
var ErrChanged = errors.New("another program wrote to the set meanwhile: stop the programs that write to it, then run this again")

// Flags say where the set is.
type Flags struct {
	RedisURL  string `name:"redis-url" placeholder:"URL" help:"The Redis that holds the set: redis[s]:// or valkey[s]://."`
	RedisMode string `default:"standalone" enum:"standalone,sentinel,cluster" help:"One of ${enum}."`
	Key       string `help:"The sorted set."`
}

// use connects, and calls do with the client and the node that has the key.
func (f Flags) use(ctx context.Context, do func(client, node redis.UniversalClient) error) error {
	if f.RedisURL == "" || f.Key == "" {
		return errors.New("name the sorted set with both --redis-url and --key")
	}
	client, err := redisconn.Open(f.RedisURL, f.RedisMode)
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }()
	node := client
	if cluster, ok := client.(*redis.ClusterClient); ok {
		if node, err = cluster.MasterForKey(ctx, f.Key); err != nil {
			return unreadable(err)
		}
	}
	return do(client, node)
}

// Set is a sorted set that is being read.
type Set struct {
	Key  string
	Size int64

	conn redis.Cmdable
	// firstDigest is nil until a walk has ended.
	firstDigest *uint64
}

// Read connects, and calls use once. It then walks the set again, and returns [ErrChanged] unless every walk
// saw the same members and values. It needs only TYPE, ZCARD, ZRANGE and ZREVRANGE.
func Read(ctx context.Context, flags Flags, use func(*Set) error) error {
	return flags.use(ctx, func(_, node redis.UniversalClient) error {
		set, err := open(ctx, node, flags.Key)
		if err != nil {
			return err
		}
		if err := use(set); err != nil {
			return err
		}
		return set.walk(ctx, false, otherStepMembers, func([]Member) error { return nil })
	})
}

func open(ctx context.Context, conn redis.Cmdable, key string) (*Set, error) {
	kind, err := conn.Type(ctx, key).Result()
	switch {
	case err != nil:
		return nil, unreadable(err)
	case kind == "none":
		return nil, fmt.Errorf("there is no key %q: check --key, and the database number in --redis-url", key)
	case kind != "zset":
		return nil, fmt.Errorf("%q is a %s, not a sorted set: check --key", key, kind)
	}
	size, err := conn.ZCard(ctx, key).Result()
	if err != nil {
		return nil, unreadable(err)
	}
	return &Set{Key: key, Size: size, conn: conn}, nil
}

func unreadable(err error) error {
	if _, moved := redis.IsMovedError(err); moved {
		return fmt.Errorf("the key is on another node (%w): pass --redis-mode cluster", err)
	}
	return fmt.Errorf("cannot read from Redis (%w): check --redis-url and --redis-mode", err)
}

// Member is one member of a sorted set, with its value.
type Member struct {
	Name  string
	Value float64
}

var digestSeed = maphash.MakeSeed()

// Walk visits the set in steps: in ZRANGE order, or in ZREVRANGE order if reversed.
// It returns [ErrChanged] if it saw other members or values than an earlier walk.
func (s *Set) Walk(ctx context.Context, reversed bool, visit func([]Member) error) error {
	return s.walk(ctx, reversed, stepMembers, visit)
}

func (s *Set) walk(ctx context.Context, reversed bool, stride int64, visit func([]Member) error) error {
	read := s.conn.ZRangeWithScores
	if reversed {
		read = s.conn.ZRevRangeWithScores
	}
	members := make([]Member, 0, stride)
	var digest uint64 // a sum, so that the direction does not matter
	// The last step always asks for more than is left, which shows a set that has grown.
	for start := int64(0); start <= s.Size; start += stride {
		step, err := read(ctx, s.Key, start, start+stride-1).Result()
		if err != nil {
			return unreadable(err)
		}
		if int64(len(step)) != min(stride, s.Size-start) {
			return ErrChanged
		}
		if len(step) == 0 {
			break
		}
		members = members[:0]
		for _, z := range step {
			name, _ := z.Member.(string)
			member := Member{name, z.Score}
			members, digest = append(members, member), digest+maphash.Comparable(digestSeed, member)
		}
		if err := visit(members); err != nil {
			return err
		}
	}
	if s.firstDigest == nil {
		s.firstDigest = &digest
	} else if digest != *s.firstDigest {
		return ErrChanged
	}
	return nil
}
