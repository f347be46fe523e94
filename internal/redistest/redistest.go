// Package redistest runs real redis-server processes for tests, and injects faults between them and
// their clients. Everything that it starts ends with the test.
//
// TIEBREAK_TEST_REDIS_SERVER names another binary, such as valkey-server.
// TIEBREAK_TEST_REDIS_MODE=cluster makes [Each] use a Redis Cluster.
// Under either, [Each] leaves out the embedded store, which they do not change.
package redistest

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded"
)

// patience bounds every wait. It is long because only a broken test ever reaches it.
const patience = time.Minute

// Each runs test twice, as the subtests "embedded" and "redis", each on an empty store of its own.
func Each(t *testing.T, test func(t *testing.T, client redis.UniversalClient)) {
	t.Helper()
	switch mode := os.Getenv("TIEBREAK_TEST_REDIS_MODE"); mode {
	case "", "standalone":
		if os.Getenv("TIEBREAK_TEST_REDIS_SERVER") == "" {
			t.Run("embedded", func(t *testing.T) { test(t, Embedded(t)) })
		}
		t.Run("redis", func(t *testing.T) { test(t, Start(t).Client()) })
	case "cluster":
		t.Run("cluster", func(t *testing.T) { test(t, StartCluster(t, 0).Client()) })
	default:
		t.Fatalf("TIEBREAK_TEST_REDIS_MODE is %q; use standalone or cluster", mode)
	}
}

// EachStandalone is [Each] for a test that needs several clients, as of several servers. It never uses a cluster.
func EachStandalone(t *testing.T, test func(t *testing.T, connect func() *redis.Client)) {
	t.Helper()
	if os.Getenv("TIEBREAK_TEST_REDIS_SERVER") == "" && os.Getenv("TIEBREAK_TEST_REDIS_MODE") != "cluster" {
		t.Run("embedded", func(t *testing.T) { test(t, EmbeddedClients(t)) })
	}
	t.Run("redis", func(t *testing.T) { test(t, Start(t).Client) })
}

// EmbeddedClients opens a new, empty embedded store. Each call of connect returns a client with hooks of its own.
func EmbeddedClients(t testing.TB) (connect func() *redis.Client) {
	t.Helper()
	first := Embedded(t)
	return func() *redis.Client {
		options := *first.Options()
		return closeWithTest(t, redis.NewClient(&options))
	}
}

// LuaUnderRace reports whether the race detector watches client's scripts, which makes them many times slower.
// Only the embedded store runs them in this process.
func LuaUnderRace(client redis.UniversalClient) bool {
	node, isNode := client.(*redis.Client)
	return RaceDetector && isNode && node.Options().Addr == "embedded"
}

// Embedded returns a client of a new, empty embedded store.
func Embedded(t testing.TB) *redis.Client {
	t.Helper()
	store, err := embedded.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store.Client()
}

// Temporary is [Embedded] for an example, which has no test to fail or to clean up after it.
func Temporary() (client *redis.Client, discard func()) {
	dir, err := os.MkdirTemp("", "tiebreak-example")
	if err != nil {
		panic(err)
	}
	store, err := embedded.Open(dir, slog.Default())
	if err != nil {
		panic(err)
	}
	return store.Client(), func() {
		if err := errors.Join(store.Close(), os.RemoveAll(dir)); err != nil {
			panic(err)
		}
	}
}

var tellTerminal sync.Once

// binary finds redis-server. Without it the test is skipped, or in CI fails.
func binary(t testing.TB) string {
	t.Helper()
	chosen := os.Getenv("TIEBREAK_TEST_REDIS_SERVER")
	path, err := exec.LookPath(cmp.Or(chosen, "redis-server"))
	if err == nil {
		return path
	}
	if chosen != "" {
		t.Fatalf("TIEBREAK_TEST_REDIS_SERVER: %v", err)
	}
	const advice = "redis-server is not installed (apt install redis-server, or brew install redis)"
	if os.Getenv("CI") == "true" {
		t.Fatal(advice)
	}
	// "go test ./..." hides all that a passing package prints, skips included.
	tellTerminal.Do(func() {
		if terminal, err := os.OpenFile(terminalDevice, os.O_WRONLY, 0); err == nil {
			fmt.Fprintf(terminal, "SKIP %s and this package's other tests on real Redis: %s\n", t.Name(), advice)
			terminal.Close()
		}
	})
	t.Skip("skipped on real Redis: " + advice)
	return ""
}

// await polls until check returns nil.
func await(t testing.TB, what string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s: %v", what, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func closeWithTest[C redis.UniversalClient](t testing.TB, client C) C {
	t.Cleanup(func() { _ = client.Close() })
	return client
}
