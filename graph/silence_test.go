package graph

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// gqlgen runs a few elements of a list at a time.
func TestAStoreThatFallsSilentInsideAListIsWaitedForOnce(t *testing.T) {
	redis := redistest.Start(t)
	synctest.Test(t, func(t *testing.T) {
		client, silence := redis.BubbleClient(t)
		quiet := slog.New(slog.DiscardHandler)
		boards, err := store.New(client, store.Config{Logger: quiet})
		require.NoError(t, err)
		const count = 100
		for i := range count {
			_, err := boards.Create(t.Context(), ranking.Settings{Name: fmt.Sprint("b", i)})
			require.NoError(t, err)
		}
		server := NewServer(Config{Store: boards, Logger: quiet})
		server.AroundFields(func(ctx context.Context, next graphql.Resolver) (any, error) {
			if graphql.GetFieldContext(ctx).Field.Name == "nodes" {
				silence()
			}
			return next(ctx)
		})
		start, through := time.Now(), &path{t: t, executor: graphtest.Executor(server)}
		answer := through.start(t.Context(), asAdmin, `{ leaderboards(first: 100) { nodes { name entry(playerId: "kim") { rank } } } }`, true)()
		assert.Equal(t, count, strings.Count(answer, "UNAVAILABLE"))
		assert.Less(t, time.Since(start), 5*time.Second)
		time.Sleep(time.Minute) // for the reads that nobody waits for
	})
}
