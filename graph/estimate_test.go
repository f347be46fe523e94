package graph

import (
	"fmt"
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
	_, err := p.boards.Create(t.Context(), ranking.Settings{
		Name: "widest", Format: ranking.Duration,
		Tiebreakers: []ranking.Tiebreaker{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}, Segments: []ranking.Segment{{Name: "a"}},
	})
	require.NoError(t, err)
	_, err = p.boards.Submit(t.Context(), store.Submission{
		Board: "widest", PlayerID: longest, Score: least, Tiebreakers: []ranking.Score{least, least, least, least}, Metadata: full,
		Segments: []ranking.SegmentValue{{Name: "a", Value: new(longest[:95])}},
	})
	require.NoError(t, err)
	_, err = p.boards.UpdatePlayer(t.Context(), longest, store.PlayerUpdate{SetName: true, Name: &longest, SetMetadata: true, Metadata: full})
	require.NoError(t, err)

	for range 300 {
		query := p.draw("query", `leaderboard(name: "widest") { entries(first: 1) <EntryConnection> }`)
		p.requireWithinEstimate(query)
	}
}

func TestNoSettingsAreLargerThanTheirEstimate(t *testing.T) {
	t.Parallel()
	p := newPaths(t)
	widest := ranking.Settings{Name: "widest", Schedule: &ranking.Schedule{Unit: ranking.Day}, League: &ranking.LeagueRules{Size: 2}}
	var values []string
	for i := range 1000 {
		// Each byte doubles as JSON.
		values = append(values, strings.NewReplacer("0", `"`, "1", `\`).Replace(fmt.Sprintf("%095b", i)))
	}
	for _, name := range []string{"a", "b", "c", "d"} {
		widest.Segments = append(widest.Segments, ranking.Segment{Name: name, Values: values})
	}
	for _, value := range values[:20] {
		widest.League.Divisions = append(widest.League.Divisions, ranking.Division{Name: value + values[0][:33]})
	}
	_, err := p.boards.Create(t.Context(), widest)
	require.NoError(t, err)
	p.requireWithinEstimate(`{ leaderboard(name: "widest") { settings { segments { values } } } }`)
	p.requireWithinEstimate(`{ leaderboard(name: "widest") { settings { league { divisions { name } } } } }`)
}

func (p *paths) requireWithinEstimate(query string) {
	request, errs := p.fast.executor.CreateOperationContext(
		graphql.StartOperationTrace(p.t.Context()), &graphql.RawParams{Query: query, Variables: map[string]any{"flag": true}})
	require.Empty(p.t, errs)
	answer := p.fast.start(p.t.Context(), auth.Caller{}, query, true)()
	require.LessOrEqual(p.t, int64(len(answer)), document.CostOf(request).AnswerBytes, query)
}
