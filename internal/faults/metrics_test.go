package faults

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// series returns the value of each of the server's own series.
func (s *server) series() map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(s.Fetch(s.NewRequest(http.MethodGet, "/metrics", nil)).Body) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, "tiebreak_") {
			values[name] = value
		}
	}
	return values
}

func TestAHealthyRedisAddsNoSeriesAndNoFailure(t *testing.T) {
	t.Parallel()
	known := slices.Sorted(maps.Keys(startServer(t, "--data-dir", t.TempDir()).series()))
	use := func(t *testing.T, s *server) {
		useEverything(t, s)
		series := s.series()
		assert.Equal(t, known, slices.Sorted(maps.Keys(series)))
		for name, value := range series {
			if strings.HasPrefix(name, "tiebreak_redis_failures_total") {
				assert.Equal(t, "0", value, name)
			}
		}
	}
	t.Run("standalone", func(t *testing.T) {
		url := redistest.Start(t).AddUser("game", "secret", "~* &* +@all -@dangerous")
		use(t, startServer(t, "--redis-url", url+"/2"))
	})
	t.Run("sentinel", func(t *testing.T) {
		use(t, startServer(t, "--redis-url", redistest.StartSentinel(t).URL(), "--redis-mode", "sentinel"))
	})
	t.Run("cluster", func(t *testing.T) {
		use(t, startServer(t, "--redis-url", redistest.StartCluster(t, 0).URL(), "--redis-mode", "cluster"))
	})
}
