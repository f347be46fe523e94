package redistest

import (
	"context"
	"io"
	"net"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// BubbleClient returns a client for a test inside a testing/synctest bubble, whose t it takes. The server
// must have started outside. After silence, the client's connections stay open and nothing answers.
//
// The bubble's clock moves to Redis's. Until the silence it then stands still, because a goroutine waits on the
// network: no timeout fires, and a sleep never ends.
func (s *Server) BubbleClient(t *testing.T) (client *redis.Client, silence func()) {
	time.Sleep(time.Until(s.madeAt.Round(0)))
	answering, silence := context.WithCancel(t.Context())
	dial := func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			relay(answering, far, s.Addr)
			_, _ = io.Copy(io.Discard, far)
		}()
		return near, nil
	}
	return closeWithTest(t, redis.NewClient(&redis.Options{
		Addr: s.Addr, Dialer: dial, ContextTimeoutEnabled: true,
		// This handshake can look a name up, and the resolver's channels must not belong to a bubble.
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
		// A full pool waits on timers that go-redis shares with clients outside the bubble, which is fatal.
		PoolSize: 1000,
	})), silence
}

// relay joins client to the Redis at addr until ctx ends or the client hangs up.
func relay(ctx context.Context, client net.Conn, addr string) {
	if ctx.Err() != nil {
		return
	}
	upstream, err := net.Dial("tcp", addr)
	if err != nil {
		client.Close()
		return
	}
	defer upstream.Close()
	defer context.AfterFunc(ctx, func() { upstream.Close() })()
	go pass(ctx, client, upstream)
	pass(ctx, upstream, client)
}

// pass copies until ctx ends, and drops what it reads after that: upstream is closed only a moment later.
func pass(ctx context.Context, to, from net.Conn) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || ctx.Err() != nil {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
