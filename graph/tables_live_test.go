package graph_test

import (
	"testing"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// watch subscribes over a websocket, and returns a function that checks the next message.
func (a api) watch(field string) func(want string) {
	stream := a.Subscribe(servertest.WS, `subscription { live: `+field+` }`, nil)
	return func(want string) {
		a.t.Helper()
		assertData(a.t, `{"live":`+want+`}`, stream.Next())
	}
}

func TestSubscriptionsKeepToASegmentsTable(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(countryAndClan)
		a.submitIn("country", "NZ", "kim=5")
		const nz = `leaderboard: "b", table: {segment: {name: "country", value: "NZ"}}`
		moves := a.watch(`rankChanged(` + nz + `) { kind playerId entry { rank } }`)
		standing := a.watch(`playerRankChanged(` + nz + `, playerId: "kim", throttleMs: 0) { entry { rank } totalCount }`)
		rows := a.watch(`entriesChanged(` + nz + `, throttleMs: 0) { nodes { playerId } }`)
		moves(`{"kind": "SYNC", "playerId": null, "entry": null}`)
		standing(`{"entry": {"rank": 1}, "totalCount": 1}`)
		rows(`{"nodes": [{"playerId": "kim"}]}`)

		a.submitIn("country", "AU", "ant=9 bee=8")
		a.Must(settingSegments("bee", `{name: "country", value: "NZ"}`), nil)
		moves(`{"kind": "MOVED", "playerId": "bee", "entry": {"rank": 1}}`)
		standing(`{"entry": {"rank": 2}, "totalCount": 2}`)
		rows(`{"nodes": [{"playerId": "bee"}, {"playerId": "kim"}]}`)

		a.Must(settingSegments("kim", `{name: "country", value: null}`), nil)
		moves(`{"kind": "REMOVED", "playerId": "kim", "entry": null}`)
		standing(`{"entry": null, "totalCount": 1}`)
		rows(`{"nodes": [{"playerId": "bee"}]}`)
	})
}

func TestSubscriptionsKeepToAFollowersTeams(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(countryAndClan)
		a.createNamed("sum", `source: "b", aggregation: SUM`)
		a.Must(`mutation { updatePlayer(playerId: "clan:owls", name: "Owls") { id } }`, nil)
		a.submitIn("clan", "foxes", "ant=7")
		a.submitIn("clan", "owls", "kim=5")
		const clans = `leaderboard: "sum", table: {teams: "clan"}`
		moves := a.watch(`rankChanged(` + clans + `) { playerId player { name } previousScore }`)
		standing := a.watch(`playerRankChanged(` + clans + `, playerId: "owls", throttleMs: 0) { entry { rank score player { name } } }`)
		rows := a.watch(`entriesChanged(` + clans + `, first: 1, throttleMs: 0) { nodes { playerId player { name } } }`)
		moves(`{"playerId": null, "player": null, "previousScore": null}`)
		standing(`{"entry": {"rank": 2, "score": 5, "player": {"name": "Owls"}}}`)
		rows(`{"nodes": [{"playerId": "foxes", "player": {"name": null}}]}`)

		a.submit("kim=3")
		moves(`{"playerId": "owls", "player": {"name": "Owls"}, "previousScore": 5}`)
		standing(`{"entry": {"rank": 1, "score": 8, "player": {"name": "Owls"}}}`)
		rows(`{"nodes": [{"playerId": "owls", "player": {"name": "Owls"}}]}`)
	})
}

func TestSubscriptionsFollowAPlayerToTheirLeague(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(ladder)
		const league = `leaderboard: "b", table: {leagueOf: "kim"}, throttleMs: 0`
		standing := a.watch(`playerRankChanged(` + league + `, playerId: "kim") { entry { rank } }`)
		rows := a.watch(`entriesChanged(` + league + `) { nodes { playerId } }`)
		standing(`{"entry": null}`)
		rows(`{"nodes": []}`)

		a.submit("ant=9 bee=8 kim=1")
		standing(`{"entry": {"rank": 1}}`)
		rows(`{"nodes": [{"playerId": "kim"}]}`)

		a.submit("zoe=2")
		standing(`{"entry": {"rank": 2}}`)
		rows(`{"nodes": [{"playerId": "zoe"}, {"playerId": "kim"}]}`)
	})
}

func TestAChangeOfSegmentShowsInTheWholeTablesRowsButIsNoMove(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(countryAndClan)
		a.submitIn("country", "NZ", "kim=5")
		moves := a.watch(`rankChanged(leaderboard: "b") { playerId entry { segment(name: "country") } }`)
		rows := a.watch(`entriesChanged(leaderboard: "b", throttleMs: 0) { nodes { segment(name: "country") } }`)
		moves(`{"playerId": null, "entry": null}`)
		rows(`{"nodes": [{"segment": "NZ"}]}`)

		a.Must(settingSegments("kim", `{name: "country", value: "AU"}`), nil)
		rows(`{"nodes": [{"segment": "AU"}]}`)
		a.submitIn("country", "KR", "zoe=1")
		moves(`{"playerId": "zoe", "entry": {"segment": "KR"}}`)
	})
}
