package graph

import (
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Mutations, subscriptions and small queries are admitted on their estimate alone.
func TestNoRowIsLargerThanItsEstimate(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	longest, least := strings.Repeat(`"`, 128), ranking.ScoreFromUnits(-1<<63, 0)
	full := []byte(`{"a":"` + strings.Repeat("x", 4088) + `"}`)
	_, err := p.boards.Create(t.Context(), ranking.Settings{Name: "widest", Tiebreakers: []ranking.Tiebreaker{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}})
	require.NoError(t, err)
	_, err = p.boards.Submit(t.Context(), store.Submission{
		Board: "widest", PlayerID: longest, Score: least, Tiebreakers: []ranking.Score{least, least, least, least}, Metadata: full,
	})
	require.NoError(t, err)
	_, err = p.boards.UpdatePlayer(t.Context(), longest, store.PlayerUpdate{SetName: true, Name: &longest, SetMetadata: true, Metadata: full})
	require.NoError(t, err)

	for range 300 {
		query := p.random.Operation("query", `leaderboard(name: "widest") { entries(first: 1) <EntryConnection> }`)
		request, errs := p.fast.executor.CreateOperationContext(
			graphql.StartOperationTrace(t.Context()), &graphql.RawParams{Query: query, Variables: map[string]any{"flag": true}})
		require.Empty(t, errs)
		answer := p.fast.start(t.Context(), auth.Anonymous, query, true)()
		require.LessOrEqual(t, int64(len(answer)), document.CostOf(request).AnswerBytes, query)
	}
}
