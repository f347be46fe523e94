package faults

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// failTime is the promise: a request to a store that does not answer fails within it.
const failTime = 5 * time.Second

const createHidden = `mutation { createLeaderboard(input: {name: "hidden", visibility: PRIVATE}) { name } }`

var (
	readFailures  = []ranking.Code{ranking.Unavailable}
	writeFailures = []ranking.Code{ranking.Unavailable, ranking.OutcomeUnknown}

	// silenced has the ways in which each operation may fail while Redis is silent.
	silenced = map[string][]ranking.Code{
		`{ leaderboard(name: "board") { entries { totalCount } } }`: readFailures,
		`{ leaderboards { nodes { name } } }`:                       readFailures,
		`{ player(playerId: "kim") { name } }`:                      readFailures,

		`mutation { createLeaderboard(input: {name: "other"}) { name } }`:                      writeFailures,
		`mutation { updatePlayer(playerId: "kim", name: "Kim") { name } }`:                     writeFailures,
		`mutation { updateLeaderboard(name: "hidden", input: {visibility: PUBLIC}) { name } }`: writeFailures,
		`mutation { updatePlayers(inputs: [{playerId: "bea", name: "Bea"}]) { name } }`:        writeFailures,
		`mutation { erasePlayer(playerId: "zoe") { entriesRemoved } }`:                         writeFailures,
		`mutation { a: removeEntry(leaderboard: "board", playerId: "abe") { changed }
		            b: removeEntry(leaderboard: "board", playerId: "bea") { changed } }`: writeFailures,
	}
)

// The clock is synctest's, so a busy machine adds nothing to the times.
func TestSilentRedisFailsRequestsInTime(t *testing.T) {
	t.Parallel()
	const submit = `mutation { submitScore(input: {leaderboard: "board", playerId: "kim", score: 1}) { changed } }`
	redis := redistest.Start(t)
	synctest.Test(t, func(t *testing.T) {
		client, silence := redis.BubbleClient(t)
		run := serveInMemory(t, client)
		for _, operation := range []string{createHidden, `mutation { createLeaderboard(input: {name: "board"}) { name } }`, submit} {
			require.Empty(t, run(operation), operation)
		}

		silence()
		var requests sync.WaitGroup
		expect := func(operation string, codes []ranking.Code) {
			requests.Go(func() {
				start := time.Now()
				assert.Contains(t, codes, run(operation), operation)
				assert.Less(t, time.Since(start), failTime, operation)
			})
		}
		expect(submit, writeFailures)
		expect(`subscription { rankChanged(leaderboard: "board") { kind } }`, readFailures)
		for operation, codes := range silenced {
			expect(operation, codes)
		}
		requests.Wait()
	})
}

// serveInMemory returns a way to run an operation as an admin, without the listener that would stop a bubble's clock.
func serveInMemory(t *testing.T, client *redis.Client) func(operation string) ranking.Code {
	t.Cleanup(func() { time.Sleep(patience) }) // In the bubble's time: calls that nobody waits for any more run out.
	post := graphOn(t, client)
	return func(operation string) ranking.Code { return post(operation).Code() }
}

// graphOn serves an admin's operations in this process.
func graphOn(t *testing.T, client *redis.Client) func(operation string) servertest.Response {
	logger := slog.New(slog.DiscardHandler)
	boards, err := store.New(client, store.Config{Logger: logger})
	require.NoError(t, err)
	hub := live.New(boards)
	t.Cleanup(func() {
		hub.Close()
		assert.NoError(t, boards.Close())
	})
	handler := graph.NewServer(graph.Config{Store: boards, Hub: hub, Logger: logger})
	handler.AddTransport(transport.POST{})
	admin := auth.WithCaller(t.Context(), auth.Caller{Role: auth.Admin})

	return func(operation string) servertest.Response {
		body, _ := json.Marshal(vars{"query": operation})
		request := httptest.NewRequestWithContext(admin, http.MethodPost, "/graphql", bytes.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		recorder := httptest.NewRecorder()
		handler.ServeHTTP(recorder, request)
		var answer servertest.Response
		assert.NoError(t, json.Unmarshal(recorder.Body.Bytes(), &answer))
		return answer
	}
}
