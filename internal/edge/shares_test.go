package edge_test

import (
	"fmt"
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

func startBehindProxy(t *testing.T, flags ...string) *servertest.Server {
	return withArcade(servertest.Start(t, servertest.Secured(append(flags, "--trusted-proxies", "127.0.0.1", "--rate-limit", "0")...)...))
}

// connectFrom opens a socket as a browser does, with its credential in connection_init. If that fails, it says why.
func connectFrom(t *testing.T, c *servertest.Client, address string) (_ *servertest.Socket, refusal string) {
	socket, resp := c.Handshake(servertest.WS, http.Header{"X-Forwarded-For": {address}})
	if socket == nil {
		return nil, string(resp.Code()) + ": " + resp.Errors[0].Message
	}
	if closed, ok := socket.Init(); !ok {
		assert.Equal(t, websocket.CloseTryAgainLater, closed.CloseCode)
		return nil, closed.CloseReason
	}
	return socket, ""
}

func TestEachKindOfCallerLeavesStreamsForTheNext(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t, "--max-connections", "60")
	fill := func(next func(i int) (*servertest.Socket, string)) (opened []*servertest.Socket, refusal string) {
		for socket, refusal := next(0); ; socket, refusal = next(len(opened)) {
			if socket == nil {
				return opened, refusal
			}
			opened = append(opened, socket)
		}
	}
	ofOne, refusal := fill(func(int) (*servertest.Socket, string) { return connectFrom(t, s.Client, "192.0.2.1") })
	assert.Len(t, ofOne, 40)
	assert.Equal(t, "LIMIT_EXCEEDED: this address is at its limit of 40 websockets and event streams", refusal)

	opened, refusal := fill(func(i int) (*servertest.Socket, string) {
		return connectFrom(t, s.Client, fmt.Sprint("198.51.100.", i))
	})
	assert.Len(t, opened, 8)
	assert.Contains(t, refusal, "limit of 48 websockets and event streams for callers without a credential")
	assertRefused(t, s.Do(servertest.SSE, moves, nil), ranking.LimitExceeded, "without a credential")

	opened, refusal = fill(func(i int) (*servertest.Socket, string) {
		return connectFrom(t, s.As(servertest.Token(t, strconv.Itoa(i), time.Hour)), "192.0.2.1")
	})
	assert.Len(t, opened, 9)
	assert.Contains(t, refusal, "limit of 57 websockets and event streams for callers without a key")

	watch(t, s.As(servertest.ServerKey), servertest.SSE)
	opened, refusal = fill(func(int) (*servertest.Socket, string) { return connectFrom(t, s.As(servertest.AdminKey), "192.0.2.1") })
	assert.Len(t, opened, 2)
	assert.Contains(t, refusal, "limit of 60")

	for _, socket := range ofOne {
		socket.Close()
	}
	awaitMetric(t, s, "tiebreak_websockets", 19)
	opened, _ = fill(func(int) (*servertest.Socket, string) { return connectFrom(t, s.Client, "192.0.2.1") })
	assert.Len(t, opened, 28, "every slot came back")
}

func TestOnePlayerHasAHundredStreams(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t)
	kim := s.As(servertest.Token(t, "kim", time.Hour))
	for i := range 100 {
		watch(t, kim, servertest.Streaming[i%3])
	}
	again := s.As(servertest.Token(t, "kim", 2*time.Hour))
	assertRefused(t, again.Do(servertest.SSE, moves, nil), ranking.LimitExceeded, "this player is at its limit of 100")
	for _, subprotocol := range servertest.Subprotocols {
		assert.Contains(t, again.Do(subprotocol, moves, nil).CloseReason, "LIMIT_EXCEEDED: this player is at its limit of 100")
	}
	watch(t, s.As(servertest.Token(t, "zoe", time.Hour)), servertest.WS)
}

func TestSilentSocketsCannotKeepOutABrowserWithACredential(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t, "--max-connections", "2")
	s.Connect(servertest.WS)
	first := s.Dial(servertest.WS)
	for range 1000 {
		s.Dial(servertest.WS)
	}
	assert.Contains(t, []int{websocket.CloseTryAgainLater, 4408}, first.Receive().CloseCode, "pushed out, unless its time ran out first")
	watch(t, s.As(servertest.AdminKey), servertest.WS)
}

func TestSubscriptionsAreChargedToTheirCallerByWeight(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t)
	const amongFriends = `subscription($ids: [ID!]) { entriesChanged(leaderboard: "arcade", first: 1, playerIds: $ids) { nodes { rank } } }`
	friends := servertest.Vars{"ids": strings.Fields(strings.Repeat("kim ", 1000))}
	fill := func(c *servertest.Client, address string) (n int, last *servertest.Socket) {
		for ; n < 600; n++ {
			if n%100 == 0 {
				last, _ = connectFrom(t, c, address)
			}
			last.Start(strconv.Itoa(n), amongFriends, friends)
			if resp := last.Receive().Response; resp.Code() != "" {
				assertRefused(t, resp, ranking.LimitExceeded, "for the weight of its subscriptions")
				break
			}
		}
		return n, last
	}
	kim := s.As(servertest.Token(t, "kim", time.Hour))
	n, socket := fill(kim, "192.0.2.1")
	assert.Equal(t, 5000/41, n)
	assertRefused(t, kim.Do(servertest.SSE, amongFriends, friends), ranking.LimitExceeded, "this player is at its limit of 5000")
	watch(t, kim, servertest.SSE)
	socket.Cancel("100")
	socket.Start("again", amongFriends, friends)
	socket.Receive().JSON()

	n, _ = fill(s.Client, "192.0.2.1")
	assert.Equal(t, 20_000/41, n)
	s.Do(servertest.SSE, amongFriends, friends).JSON() // from another address
	n, _ = fill(s.As(servertest.ServerKey), "192.0.2.1")
	assert.Equal(t, 600, n)
}

func TestALongQueryIsChargedOnceForAllWhoShareIt(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t)
	start := func(address, name string) (*servertest.Socket, servertest.Response) {
		socket, _ := connectFrom(t, s.Client, address)
		socket.Start("1", `subscription `+name+`{`+strings.Repeat("#\n", 30_000)+`rankChanged(leaderboard: "arcade") { kind } }`, nil)
		return socket, socket.Receive().Response
	}
	for range 10 {
		_, first := start("192.0.2.1", "Shared")
		first.JSON()
	}
	var last *servertest.Socket
	for _, name := range []string{"A", "B", "C"} {
		var first servertest.Response
		last, first = start("192.0.2.2", name)
		first.JSON()
	}
	_, refusal := start("192.0.2.3", "D")
	assertRefused(t, refusal, ranking.LimitExceeded, "subscriptions with long queries or headers")
	watch(t, s.Client, servertest.WS)

	last.Close()
	awaitMetric(t, s, "tiebreak_subscriptions", 13)
	_, first := start("192.0.2.3", "D")
	first.JSON()
}

func TestAnEventStreamIsChargedForLongHeaders(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t)
	opened := 0
	for ; opened < 400; opened++ {
		req := postBody(s.Client, fmt.Sprintf(`{"query":%q}`, moves))
		req.Header.Set("Accept", "text/event-stream")
		req.Header.Set("X-Padding", strings.Repeat("x", 250_000))
		resp, err := http.DefaultClient.Do(req)
		require.NoError(t, err)
		t.Cleanup(func() { resp.Body.Close() })
		if resp.StatusCode != http.StatusOK {
			break
		}
	}
	assert.InDelta(t, 64<<20/(250_000-16<<10), opened, 3)
	watch(t, s.Client, servertest.SSE)
}

func TestTheWeightOfAllAnonymousSubscriptionsIsBounded(t *testing.T) {
	t.Parallel()
	s := startBehindProxy(t, "--max-connections", "10000")
	rows, fragment := ofMegabytes(15)
	heavy := `subscription { entriesChanged(leaderboard: "arcade", first: 100) {` + rows + `} }` + fragment
	var answer servertest.Response
	started := 0
	for ; started < 200 && answer.Code() == ""; started++ {
		socket, _ := connectFrom(t, s.Client, fmt.Sprint("198.51.100.", started))
		socket.Start("1", heavy, nil)
		answer = socket.Receive().Response
	}
	assertRefused(t, answer, ranking.LimitExceeded, "the weight of subscriptions without a key")
	assert.Greater(t, started, 80)
	s.As(servertest.Token(t, "kim", time.Hour)).Do(servertest.WS, heavy, nil).JSON()
}
