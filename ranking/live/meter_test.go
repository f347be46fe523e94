package live_test

import (
	"context"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// meter counts the words that a client sends, and the bytes of text that its scripts return.
type meter struct{ words, bytes atomic.Int64 }

func metered(s *server) *meter {
	m := &meter{}
	s.client.AddHook(m)
	return m
}

// take returns the counts since it was last called.
func (m *meter) take() (words, bytes int) { return int(m.words.Swap(0)), int(m.bytes.Swap(0)) }

func (m *meter) count(commands ...redis.Cmder) {
	for _, cmd := range commands {
		m.words.Add(int64(len(cmd.Args())))
		if script, ok := cmd.(interface{ Val() any }); ok {
			m.bytes.Add(textBytes(script.Val()))
		}
	}
}

func textBytes(reply any) (n int64) {
	switch reply := reply.(type) {
	case string:
		return int64(len(reply))
	case []any:
		for _, part := range reply {
			n += textBytes(part)
		}
	}
	return n
}

func (*meter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (m *meter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		defer m.count(cmd)
		return next(ctx, cmd)
	}
}

func (m *meter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		defer m.count(commands...)
		return next(ctx, commands)
	}
}
