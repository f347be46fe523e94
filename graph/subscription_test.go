package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestRankChangedShowsEachKindOfChange(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(``)
		a.Must(`mutation { updatePlayer(playerId: "kim", name: "Kim") { id } }`, nil)
		feed := a.Subscribe(servertest.WS, `subscription { rankChanged(leaderboard: "b") {
			kind playerId player { name } entry { rank } previousRank previousScore period { start }
		} }`, nil)
		const nobody = `"playerId": null, "player": null, "entry": null, "previousRank": null, "previousScore": null`
		expect := func(kind, rest string) {
			t.Helper()
			assertData(t, `{"rankChanged": {"kind": "`+kind+`", `+rest+`, "period": null}}`, feed.Next())
		}
		expect("SYNC", nobody)
		a.submit("zoe=70 kim=70 zoe=70 kim=80") // the third changes nothing
		expect("MOVED", `"playerId": "zoe", "player": {"name": null}, "entry": {"rank": 1}, "previousRank": null, "previousScore": null`)
		expect("MOVED", `"playerId": "kim", "player": {"name": "Kim"}, "entry": {"rank": 2}, "previousRank": null, "previousScore": null`)
		expect("MOVED", `"playerId": "kim", "player": {"name": "Kim"}, "entry": {"rank": 1}, "previousRank": 2, "previousScore": 70`)
		a.Must(`mutation { updatePlayer(playerId: "kim", name: "K") { id } removeEntry(leaderboard: "b", playerId: "kim") { changed } }`, nil)
		expect("REMOVED", `"playerId": "kim", "player": {"name": "K"}, "entry": null, "previousRank": 1, "previousScore": 80`)
		a.Must(`mutation { resetLeaderboard(name: "b") { name } }`, nil)
		expect("RESET", nobody)
	})
}

func TestRankChangedResumesWithinTheTop(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(``)
		version := a.text(submit(`playerId: "kim", score: 5`, `version`), "submitScore.version")
		a.submit("low=1 high=9")
		resumed := a.Do(servertest.SSE, fmt.Sprintf(`subscription { rankChanged(leaderboard: "b", top: 1, after: %s) { kind playerId } }`, version), nil)
		assertData(t, `{"rankChanged": {"kind": "MOVED", "playerId": "high"}}`, resumed)
	})
}

func TestLiveViewsFollowWhatTheySelect(t *testing.T) {
	const rename = `mutation { updatePlayer(playerId: "kim", name: "Kim") { id } }`
	lead, trail := submit(`playerId: "new", score: 9`, `changed`), submit(`playerId: "new", score: 1`, `changed`)
	onEachStore(t, func(t *testing.T, a api) {
		for _, c := range []struct{ view, first, write, then string }{
			{`playerRankChanged(leaderboard: "b", playerId: "kim", throttleMs: null) { entry { rank } previousRank totalCount }`,
				`{"entry": {"rank": 1}, "previousRank": null, "totalCount": 2}`, lead, `{"entry": {"rank": 2}, "previousRank": 1, "totalCount": 3}`},
			{`entriesChanged(leaderboard: "b", first: 1) { nodes { playerId } }`,
				`{"nodes": [{"playerId": "kim"}]}`, lead, `{"nodes": [{"playerId": "new"}]}`},
			{`entriesChanged(leaderboard: "b", first: 1, around: "zoe", throttleMs: 0) { nodes { rank } }`,
				`{"nodes": [{"rank": 2}]}`, lead, `{"nodes": [{"rank": 3}]}`},
			{`entriesChanged(leaderboard: "b", first: null, playerIds: ["zoe", "new"]) { nodes { rank } }`,
				`{"nodes": [{"rank": 2}]}`, trail, `{"nodes": [{"rank": 2}, {"rank": 3}]}`},
			{`entriesChanged(leaderboard: "b", playerIds: []) { nodes { rank } totalCount }`,
				`{"nodes": [], "totalCount": 2}`, trail, `{"nodes": [], "totalCount": 3}`},
			{`entriesChanged(leaderboard: "b", first: 1) { nodes { topPercent } }`,
				`{"nodes": [{"topPercent": 50}]}`, `mutation { removeEntry(leaderboard: "b", playerId: "zoe") { changed } }`, `{"nodes": [{"topPercent": 100}]}`},
			{`entriesChanged(leaderboard: "b", first: 1) { nodes { ... { who: player { name } } } }`,
				`{"nodes": [{"who": {"name": null}}]}`, rename, `{"nodes": [{"who": {"name": "Kim"}}]}`},
		} {
			a.create(``)
			a.submit("kim=5 zoe=4")
			view := a.Subscribe(servertest.WS, `subscription { view: `+c.view+` }`, nil)
			assertData(t, `{"view":`+c.first+`}`, view.Next())
			a.Must(c.write, nil)
			assertData(t, `{"view":`+c.then+`}`, view.Next())
			view.Close()
			a.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
		}
	})
}

func TestTheErrorThatEndsASubscriptionIsItsLastMessage(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]string{
		"deleted": `mutation { deleteLeaderboard(name: "b") }`,
		"hidden":  updating(`visibility: PLAYERS`),
	} {
		t.Run(name, func(t *testing.T) {
			s := startSecured(t)
			s.admin.create(``)
			streams := map[*servertest.Stream]servertest.Transport{}
			for _, field := range liveFields {
				for _, transport := range servertest.Streaming {
					stream := s.anonymous.Subscribe(transport, `subscription { live: `+field+`leaderboard: "b") { version } }`, nil)
					stream.Next().JSON()
					streams[stream] = transport
				}
			}
			s.admin.Must(ending, nil)
			ofNewcomer := s.anonymous.Do(servertest.SSE, `subscription { live: rankChanged(leaderboard: "b") { kind } }`, nil)
			require.Equal(t, ranking.NotFound, ofNewcomer.Code())
			for stream, transport := range streams {
				assert.Equal(t, ofNewcomer.Errors, stream.Next().Errors)
				if transport == servertest.SSE { // on a websocket, the error message itself is the end
					assert.True(t, stream.Next().Complete)
				}
			}
		})
	}
}
