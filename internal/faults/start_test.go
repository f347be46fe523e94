package faults

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func (s *server) readiness() int { return s.Fetch(s.NewRequest(http.MethodGet, "/readyz", nil)).Status }

func TestARedisThatWouldHalfApplyAScoreIsRefusedByName(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, "--rename-command", "WAIT", "")
	for want, flags := range map[string][]string{
		"XADD, XRANGE":    {"--redis-url", redis.AddUser("no-streams", "secret", "~* &* +@all -@stream")},
		"this user TIME":  {"--redis-url", redis.AddUser("no-time", "secret", "~* &* +@all -time")},
		"cannot run WAIT": {"--redis-url", redis.URL(), "--redis-replicas", "1"},
		"older than 6.2":  {"--redis-url", redistest.Start(t, "--rename-command", "ZMSCORE", "").URL()},
	} {
		assert.Contains(t, newServer(t, flags...).refusal(), want)
	}
	assert.Empty(t, redis.Do("KEYS", "*"))
}

func TestAServerStartsAndReadsWhileRedisTakesNoWrites(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	first := startServer(t, "--redis-url", redis.URL())
	first.create("board", "")
	first.add("board", "kim", 1)
	for _, setting := range []string{"maxmemory", "min-replicas-to-write"} {
		redis.Do("CONFIG", "SET", setting, 1)
		s := startServer(t, "--redis-url", redis.URL(), "--redis-replicas", "1")
		assert.Equal(t, []row{{"kim", 1, 1}}, s.rows("board"), setting)
		redis.Do("CONFIG", "SET", setting, 0)
	}
}

func TestAReplicaIsNotReadyUntilItIsPromoted(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"plain":         nil,
		"writable":      {"--replica-read-only", "no"},
		"without HELLO": {"--rename-command", "HELLO", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			master := redistest.Start(t)
			redis := master.StartReplica(args...)
			s := newServer(t, "--redis-url", redis.AddUser("game", "secret", "~tiebreak:* &tiebreak:* +@all -@dangerous -info -config"))
			s.restart()
			require.Equal(t, http.StatusServiceUnavailable, s.readiness())
			require.Contains(t, s.log(), "Redis is a replica")

			redis.Do("REPLICAOF", "NO", "ONE")
			s.AwaitReady()
			s.create("board", "")
			s.add("board", "kim", 1)

			host, port, _ := strings.Cut(master.Addr, ":")
			redis.Do("REPLICAOF", host, port)
			for range 2 {
				require.Equal(t, http.StatusServiceUnavailable, s.readiness())
			}
			require.Equal(t, 2, strings.Count(s.log(), "Redis is a replica"), "once for each time that it became one")
		})
	}
}
