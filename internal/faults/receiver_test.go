package faults

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

const everyEvent = `events: {kinds: [LEADER_CHANGED, PLAYERS_PASSED, PERIOD_ENDED, PERIOD_FINAL, RUN_PROPOSED]}`

// mood is what a receiver does with a request.
type mood int

const (
	accepting mood = iota
	failing
	hangingUp
	hanging // until the sender leaves or the mood changes
)

// post is one try of an event.
type post struct {
	id, body   string
	isAccepted bool

	Type      string
	Timestamp time.Time
	Data      struct {
		Leaderboard, PlayerID, Score, RunID string
		Version                             int64
		TotalCount, Count                   int
	}
}

func (p post) String() string {
	if p.Data.PlayerID == "" {
		return fmt.Sprint(p.Type, " ", p.Data.TotalCount+p.Data.Count)
	}
	return p.Type + " " + p.Data.PlayerID
}

// receiver is an operator's webhook. At the end of its test it checks all the tries that it has seen.
type receiver struct {
	t   *testing.T
	url string

	mu      sync.Mutex
	mood    mood
	changed chan struct{}
	posts   []post
}

func startReceiver(t *testing.T, first mood) *receiver {
	r := &receiver{t: t, mood: first, changed: make(chan struct{})}
	listener := httptest.NewServer(r)
	r.url = listener.URL
	t.Cleanup(func() {
		r.become(failing)
		listener.Close()
		r.checkTries()
	})
	return r
}

// flags are those of a server that delivers here.
func (r *receiver) flags(redisURL string) []string {
	return []string{"--redis-url", redisURL, "--webhook-url", r.url, "--webhook-secret", servertest.WebhookSecret}
}

func (r *receiver) become(m mood) {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.changed)
	r.mood, r.changed = m, make(chan struct{})
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // The sender was killed.
	}
	verifier, err := standardwebhooks.NewWebhook(servertest.WebhookSecret)
	p := post{id: request.Header.Get("webhook-id"), body: string(body)}
	if !assert.NoError(r.t, err) || !assert.NoError(r.t, verifier.Verify(body, request.Header)) || !assert.NoError(r.t, json.Unmarshal(body, &p)) {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	now, changed := r.mood, r.changed
	p.isAccepted = now == accepting
	r.posts = append(r.posts, p)
	r.mu.Unlock()

	switch now {
	case accepting:
		return
	case hangingUp:
		panic(http.ErrAbortHandler)
	case hanging:
		select {
		case <-changed:
		case <-request.Context().Done():
		}
	case failing:
	}
	w.WriteHeader(http.StatusServiceUnavailable)
}

func (r *receiver) tries(board string) []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.posts), func(p post) bool { return p.Data.Leaderboard != board })
}

func (r *receiver) tryCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.posts)
}

// accepted returns each of the board's events once, as a receiver that goes by webhook-id has them.
func (r *receiver) accepted(board string) (events []post) {
	seen := map[string]bool{}
	for _, p := range r.tries(board) {
		if p.isAccepted && !seen[p.id] {
			seen[p.id], events = true, append(events, p)
		}
	}
	return events
}

// checkTries requires one body for each id, and that no event was tried before the board's last one was accepted.
func (r *receiver) checkTries() {
	r.mu.Lock()
	defer r.mu.Unlock()
	bodies, isAccepted, latest := map[string]string{}, map[string]bool{}, map[string]post{}
	for _, p := range r.posts {
		if body, isRetry := bodies[p.id]; isRetry {
			assert.Equal(r.t, body, p.body, p.id)
		} else {
			if last, ok := latest[p.Data.Leaderboard]; ok {
				assert.True(r.t, isAccepted[last.id], "%s overtook %s", p.body, last.body)
				assert.GreaterOrEqual(r.t, p.Data.Version, last.Data.Version, "%s came after %s", p.body, last.body)
			}
			bodies[p.id], latest[p.Data.Leaderboard] = p.body, p
		}
		isAccepted[p.id] = isAccepted[p.id] || p.isAccepted
	}
}

func (r *receiver) awaitTries(board string, count int) []post {
	r.t.Helper()
	require.Eventually(r.t, func() bool { return len(r.tries(board)) >= count }, patience, poll, "%s has no try number %d", board, count)
	return r.tries(board)
}

// requireEvents waits for as many of the board's events as it wants.
func (r *receiver) requireEvents(board string, want ...string) []post {
	r.t.Helper()
	assert.Eventually(r.t, func() bool { return len(r.accepted(board)) >= len(want) }, patience, poll)
	events := r.accepted(board)
	require.Equal(r.t, want, linesOf(events), board)
	return events
}

func linesOf(events []post) (lines []string) {
	for _, event := range events {
		lines = append(lines, event.String())
	}
	return lines
}

// endLeases makes the jobs of a kind due, which spares a test the wait for a dead server's lease or for a pause.
func endLeases(redis *redistest.Server, kind string) {
	leases := "tiebreak:{#jobs}:leases:" + kind
	for _, subject := range redis.Do("ZRANGE", leases, 0, -1).([]any) {
		redis.Do("ZADD", leases, "XX", 0, subject)
	}
}

func awaitNoBacklog(t *testing.T, redis *redistest.Server) {
	t.Helper()
	require.Eventually(t, func() bool { return len(keysLike(redis, "*:outbox")) == 0 }, patience, poll, "events still wait")
}
