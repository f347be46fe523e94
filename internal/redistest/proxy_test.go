package redistest_test

import (
	"io"
	"net"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestProxyDropsOneReplyOrOneRequest(t *testing.T) {
	t.Parallel()
	proxy := redistest.NewProxy(t, redistest.Start(t).Addr)
	client := proxy.Client()
	increment := redis.NewScript("return redis.call('INCR', KEYS[1])")

	// go-redis sends it again, so a lost reply counts twice and a lost request once.
	dropped := proxy.DropReply("first")
	require.Equal(t, int64(2), increment.Run(t.Context(), client, []string{"first"}).Val())
	<-dropped
	dropped = proxy.DropRequest("second")
	require.Equal(t, int64(1), increment.Run(t.Context(), client, []string{"second"}).Val())
	<-dropped
}

func TestProxySilencesAndCutsSubscribersOnly(t *testing.T) {
	t.Parallel()
	proxy := redistest.NewProxy(t, redistest.Start(t).Addr)
	client := proxy.Client()
	subscriber := client.Subscribe(t.Context(), "news")
	defer subscriber.Close()
	_, err := subscriber.Receive(t.Context())
	require.NoError(t, err)

	require.Equal(t, 1, proxy.Silence(redistest.Subscribers))
	require.Equal(t, int64(1), client.Publish(t.Context(), "news", "lost").Val())
	<-proxy.Discards()

	require.Equal(t, 1, proxy.Cut(redistest.Subscribers))
	_, err = subscriber.Receive(t.Context())
	require.ErrorIs(t, err, io.EOF, "the message must not come before the end")
}

func TestProxyStallsNewConnectionsUntilResumed(t *testing.T) {
	t.Parallel()
	proxy := redistest.NewProxy(t, redistest.Start(t).Addr)

	proxy.Stall()
	stalled, err := net.Dial("tcp", proxy.Addr)
	require.NoError(t, err)
	defer stalled.Close()
	_, err = io.WriteString(stalled, "SET k v\r\n")
	require.NoError(t, err)
	<-proxy.Discards()

	proxy.Resume()
	require.ErrorIs(t, proxy.Client().Get(t.Context(), "k").Err(), redis.Nil)
}
