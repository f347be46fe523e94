package edge_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func padded(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }

func assertRefused(t *testing.T, resp servertest.Response, code ranking.Code, limit string) {
	t.Helper()
	require.Equal(t, code, resp.Code())
	assert.Contains(t, resp.Errors[0].Message, limit)
}

// announceBody sends the headers of a POST, and leaves its body to the caller.
func announceBody(t *testing.T, s *servertest.Server, size int) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", size)
	require.NoError(t, err)
	return conn
}

func TestTheBodyLimit(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	const query = `{"query":"{__typename}"}`
	assert.Equal(t, typenameAnswer, s.Fetch(postBody(s.Client, padded(query, 8<<20))).JSON())

	chunked := postBody(s.Client, padded(query, 8<<20+1))
	chunked.ContentLength = -1
	assertRefused(t, s.Fetch(chunked), ranking.LimitExceeded, "8 MiB")

	resp, err := http.ReadResponse(bufio.NewReader(announceBody(t, s, 8<<20+1)), nil)
	require.NoError(t, err)
	defer resp.Body.Close()
	assert.Equal(t, http.StatusRequestEntityTooLarge, resp.StatusCode, "refused before the body is sent")
}

func TestLargeBodiesShareABudgetThatLeavesRoomForKeys(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured("--rate-limit", "0")...)
	large := padded(`{"query":"{__typename}"}`, 6<<20)
	var unfinished []net.Conn
	resp := s.Fetch(postBody(s.Client, large))
	// Three fill the budget, unless one arrives together with a probe and is refused itself.
	for resp.Status == http.StatusOK && len(unfinished) < 20 {
		conn := announceBody(t, s, 8<<20)
		_, _ = io.WriteString(conn, padded("", 4<<20))
		unfinished = append(unfinished, conn)
		resp = s.Fetch(postBody(s.Client, large))
	}
	require.NotEmpty(t, unfinished)
	assertRefused(t, resp, ranking.Unavailable, "too many large requests")
	assert.Equal(t, typenameAnswer, s.Must(typename, nil))
	assert.Equal(t, typenameAnswer, s.Fetch(postBody(s.As(servertest.ServerKey), large)).JSON())
	for _, conn := range unfinished {
		conn.Close()
	}
	require.Eventually(t, func() bool { return s.Fetch(postBody(s.Client, large)).Code() == "" }, servertest.Patience, 100*time.Millisecond)
}

func TestAnOpenStreamHoldsNoneOfTheBodyBudget(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured()...)
	s.As(servertest.AdminKey).Must(createArcade, nil)
	for range 4 {
		req := postBody(s.Client, padded(`{"query":"subscription { rankChanged(leaderboard: \"arcade\") { kind } }"}`, 6<<20))
		req.Header.Set("Accept", "text/event-stream")
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		t.Cleanup(func() { resp.Body.Close() })
		require.Equal(t, http.StatusOK, resp.StatusCode)
	}
}

func TestTheMessageLimit(t *testing.T) {
	t.Parallel()
	socket := servertest.Start(t).Connect(servertest.WS)
	require.NoError(t, socket.Conn.WriteMessage(websocket.TextMessage, []byte(padded(`{"type":"ping"}`, 256<<10))))
	assert.Equal(t, "pong", socket.Receive().Type)

	require.NoError(t, socket.Conn.WriteMessage(websocket.TextMessage, []byte(padded(`{"type":"ping"}`, 256<<10+1))))
	closed := socket.Receive()
	assert.Equal(t, websocket.CloseMessageTooBig, closed.CloseCode)
	assert.JSONEq(t, `{"errors":[{"message":"the message is over the limit of 256 KiB","extensions":{"code":"LIMIT_EXCEEDED"}}]}`, closed.CloseReason)
}

func TestTheSubscriptionLimit(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t))
	each(t, servertest.Subprotocols, func(t *testing.T, subprotocol servertest.Transport) {
		socket := s.For(t).Connect(subprotocol)
		for i := range 100 {
			socket.Start(strconv.Itoa(i), moves, nil)
			socket.Receive().JSON()
		}
		socket.Start("extra", moves, nil)
		assertRefused(t, socket.Receive().Response, ranking.LimitExceeded, "100 subscriptions")

		socket.Cancel("7")
		socket.Start("extra", moves, nil)
		assert.Equal(t, "SYNC", moveOf(socket.Receive().Response).Kind)
		socket.Start("query", typename, nil)
		assert.Equal(t, typenameAnswer, socket.Receive().JSON())
	})
}

func TestTheConnectionLimit(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t, "--max-connections", "2"))
	socket := watch(t, s.Client, servertest.WS)
	watch(t, s.Client, servertest.SSE)

	_, refusal := s.Handshake(servertest.WS, nil)
	assertRefused(t, refusal, ranking.LimitExceeded, "limit of 2")
	assertRefused(t, s.Do(servertest.SSE, moves, nil), ranking.LimitExceeded, "limit of 2")
	assert.Equal(t, typenameAnswer, s.Must(typename, nil))

	socket.Close()
	awaitMetric(t, s, "tiebreak_websockets", 0)
	watch(t, s.Client, servertest.LegacyWS)
}

// allowance calls until it is refused for its rate, but at most 300 times, and returns how many calls passed.
func allowance(t *testing.T, call func(i int) servertest.Response) int {
	t.Helper()
	for i := range 300 {
		if resp := call(i); resp.Code() != "" {
			assertRefused(t, resp, ranking.RateLimited, "1 a second, in bursts of 200")
			return i
		}
	}
	return 300
}

// assertOneBurst requires a refusal, after a whole burst. How many more calls were earned meanwhile is up to the clock.
func assertOneBurst(t *testing.T, calls int) {
	t.Helper()
	assert.GreaterOrEqual(t, calls, 200)
	assert.Less(t, calls, 300)
}

func TestTheRateLimitIsPerCallerAcrossTransports(t *testing.T) {
	t.Parallel()
	overAll := func(c *servertest.Client) int {
		return allowance(t, func(i int) servertest.Response { return c.Do(servertest.Transports[i%5], typename, nil) })
	}
	s := servertest.Start(t, servertest.Secured("--rate-limit", "1")...)
	for _, credential := range []string{servertest.Token(t, "kim", time.Hour), servertest.Token(t, "zoe", time.Hour), ""} {
		assertOneBurst(t, overAll(s.As(credential)))
	}
	assert.Less(t, overAll(s.As(servertest.Token(t, "kim", 2*time.Hour))), 200, "a new token is the same player")
	assert.Equal(t, 300, overAll(s.As(servertest.ServerKey)))
	assert.Equal(t, 300, overAll(servertest.Start(t, "--rate-limit", "1").Client), "an open server")
}

func TestOnlyTrustedProxiesNameTheCaller(t *testing.T) {
	t.Parallel()
	forwarded := func(s *servertest.Server, format string) int {
		return allowance(t, func(i int) servertest.Response {
			req := postBody(s.Client, `{"query":"{__typename}"}`)
			req.Header.Set("X-Forwarded-For", fmt.Sprintf(format, i%250))
			return s.Fetch(req)
		})
	}
	direct := servertest.Start(t, servertest.Secured("--rate-limit", "1")...)
	assertOneBurst(t, forwarded(direct, "192.0.2.%d"))

	proxied := servertest.Start(t, servertest.Secured("--rate-limit", "1", "--trusted-proxies", "127.0.0.1,10.0.0.0/8")...)
	assert.Equal(t, 300, forwarded(proxied, "192.0.2.%d, 10.1.1.1"), "many callers behind two proxies")
	assertOneBurst(t, forwarded(proxied, "192.0.2.%d, 198.51.100.1:4711")) // the first address is the caller's own claim
	assertOneBurst(t, forwarded(proxied, "2001:db8::%d"))                  // one household
}
