package link

import (
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestAListenerReconnectsAfterAPanic(t *testing.T) {
	publisher := redistest.Embedded(t)
	var connections atomic.Int32
	options := *publisher.Options()
	options.OnConnect = func(context.Context, *redis.Conn) error {
		if connections.Add(1) == 1 {
			panic("while connecting")
		}
		return nil
	}
	client := redis.NewClient(&options)
	defer client.Close()
	var log strings.Builder
	listener := NewListener(client, slog.New(slog.NewTextHandler(&log, nil)))
	defer listener.Close()

	resyncs, delivered := make(chan struct{}, 2), make(chan string, 1)
	listener.Add("news", &Inbox{Resync: func() { resyncs <- struct{}{} }, Deliver: func(message string) {
		if message == "bad" {
			panic("while delivering")
		}
		delivered <- message
	}})
	for _, message := range []string{"bad", "good"} {
		<-resyncs
		require.NoError(t, publisher.Publish(t.Context(), "news", message).Err())
	}
	require.Equal(t, "good", <-delivered)
	require.Contains(t, log.String(), "panic: while connecting")
	require.Contains(t, log.String(), "panic: while delivering")
}
