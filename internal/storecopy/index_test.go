package storecopy

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func rename(t *testing.T, s *store.Store, player, name string) {
	_, err := s.UpdatePlayer(t.Context(), player, store.PlayerUpdate{SetName: true, Name: &name})
	require.NoError(t, err)
}

// serveUntilIndexed does what a server does at its start.
func serveUntilIndexed(t *testing.T, client redis.UniversalClient) {
	ctx, stop := context.WithCancel(t.Context())
	var server sync.WaitGroup
	defer server.Wait()
	defer stop()
	s := storeOn(t, client, "tiebreak")
	server.Go(func() { s.ResumeJobs(ctx) })
	require.Eventually(t, func() bool { return client.Exists(ctx, "tiebreak:{#index}:checked").Val() == 1 }, time.Minute, time.Millisecond)
}

func TestTheNameIndexIsLeftOutAndBuiltAnew(t *testing.T) {
	t.Parallel()
	source, target := redistest.Embedded(t), redistest.Embedded(t)
	s := populate(t, source, "tiebreak")
	serveUntilIndexed(t, source)
	rename(t, storeOn(t, target, "tiebreak"), "leftover", "Leftover")
	serveUntilIndexed(t, target)

	require.NoError(t, copyWith(t.Context(), source, target, func() { rename(t, s, "kim", "Name") }))
	require.False(t, slices.ContainsFunc(keysOf(t, target), func(key string) bool { return strings.Contains(key, "index") }))

	serveUntilIndexed(t, target)
	var words []string
	for _, key := range target.Keys(t.Context(), "*:words").Val() {
		words = append(words, target.ZRange(t.Context(), key, 0, -1).Val()...)
	}
	require.ElementsMatch(t, []string{"name\x00kim", "name\x00a}:check:b"}, words)
}

func TestAServerThatOnlyStartedLeavesNoStoreToCopy(t *testing.T) {
	t.Parallel()
	source := redistest.Embedded(t)
	serveUntilIndexed(t, source)
	require.ErrorContains(t, copyWith(t.Context(), source, redistest.Embedded(t), func() {}), "no store under the prefix")
}
