package graph_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/embedded"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

type vars = servertest.Vars

// Settings to append to others. No test outlasts a period of the century.
const (
	countryAndClan = `, segments: [{name: "country", playersCanSet: true}, {name: "clan", teams: {best: 2}}]`
	century        = `, schedule: {unit: MONTH, length: 1200, anchor: "2010-01-01T00:00:00Z"}`
	ladder         = century + `, league: {size: 2, divisions: [{name: "gold", demote: 1}, {name: "silver", promote: 1}]}`
)

// lastCentury is an instant of the period before the century's current one.
const lastCentury = `"2009-01-01T00:00:00Z"`

// liveFields are the three subscriptions, each open for more arguments.
var liveFields = []string{`rankChanged(`, `playerRankChanged(playerId: "kim", `, `entriesChanged(`}

// api is a client with shorthands. Their board is named "b".
type api struct {
	*servertest.Client
	t *testing.T
}

func newAPI(t *testing.T, client *servertest.Client) api { return api{client.For(t), t} }

// onEachStore runs test against an open server on the embedded store, and one on real Redis.
func onEachStore(t *testing.T, test func(t *testing.T, a api)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, newAPI(t, servertest.Start(t).Client)) })
	t.Run("redis", func(t *testing.T) {
		test(t, newAPI(t, servertest.Start(t, "--redis-url", redistest.Start(t).URL()).Client))
	})
}

// openStore opens the embedded store that a stopped server left in dir.
func openStore(t *testing.T, dir string) *embedded.Store {
	left, err := embedded.Open(dir, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, left.Close()) })
	return left
}

func (a api) create(settings string) {
	a.t.Helper()
	a.createNamed("b", settings)
}

func (a api) createNamed(name, settings string) {
	a.t.Helper()
	a.Must(fmt.Sprintf(`mutation { createLeaderboard(input: {name: %q, %s}) { name } }`, name, settings), nil)
}

// submit sends scores such as "kim=83 zoe=70" in one list.
func (a api) submit(scores string) {
	a.t.Helper()
	a.submitTo("b", scores)
}

func (a api) submitTo(board, scores string) {
	a.t.Helper()
	var inputs []vars
	for pair := range strings.FieldsSeq(scores) {
		player, score, _ := strings.Cut(pair, "=")
		inputs = append(inputs, vars{"leaderboard": board, "playerId": player, "score": score})
	}
	answer := a.Must(`mutation($in: [SubmitScoreInput!]!) { submitScores(inputs: $in) { error { message } } }`, vars{"in": inputs})
	require.NotContains(a.t, answer, "message")
}

// submitIn sends scores, as for submit, that also set the players' value in a segment.
func (a api) submitIn(segment, value, scores string) {
	a.t.Helper()
	for pair := range strings.FieldsSeq(scores) {
		player, score, _ := strings.Cut(pair, "=")
		a.Must(submit(fmt.Sprintf(`playerId: %q, score: %s, segments: [{name: %q, value: %q}]`, player, score, segment, value), `changed`), nil)
	}
}

func settingSegments(player, values string) string {
	return `mutation { setSegments(leaderboard: "b", playerId: "` + player + `", segments: [` + values + `]) { name } }`
}

// expect compares an operation's data with want, digit for digit and in order.
func (a api) expect(query, want string) {
	a.t.Helper()
	assertData(a.t, want, a.Post(query, nil))
}

func (a api) expectOfBoard(selection, want string) {
	a.t.Helper()
	a.expect(ofBoard(selection), `{"leaderboard":`+want+`}`)
}

func ofBoard(selection string) string { return `{ leaderboard(name: "b") { ` + selection + ` } }` }

func assertData(t *testing.T, want string, got servertest.Response) {
	t.Helper()
	var compact bytes.Buffer
	require.NoError(t, json.Compact(&compact, []byte(want)))
	assert.Equal(t, compact.String(), got.JSON())
}

func assertError(t *testing.T, code ranking.Code, mention string, got servertest.Response, context ...any) {
	t.Helper()
	if assert.Equal(t, code, got.Code(), "%v: %s %v", context, got.Data, got.Errors) {
		assert.Contains(t, got.Errors[0].Message, mention, context...)
	}
}

// text returns the value at a path such as "leaderboard.version" in an operation's data.
func (a api) text(query, path string) string {
	a.t.Helper()
	return textAt(a.Post(query, nil), path)
}

func textAt(response servertest.Response, path string) string {
	var value any
	response.Decode(&value)
	for key := range strings.SplitSeq(path, ".") {
		value = value.(map[string]any)[key]
	}
	return fmt.Sprint(value)
}

type page struct {
	Nodes []struct {
		Rank     int
		PlayerID string
	}
	Edges    []struct{ Cursor string }
	PageInfo struct {
		HasNextPage, HasPreviousPage bool
		StartCursor, EndCursor       string
	}
}

// page reads a connection of the board, such as "entries(first: 3)".
func (a api) page(field string, args ...any) page {
	a.t.Helper()
	var data struct{ Leaderboard struct{ Page page } }
	a.Post(ofBoard(`page: `+fmt.Sprintf(field, args...)+` {
		nodes { rank playerId } edges { cursor } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
	}`), nil).Decode(&data)
	return data.Leaderboard.Page
}

// String gives the rows as "1:kim 2:zoe".
func (p page) String() string {
	rows := make([]string, len(p.Nodes))
	for i, node := range p.Nodes {
		rows[i] = fmt.Sprintf("%d:%s", node.Rank, node.PlayerID)
	}
	return strings.Join(rows, " ")
}

// players returns n scores for submit, for p1 to pn.
func players(n int, score func(i int) int) string {
	var scores strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&scores, "p%d=%d ", i, score(i))
	}
	return scores.String()
}

func descending(i int) int { return 5000 - i }

// everything is all that an admin can see of the boards and of kim. Any write changes it.
func (a api) everything() string {
	a.t.Helper()
	return a.Must(`{ leaderboards { nodes { name version totalCount } } player(playerId: "kim") { name metadata } }`, nil)
}
