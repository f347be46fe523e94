package faults

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// splitter is a hook that sends each of the family's scripts in the middle of a move of its slot.
// If Redis turns the script away, it is sent again with the slot whole, which spares the store's retries.
type splitter struct {
	t       *testing.T
	cluster *redistest.Cluster
	// leaves says which keys have reached the other node.
	leaves func(key string, isDeclared bool) bool

	mu         sync.Mutex
	turnedAway int
}

func (s *splitter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (s *splitter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return s.send(ctx, []redis.Cmder{cmd}, func(ctx context.Context, _ []redis.Cmder) error { return next(ctx, cmd) })
	}
}

func (s *splitter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error { return s.send(ctx, cmds, next) }
}

func (s *splitter) send(ctx context.Context, cmds []redis.Cmder, next redis.ProcessPipelineHook) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx = context.WithoutCancel(ctx) // moving keys is not the store's time
	declared := declaredBy(cmds)
	if !slices.ContainsFunc(declared, func(key string) bool { return strings.Contains(key, "{"+source+"}") }) {
		return next(ctx, cmds)
	}

	leaves := func(key string) bool { return s.leaves(key, slices.Contains(declared, key)) }
	s.cluster.SplitSlot(s.cluster.Slot(source), leaves, func() { err = next(ctx, cmds) })
	if _, isAsk := redis.IsAskError(err); isAsk || redis.IsTryAgainError(err) {
		s.turnedAway++
		for _, cmd := range cmds {
			cmd.SetErr(nil)
		}
		return next(ctx, cmds)
	}
	if !redis.HasErrorPrefix(err, "NOSCRIPT") {
		assert.NoError(s.t, err, "a script met half a board; it declared %q", declared)
	}
	return err
}

func declaredBy(cmds []redis.Cmder) (keys []string) {
	for _, cmd := range cmds {
		if args := cmd.Args(); strings.HasPrefix(cmd.Name(), "eval") {
			for _, key := range args[3 : 3+args[2].(int)] {
				keys = append(keys, key.(string))
			}
		}
	}
	return keys
}
