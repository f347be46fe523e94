// Package servertest runs a whole server inside a test, on a loopback port, and calls it over every transport.
package servertest

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/serve"
)

// The secrets of a server that is started with Secured.
const (
	AdminKey  = "admin-key-for-tests-0123456789abcdef"
	ServerKey = "server-key-for-tests-0123456789abcdef"
	JWTSecret = "jwt-secret-for-tests-0123456789abcdef"
)

// WebhookSecret is a valid --webhook-secret.
const WebhookSecret = "whsec_d2ViaG9vay1zZWNyZXQtZm9yLXRlc3RzLTAxMjM0NTY="

// Patience is how long a helper waits for the server before it fails the test.
const Patience = 30 * time.Second

// Server is a server that stops when its test ends.
type Server struct {
	*serve.Server
	// Client calls with no credential, which on an open server is an admin.
	*Client

	log  *lockedLog
	stop func() error
}

// Start runs a server with the given flags. Unless they say otherwise it is open, on a free port, with an
// empty embedded store.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartWithTimeouts(t, wire.Timeouts{}, flags...)
}

// StartWithTimeouts is Start for tests that would otherwise wait for keep-alives and deadlines.
func StartWithTimeouts(t testing.TB, timeouts wire.Timeouts, flags ...string) *Server {
	t.Helper()
	return StartFrom(t, serve.Command{Timeouts: timeouts}, flags...)
}

// StartFrom is Start for a command that has the fields which no flag sets.
func StartFrom(t testing.TB, command serve.Command, flags ...string) *Server {
	t.Helper()
	_, err := kong.Must(&command).Parse(append([]string{"--listen", "127.0.0.1:0", "--data-dir", t.TempDir()}, flags...))
	require.NoError(t, err)

	log := &lockedLog{}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	running, err := command.Start(ctx, slog.New(slog.NewTextHandler(log, nil)))
	require.NoError(t, err)

	client := NewClient(t, running.URL)
	s := &Server{Server: running, Client: client, log: log, stop: sync.OnceValue(func() error {
		cancel()
		return running.Wait()
	})}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s:\n%s", s.URL, s.Log())
		}
		s.Stop()
	})
	return s
}

// Secured returns flags with those added that set AdminKey, ServerKey and JWTSecret.
func Secured(flags ...string) []string {
	return append([]string{"--admin-key", AdminKey, "--server-key", ServerKey, "--jwt-secret", JWTSecret}, flags...)
}

// Token returns a player's token, signed with JWTSecret. A negative lifetime gives an expired one.
func Token(t testing.TB, playerID string, lifetime time.Duration) string {
	t.Helper()
	claims := jwt.RegisteredClaims{Subject: playerID, ExpiresAt: jwt.NewNumericDate(time.Now().Add(lifetime))}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(JWTSecret))
	require.NoError(t, err)
	return token
}

// Stop shuts the server down as SIGTERM does, and waits for that.
func (s *Server) Stop() {
	s.t.Helper()
	require.NoError(s.t, s.stop())
}

// Log returns what the server has logged so far.
func (s *Server) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

// AwaitReady waits until /readyz says that the store answers.
func (c *Client) AwaitReady() {
	c.t.Helper()
	require.Eventually(c.t, func() bool {
		return c.Fetch(c.NewRequest(http.MethodGet, "/readyz", nil)).Status == http.StatusOK
	}, Patience, 20*time.Millisecond)
}

type lockedLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}
