package edge_test

import (
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// ofMegabytes selects about that many megabytes of the first 100 rows.
func ofMegabytes(n int) (rows, fragment string) {
	for i := range n {
		rows += fmt.Sprintf("a%d: nodes { ...F } ", i)
	}
	return rows, ` fragment F on Entry {` + strings.Repeat("a", 10_000) + `: rank }`
}

func queryOfMegabytes(n int) string {
	rows, fragment := ofMegabytes(n)
	return `{ leaderboard(name: "arcade") { entries(first: 100) {` + rows + `} } }` + fragment
}

// stallUntilFull leaves large responses unread until one more is refused, and returns the function that hangs up on them.
func stallUntilFull(t *testing.T, s *servertest.Server) (hangUp func()) {
	for i := range 100 {
		submit(s, strconv.Itoa(i), i)
	}
	var stalled []net.Conn
	for range 2 {
		body := fmt.Sprintf(`{"query":%q}`, queryOfMegabytes(16))
		conn := announceBody(t, s, len(body))
		_, err := fmt.Fprint(conn, body)
		require.NoError(t, err)
		start := make([]byte, len("HTTP/1.1 200"))
		_, err = conn.Read(start)
		require.NoError(t, err)
		require.Equal(t, "HTTP/1.1 200", string(start))
		stalled = append(stalled, conn)
	}
	return func() {
		for _, conn := range stalled {
			conn.Close()
		}
	}
}

func TestResponsesInProgressShareTheBudget(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t, servertest.Secured("--rate-limit", "0")...))
	hangUp := stallUntilFull(t, s)
	each(t, servertest.Transports, func(t *testing.T, transport servertest.Transport) {
		assertRefused(t, s.For(t).Do(transport, queryOfMegabytes(11), nil), ranking.Unavailable, "too many large requests and responses")
		s.For(t).Do(transport, queryOfMegabytes(1), nil).JSON()
	})
	refusal := s.Post(queryOfMegabytes(11), nil)
	assert.Equal(t, http.StatusServiceUnavailable, refusal.Status)
	assert.Equal(t, "1", refusal.Header.Get("Retry-After"))
	s.As(servertest.Token(t, "kim", time.Hour)).Must(queryOfMegabytes(11), nil)

	hangUp()
	require.Eventually(t, func() bool { return s.Post(queryOfMegabytes(11), nil).Code() == "" }, servertest.Patience, 50*time.Millisecond)
}

func TestAGamesLargeRequestsKeepNoReaderOut(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.Start(t, servertest.Secured()...))
	for i := range 100 {
		submit(s, strconv.Itoa(i), i)
	}
	for range 6 {
		resp, err := http.DefaultClient.Do(postBody(s.As(servertest.ServerKey), fmt.Sprintf(`{"query":%q}`, queryOfMegabytes(16))))
		require.NoError(t, err)
		t.Cleanup(func() { resp.Body.Close() })
		require.Equal(t, http.StatusOK, resp.StatusCode)
	}
	s.Must(queryOfMegabytes(1), nil)
}

func TestASubscriptionWaitsForMemoryRatherThanEnd(t *testing.T) {
	t.Parallel()
	s := withArcade(servertest.StartWithTimeouts(t, wire.Timeouts{Write: time.Minute}, servertest.Secured("--rate-limit", "0")...))
	hangUp := stallUntilFull(t, s)
	rows, fragment := ofMegabytes(11)
	socket := s.Connect(servertest.WS)
	socket.Start("large", `subscription { entriesChanged(leaderboard: "arcade", first: 100) {`+rows+`} }`+fragment, nil)
	awaitMetric(t, s, "tiebreak_watched_boards", 1)
	socket.Start("small", moves, nil)
	require.Equal(t, "small", socket.Receive().ID)
	submit(s, "last", -1)
	require.Equal(t, "small", socket.Receive().ID)
	socket.Cancel("small")

	hangUp()
	// More than the budget in all, so each message must have given its share back.
	for i := range 5 {
		assert.Greater(t, len(socket.Receive().JSON()), 11_000_000)
		submit(s, "leader", 1000+i)
	}
}

func TestABodyOfManyValuesNeedsAKey(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured()...)
	withUnused := func(c *servertest.Client, value string) servertest.Response {
		return s.Fetch(postBody(c, `{"query":"{__typename}","variables":{"unused":`+value+`}}`))
	}
	list := func(n int) string { return `[` + strings.Repeat(`0,`, n-1) + `0]` }
	assert.Equal(t, typenameAnswer, withUnused(s.Client, list(99_996)).JSON())
	assertRefused(t, withUnused(s.Client, list(99_997)), ranking.LimitExceeded, "more JSON values than the limit of 100,000")
	assert.Equal(t, typenameAnswer, withUnused(s.As(servertest.ServerKey), list(200_000)).JSON())
	assert.Equal(t, typenameAnswer, withUnused(s.Client, `"\"`+list(200_000)+`\\"`).JSON(), "text is one value")
}

func TestUnfinishedMessagesShareTheBudget(t *testing.T) {
	t.Parallel()
	// These sockets answer no ping, and must keep their share however long the budget takes to fill.
	s := servertest.StartWithTimeouts(t, wire.Timeouts{KeepAlive: time.Hour}, servertest.Secured()...)
	large := []byte(padded(`{"type":"ping"}`, 256<<10))
	var answer servertest.Message
	for i := 0; i < 1000 && answer.CloseCode == 0; i++ {
		socket := s.Connect(servertest.WS)
		require.NoError(t, socket.Conn.WriteMessage(websocket.TextMessage, large))
		answer = socket.Receive()
		if unfinished, err := socket.Conn.NextWriter(websocket.TextMessage); err == nil {
			_, _ = unfinished.Write(large[:128<<10])
		}
	}
	assert.Equal(t, websocket.CloseTryAgainLater, answer.CloseCode)
	assert.Contains(t, answer.CloseReason, "UNAVAILABLE: the server holds too many large requests")
	assert.Equal(t, typenameAnswer, s.Do(servertest.WS, typename, nil).JSON())
}
