package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestSearchShowsEveryField(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`segments: [{name: "clan", teams: {}}]`)
		a.submitIn("clan", "owls", "ant=9 bee=8")
		a.submitIn("clan", "foxes", "kim=1")
		a.Must(`mutation { updatePlayers(inputs: [{playerId: "ant", name: "Zoë Park"}, {playerId: "kim", name: "Kim PARKER"},
			{playerId: "clan:foxes", name: "Park Foxes"}]) { name } }`, nil)

		a.expectOfBoard(`search(text: "park", first: null) { complete nodes { rank playerId player { name } segment(name: "clan") } }`,
			`{"search": {"complete": true, "nodes": [
				{"rank": 1, "playerId": "ant", "player": {"name": "Zoë Park"}, "segment": "owls"},
				{"rank": 3, "playerId": "kim", "player": {"name": "Kim PARKER"}, "segment": "foxes"}]}}`)
		const ids = `{ complete nodes { playerId } }`
		a.expectOfBoard(`search(text: "park", first: 1) `+ids, `{"search": {"complete": false, "nodes": [{"playerId": "ant"}]}}`)
		a.expectOfBoard(`search(text: "nobody") `+ids, `{"search": {"complete": true, "nodes": []}}`)
		a.expectOfBoard(`teams(segment: "clan") { search(text: "park") `+ids+` }`,
			`{"teams": {"search": {"complete": true, "nodes": [{"playerId": "foxes"}]}}}`)
	})
}

func TestSearchIsLimited(t *testing.T) {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	a.create(``)
	searches := func(count int) string {
		var fields strings.Builder
		for i := range count {
			fmt.Fprintf(&fields, `s%d: search(text: "a", first: 1) { complete } `, i)
		}
		return ofBoard(fields.String())
	}
	a.Must(searches(10), nil)
	for query, mention := range map[string]string{
		searches(11): "search: counts as 1000 however few it asks for, and so brings the operation to 11000 profiles",
		`{ leaderboards { nodes { search(text: "a") { complete } } } }`:          "50000 profiles",
		ofBoard(`search(text: "a", first: 101) { complete }`):                    "first: is 101, and the limit is 100",
		ofBoard(`search(text: "` + strings.Repeat("a", 257) + `") { complete }`): "text: is 257 bytes",
	} {
		assertError(t, ranking.LimitExceeded, mention, a.Post(query, nil))
	}
	assertError(t, ranking.InvalidInput, "text", a.Post(ofBoard(`search(text: "") { complete }`), nil))
}
