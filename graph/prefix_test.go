package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestViewerSaysWhoIsCalling(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.Must(`mutation { updatePlayer(playerId: "kim", name: "Kim") { id } }`, nil)
	for caller, want := range map[api]string{
		s.anonymous:                           `"ANONYMOUS", "player": null, "keyName": null, "prefix": null`,
		s.kim:                                 `"PLAYER", "player": {"name": "Kim"}, "keyName": null, "prefix": null`,
		s.server:                              `"SERVER", "player": null, "keyName": "server-1", "prefix": null`,
		s.moderator:                           `"MODERATOR", "player": null, "keyName": "support", "prefix": null`,
		s.confined(auth.Admin, "pu"):          `"ADMIN", "player": null, "keyName": "admin-pu", "prefix": "pu"`,
		newAPI(t, servertest.Start(t).Client): `"ADMIN", "player": null, "keyName": null, "prefix": null`,
	} {
		caller.expect(`{ viewer { role player { name } keyName prefix } }`, `{"viewer": {"role": `+want+`}}`)
	}
}

func TestAKeyCannotReachPastItsPrefix(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	editor, before := s.confined(auth.Admin, "ne"), s.admin.everything()
	for mention, input := range map[string]vars{
		"createLeaderboard": {"name": "other", "source": "new"},
		"source":            {"name": "new", "source": "public"},
		`start with "ne"`:   {"name": "new", "source": "missing"},
		"redisKey":          {"name": "new", "encoding": "COMPOSITE", "redisKey": "new"},
	} {
		assertError(t, ranking.Forbidden, mention, editor.Post(`mutation($in: CreateLeaderboardInput!) { createLeaderboard(input: $in) { id } }`, vars{"in": input}))
	}
	assertError(t, ranking.Forbidden, "resetLeaderboard", editor.Post(`mutation($name: String = "public") {
		createLeaderboard(input: {name: "new"}) { id } resetLeaderboard(name: $name) { id } }`, nil))
	assert.Equal(t, before, s.admin.everything())

	editor.createNamed("new", `source: null, redisKey: null`)
	editor.createNamed("new:weekly", `source: "new"`)
	editor.expect(`mutation { submitScores(inputs: [{leaderboard: "new", playerId: "kim", score: 1}, {leaderboard: "public", playerId: "kim", score: 1}]) {
		error { code } } }`, `{"submitScores": [{"error": null}, {"error": {"code": "FORBIDDEN"}}]}`)
}

func TestWhatAKeyDoesToASourceReachesFollowersThatItCannotSee(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.createNamed("hidden", `source: "public", visibility: PRIVATE`)
	s.admin.createNamed("pull", `source: "private"`)
	s.admin.Must(`mutation { setSegments(leaderboard: "private", playerId: "abe", segments: [{name: "clan", value: "owls"}]) { id } }`, nil)
	editor := s.confined(auth.Admin, "pu")
	editor.expect(`mutation { submitScore(input: {leaderboard: "public", playerId: "kim", score: 1}) {
		followers { changed } leaderboard { followers { name } } } }`, `{"submitScore": {"followers": [], "leaderboard": {"followers": []}}}`)
	editor.expect(`{ leaderboard(name: "pull") { settings { source } } }`, `{"leaderboard": {"settings": {"source": null}}}`)
	s.confined(auth.Admin, "pr").expect(`{ leaderboard(name: "pull") { segment(name: "clan", of: "abe") { id } } }`, `{"leaderboard": {"segment": null}}`)

	const count = `{ leaderboard(name: "hidden") { totalCount } }`
	s.admin.expect(count, `{"leaderboard": {"totalCount": 1}}`)
	editor.Must(`mutation { banPlayer(leaderboard: "public", playerId: "kim", reason: "why") { changed } }`, nil)
	s.admin.expect(count, `{"leaderboard": {"totalCount": 0}}`)
	editor.expect(`{ leaderboard(name: "public") { ban(playerId: "kim") { reason player { playerId } } none: ban(playerId: "zoe") { at } } }`,
		`{"leaderboard": {"ban": {"reason": "why", "player": {"playerId": "kim"}}, "none": null}}`)
}

func TestEachCallerListsAPlayersBoardsAmongThoseThatItMayRead(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.Must(`mutation { banPlayer(leaderboard: "curated", playerId: "zoe") { changed } }`, nil)
	const list = `{ leaderboards(playerId: "zoe") { nodes { name } } }`
	s.kim.expect(list, `{"leaderboards": {"nodes": [{"name": "members"}, {"name": "public"}]}}`)
	s.confined(auth.Server, "pr").expect(list, `{"leaderboards": {"nodes": [{"name": "private"}, {"name": "public"}]}}`)
	s.anonymous.expect(`{ leaderboards(prefix: "p", playerId: null) { nodes { name } } }`, `{"leaderboards": {"nodes": [{"name": "public"}]}}`)

	cursor := s.admin.text(`{ leaderboards(first: 1, prefix: "p", playerId: "zoe") { pageInfo { endCursor } } }`, "leaderboards.pageInfo.endCursor")
	s.admin.expect(`{ leaderboards(after: "`+cursor+`", prefix: "p", playerId: "zoe") { nodes { name } pageInfo { hasNextPage } } }`,
		`{"leaderboards": {"nodes": [{"name": "public"}], "pageInfo": {"hasNextPage": false}}}`)
	assertError(t, ranking.InvalidInput, "playerId", s.admin.Post(`{ leaderboards(playerId: "") { nodes { id } } }`, nil))
}
