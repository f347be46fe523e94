package store

import (
	"context"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// spy sees what a call sends under its context, and can break it off.
type spy struct {
	// cutAt makes the first command with that text fail, and all after it.
	cutAt string

	mu         sync.Mutex
	isCut      bool
	roundTrips int
	sent       strings.Builder
}

type spyKey struct{}

func (s *spy) on(ctx context.Context) context.Context { return context.WithValue(ctx, spyKey{}, s) }

func (s *spy) see(commands ...redis.Cmder) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cmd := range commands {
		text := plainText(cmd.Args())
		s.isCut = s.isCut || s.cutAt != "" && strings.Contains(text, s.cutAt)
		s.sent.WriteString(text)
	}
	if s.roundTrips++; s.isCut {
		return redis.ErrClosed
	}
	return nil
}

// hook calls a function before each round trip, which fails if that does.
type hook func(context.Context, ...redis.Cmder) error

var spying hook = func(ctx context.Context, commands ...redis.Cmder) error {
	if s, ok := ctx.Value(spyKey{}).(*spy); ok {
		return s.see(commands...)
	}
	return nil
}

func (hook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if err := h(ctx, cmd); err != nil {
			return err
		}
		return next(ctx, cmd)
	}
}

func (h hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if err := h(ctx, commands...); err != nil {
			return err
		}
		return next(ctx, commands)
	}
}
