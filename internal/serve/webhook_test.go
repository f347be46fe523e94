package serve_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

const createReporting = `mutation { createLeaderboard(input: {name: "arcade", finalAfter: 1,
	events: {kinds: [LEADER_CHANGED, PERIOD_ENDED, PERIOD_FINAL]}}) { name } }`

// startHook returns the flags of a server that posts to a receiver, and a function that waits for that receiver's next body.
func startHook(t *testing.T, answer http.HandlerFunc) (flags []string, next func() string) {
	bodies := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		answer(w, r)
	}))
	t.Cleanup(receiver.Close)
	return []string{"--webhook-url", receiver.URL + "/never-in-a-log", "--webhook-secret", servertest.WebhookSecret}, func() string {
		select {
		case body := <-bodies:
			return body
		case <-time.After(servertest.Patience):
			t.Fatal("no event came")
			return ""
		}
	}
}

func TestTheEmbeddedStoreKeepsEventsAndAnnouncesEndsWithNoRequest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := servertest.Start(t, "--data-dir", dir)
	s.Must(createReporting, nil)
	s.Must(submit, servertest.Vars{"id": "kim"})
	s.Stop()

	flags, next := startHook(t, func(http.ResponseWriter, *http.Request) {})
	s = servertest.Start(t, append(flags, "--data-dir", dir)...)
	assert.Contains(t, next(), `"playerId":"kim"`)

	closesAt := time.Now().Add(time.Second).UTC().Truncate(time.Millisecond)
	s.Must(`mutation ($at: Time) { updateLeaderboard(name: "arcade", input: {closesAt: $at}) { name } }`, servertest.Vars{"at": closesAt})
	for i, kind := range []string{"period.ended", "period.final"} {
		var event struct {
			Type      string
			Timestamp time.Time
			Data      struct{ TotalCount int }
		}
		require.NoError(t, json.Unmarshal([]byte(next()), &event))
		due := closesAt.Add(time.Duration(i) * time.Second)
		assert.Equal(t, fmt.Sprint(kind, " 1 ", due), fmt.Sprint(event.Type, " ", event.Data.TotalCount, " ", event.Timestamp))
		assert.False(t, time.Now().Before(due), "%s came early", kind)
	}
}

func TestAServerStopsInTheMiddleOfATryAndKeepsItsEvent(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	flags, next := startHook(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := servertest.Start(t, append(flags, "--data-dir", dir)...)
	s.Must(createReporting, nil)
	s.Must(submit, servertest.Vars{"id": "kim"})
	next()
	s.Stop()

	backlog, err := servertest.Start(t, "--data-dir", dir).Store.Backlog(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 1, backlog.Events)
}

func TestAFailedTryIsLoggedWithoutTheURLOrTheSecret(t *testing.T) {
	t.Parallel()
	flags, next := startHook(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	s := servertest.Start(t, flags...)
	s.Must(createReporting, nil)
	s.Must(submit, servertest.Vars{"id": "kim"})
	first := next()
	assert.Equal(t, first, next())
	assert.Contains(t, s.Log(), "an event was not delivered")
	assert.NotContains(t, s.Log(), "never-in-a-log")
	assert.NotContains(t, s.Log(), servertest.WebhookSecret)
}

func TestHalfAWebhookIsRefusedBeforeTheStoreIsOpened(t *testing.T) {
	t.Parallel()
	for _, command := range []serve.Command{{WebhookURL: "http://127.0.0.1/"}, {WebhookSecret: servertest.WebhookSecret}} {
		command.Listen, command.DataDir = "127.0.0.1:0", filepath.Join(t.TempDir(), "data")
		_, err := command.Start(t.Context(), slog.New(slog.DiscardHandler))
		require.ErrorContains(t, err, "need each other")
		assert.NoDirExists(t, command.DataDir)
	}
}
