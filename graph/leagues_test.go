package graph_test

import "testing"

func TestLeaguesShowEveryField(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.createNamed("plain", ``)
		a.expect(`{ leaderboard(name: "plain") { league(playerId: "kim") { number } settings { league { size } } } }`,
			`{"leaderboard": {"league": null, "settings": {"league": null}}}`)

		a.create(ladder)
		a.expectOfBoard(`settings { league { size divisions { name promote demote } } }`, `{"settings": {"league": {"size": 2, "divisions": [
			{"name": "gold", "promote": 0, "demote": 1}, {"name": "silver", "promote": 1, "demote": 0}]}}}`)
		const seat = `league(playerId: "kim") { division { name } next { name } number table { totalCount table { segment division number } } }`
		a.expectOfBoard(seat, `{"league": {"division": {"name": "silver"}, "next": {"name": "silver"}, "number": null, "table": null}}`)

		a.submit("ant=9 bee=8 kim=1")
		const table = `"number": 2, "table": {"totalCount": 1, "table": {"segment": null, "division": "silver", "number": 2}}`
		a.expectOfBoard(seat, `{"league": {"division": {"name": "silver"}, "next": {"name": "gold"}, `+table+`}}`)
		a.expect(`mutation { setDivision(leaderboard: "b", playerId: "kim", division: "silver") { `+seat+` } }`,
			`{"setDivision": {"league": {"division": {"name": "silver"}, "next": {"name": "silver"}, `+table+`}}}`)
		a.expect(`{ leaderboard(name: "b", periodsAgo: 1) { `+seat+` } }`, `{"leaderboard": {"league": null}}`)
	})
}
