package edge_test

import (
	"fmt"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestLabelledSeriesStartAtZero(t *testing.T) {
	t.Parallel()
	want := []string{
		`errors_total{code="UNAVAILABLE"}`, `errors_total{code="OUTCOME_UNKNOWN"}`, `errors_total{code="INTERNAL"}`,
		`errors_total{code="GRAPHQL_PARSE_FAILED"}`, `redis_failures_total{command="evalsha"}`, `redis_call_seconds_count{command="zcard"}`,
		`operation_seconds_count{field="submitScore"}`, `operation_seconds_count{field="__schema"}`, `websocket_closes_total{code="1006"}`,
	}
	manual, err := os.ReadFile("../../docs/transports.md")
	require.NoError(t, err)
	closeCodes := regexp.MustCompile(`(?m)^\| (\d{4}) \|`).FindAllSubmatch(manual, -1)
	require.NotEmpty(t, closeCodes)
	for _, code := range closeCodes {
		want = append(want, fmt.Sprintf(`websocket_closes_total{code="%s"}`, code[1]))
	}
	all := get(servertest.Start(t).Client, "/metrics").Body
	for _, series := range want {
		assert.Contains(t, all, "\ntiebreak_"+series+" 0\n")
	}
}

func TestAnOperationIsLabelledByTheFirstFieldThatItRuns(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	const board, list = `mine: leaderboard(name: "none") { name }`, `leaderboards { nodes { name } }`
	for i, query := range []string{
		`{ ... { ` + board + ` } ` + list + ` }`,
		`{ ...Outer } fragment Outer on Query { ... on Query { ...Inner } } fragment Inner on Query { ` + board + ` }`,
		`{ __typename ` + board + ` }`,
		`{ ...Type ` + board + ` } fragment Type on Query { __typename }`,
		`{ leaderboards @skip(if: true) { nodes { name } } ... @include(if: false) { ` + list + ` } ` + board + ` }`,
	} {
		s.Must(query, nil)
		awaitMetric(t, s, `tiebreak_operation_seconds_count{field="leaderboard"}`, float64(i+1))
	}
	s.Must(`{ ... { __typename } }`, nil)
	awaitMetric(t, s, `tiebreak_operation_seconds_count{field="__typename"}`, 1)
	assert.NotContains(t, get(s.Client, "/metrics").Body, `"fragment"`)
}
