package metrics

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// failures returns "command count" for each command that has any.
func (m *Metrics) failures() (lines []string) {
	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	for _, series := range regexp.MustCompile(`redis_failures_total\{command="(\w+)"\}( [1-9]\d*)`).FindAllStringSubmatch(page.Body.String(), -1) {
		lines = append(lines, series[1]+series[2])
	}
	return lines
}

func TestOnlyRealFailuresOfRedisCount(t *testing.T) {
	t.Parallel()
	const unknownScript = "0123456789012345678901234567890123456789"
	m, cluster, ctx := New(), redistest.StartCluster(t, 0), t.Context()
	node := cluster.Owner(cluster.Slot("here"))
	client := node.Client()
	m.WatchRedis(client)
	inPipeline := func(commands ...[]any) error {
		pipe := client.Pipeline()
		for _, command := range commands {
			pipe.Do(ctx, command...)
		}
		_, err := pipe.Exec(ctx)
		return err
	}
	left, leave := context.WithCancel(ctx)
	leave()

	require.ErrorContains(t, client.EvalSha(ctx, unknownScript, nil).Err(), "NOSCRIPT")
	require.ErrorContains(t, inPipeline([]any{"ping"}, []any{"evalsha", unknownScript, 0}), "NOSCRIPT")
	require.ErrorContains(t, client.Exists(ctx, "b").Err(), "MOVED")
	require.Error(t, inPipeline([]any{"client", "of-a-later-redis"}))
	require.ErrorIs(t, client.Get(ctx, "here").Err(), redis.Nil)
	require.ErrorIs(t, client.Exists(left, "here").Err(), context.Canceled)
	require.Empty(t, m.failures())

	node.Do("SET", "here", "text")
	require.ErrorContains(t, client.ZCard(ctx, "here").Err(), "WRONGTYPE")
	require.ErrorContains(t, inPipeline([]any{"evalsha", unknownScript, 0}, []any{"zcard", "here"}), "NOSCRIPT")
	require.Equal(t, []string{"pipeline 1", "zcard 1"}, m.failures())

	node.Kill()
	require.Error(t, inPipeline([]any{"ping"}))
	require.Error(t, client.Info(ctx).Err())
	require.Equal(t, []string{"info 1", "pipeline 2", "zcard 1"}, m.failures())
}

func TestCallsStraightToAClustersNodeCount(t *testing.T) {
	t.Parallel()
	m, client := New(), redistest.StartCluster(t, 0).Client()
	m.WatchRedis(client)
	master, err := client.MasterForKey(t.Context(), "key")
	require.NoError(t, err)
	require.Error(t, master.Do(t.Context(), "wait", "many", 1).Err())
	require.Equal(t, []string{"wait 1"}, m.failures())
}
