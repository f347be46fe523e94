package edge_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	typename       = `{ __typename }`
	typenameAnswer = `{"__typename":"Query"}`
	createArcade   = `mutation { createLeaderboard(input: {name: "arcade"}) { name } }`
	moves          = `subscription { rankChanged(leaderboard: "arcade") { kind playerId player { name } entry { rank score } } }`
)

// move is a message of the subscription moves.
type move struct {
	Kind, PlayerID string
	Player         struct{ Name string }
	Entry          struct{ Rank, Score int }
}

func moveOf(resp servertest.Response) move {
	var data struct{ RankChanged move }
	resp.Decode(&data)
	return data.RankChanged
}

// withArcade creates the board that these tests watch.
func withArcade(s *servertest.Server) *servertest.Server {
	s.As(servertest.AdminKey).Must(createArcade, nil)
	return s
}

func submit(s *servertest.Server, playerID string, score int) {
	s.As(servertest.ServerKey).Must(
		`mutation ($id: ID!, $score: Score!) { submitScore(input: {leaderboard: "arcade", playerId: $id, score: $score}) { changed } }`,
		servertest.Vars{"id": playerID, "score": score})
}

// watch subscribes to moves, and waits for the first message.
func watch(t *testing.T, c *servertest.Client, transport servertest.Transport) *servertest.Stream {
	t.Helper()
	stream := c.For(t).Subscribe(transport, moves, nil)
	require.Equal(t, "SYNC", moveOf(stream.Next()).Kind)
	return stream
}

func each(t *testing.T, transports []servertest.Transport, test func(*testing.T, servertest.Transport)) {
	for _, transport := range transports {
		t.Run(string(transport), func(t *testing.T) { test(t, transport) })
	}
}

func get(c *servertest.Client, path string) servertest.Response {
	return c.Fetch(c.NewRequest(http.MethodGet, path, nil))
}

func postBody(c *servertest.Client, body string) *http.Request {
	return c.NewRequest(http.MethodPost, "/graphql", strings.NewReader(body))
}

// metric returns the value of a series, or 0 if there is none.
func metric(s *servertest.Server, series string) float64 {
	_, rest, _ := strings.Cut(get(s.As(servertest.ServerKey), "/metrics").Body, "\n"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

func awaitMetric(t *testing.T, s *servertest.Server, series string, want float64) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Equal(c, want, metric(s, series), series)
	}, servertest.Patience, 20*time.Millisecond)
}
