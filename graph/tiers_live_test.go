package graph_test

import "testing"

func TestEverySubscriptionShowsTiers(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`keepRuns: true` + podium)
		a.submit("kim=5")
		moves := a.watch(`rankChanged(leaderboard: "b") { kind entry { tier { name } } }`)
		standing := a.watch(`playerRankChanged(leaderboard: "b", playerId: "kim", throttleMs: 0) { entry { tier { name rank } } }`)
		rows := a.watch(`entriesChanged(leaderboard: "b", throttleMs: 0) { nodes { tier { name } } }`)
		const gold, silver = `{"tier": {"name": "gold"}}`, `{"tier": {"name": "silver"}}`
		moves(`{"kind": "SYNC", "entry": null}`)
		standing(`{"entry": {"tier": {"name": "gold", "rank": 1}}}`)
		rows(`{"nodes": [` + gold + `]}`)

		run := a.run("zoe", 9)
		moves(`{"kind": "MOVED", "entry": ` + gold + `}`)
		standing(`{"entry": {"tier": {"name": "silver", "rank": 2}}}`)
		rows(`{"nodes": [` + gold + `,` + silver + `]}`)

		a.Must(updating(`tiers: [{name: "new", rank: 1}]`), nil)
		rows(`{"nodes": [{"tier": {"name": "new"}}, {"tier": null}]}`)

		a.judge(run, "VOID")
		moves(`{"kind": "REMOVED", "entry": null}`)
		standing(`{"entry": {"tier": {"name": "new", "rank": 1}}}`)
		rows(`{"nodes": [{"tier": {"name": "new"}}]}`)

		a.judge(run, "COUNTED")
		moves(`{"kind": "MOVED", "entry": {"tier": {"name": "new"}}}`)
	})
}

func TestALiveTableShowsATierThatOnlyItsSizeHasChanged(t *testing.T) {
	a := startWithRuns(t)
	a.Must(updating(`tiers: [{name: "half", percent: 50}]`), nil)
	a.submit("kim=5")
	rows := a.watch(`entriesChanged(leaderboard: "b", first: 1, throttleMs: 0) { nodes { tier { name } } }`)
	rows(`{"nodes": [{"tier": null}]}`)
	a.submit("zoe=1")
	rows(`{"nodes": [{"tier": {"name": "half"}}]}`)
}
