package graph_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestEveryAdminActionLeavesOneAuditLine(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	withIDs := s.addResults()
	logged := func(caller api, operation string) string {
		before := len(s.Log())
		caller.Post(operation, nil)
		return s.Log()[before:]
	}
	for _, rule := range accessRules {
		action, isMutation := strings.CutPrefix(rule.field, "Mutation.")
		action, _, _ = strings.Cut(action, " ")
		board := slices.Max(slices.Collect(maps.Keys(rule.boards))) // "public", where there is a choice
		operation := withIDs(strings.ReplaceAll(rule.operation, "BOARD", board), board)
		if isMutation && !strings.HasPrefix(action, "submit") && action != "proposeScore" {
			assert.Regexp(t, `^time=\S+ level=INFO msg=audit action=`+action+` outcome=OK (leaderboard|playerId|players)=\w+.* key=admin-1\n$`, logged(s.admin, operation))
		} else if isMutation {
			assert.Empty(t, logged(s.admin, operation), "scores are too many to log")
		}
	}
	assert.Contains(t, logged(s.admin, `mutation { resetLeaderboard(name: "gone") { name } }`), "outcome=NOT_FOUND leaderboard=gone")
	assert.Contains(t, logged(s.admin, `mutation { updateLeaderboard(name: "members", input: {title: "secret", minScore: null}) { name } }`),
		`settings="[minScore title]"`)
	assert.Equal(t, 1, strings.Count(logged(s.admin, `mutation { banPlayer(leaderboard: "members", playerId: "a\nb", reason: "secret") { changed } }`), "\n"))
	const renames = `mutation { updatePlayers(inputs: [{playerId: "kim", name: "secret"}, {playerId: "zoe"}]) { id } }`
	assert.Contains(t, logged(s.admin, renames), "outcome=OK players=2 key=admin-1\n")
	assert.Empty(t, logged(s.server, renames))
	assert.Regexp(t, `action=judgeRun outcome=OK leaderboard=public status=VOID runId=\S+ playerId=zoe score=0 before.status=COUNTED after.status=VOID key=admin-1\n`, s.Log())
	assert.Contains(t, logged(s.admin, `mutation { judgeRun(leaderboard: "members", runId: "secret", status: VOID, reason: "secret") { id } }`),
		"outcome=NOT_FOUND leaderboard=members")
	assert.NotContains(t, s.Log(), "secret")
	assert.NotContains(t, s.Log(), servertest.AdminKey)
}

func TestAnAuditLineNamesTheKeyAndTheValues(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	editor := s.confined(auth.Admin, "ne")
	const kim, then, later = `leaderboard: "new", playerId: "kim"`, "2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"
	for _, step := range []struct {
		caller         api
		mutation, want string
	}{
		{editor, `createLeaderboard(input: {name: "new", title: "secret", metadata: {a: "secret"}, maxScore: 50, tiebreakers: [{name: "laps"}],
			segments: [{name: "clan", values: ["secret"]}], tiers: [{name: "top", rank: 1, reward: {a: "secret"}}]` + ladder + `}) { id }`,
			`after.maxScore=50 after.order=DESC`},
		{editor, `updateLeaderboard(name: "new", input: {maxScore: null, minScore: 1.0, visibility: PRIVATE, title: "secret 2", keep: 3}) { id }`,
			`before.maxScore=50 before.schedule=.* before.visibility=PUBLIC after.minScore=1 after.schedule=.*keep.*3.* after.visibility=PRIVATE key=admin-ne`},
		{s.moderator, `setScore(input: {` + kim + `, score: 7, tiebreakers: [1], achievedAt: "` + then + `", metadata: {a: "secret"}}) { changed }`,
			`score=7 after.score=7 after.achievedAt=` + then + ` after.tiebreakers=\[1\] key=support`},
		{s.moderator, `setScore(input: {` + kim + `, score: 9, achievedAt: "` + later + `"}) { changed }`,
			`before.score=7 before.achievedAt=` + then + ` .* after.score=9 after.achievedAt=` + later},
		{s.moderator, `setScore(input: {` + kim + `, score: 9}) { changed }`, `before.score=9 .* after.score=9`},
		{s.moderator, `setScore(input: {` + kim + `, score: 3, ifAchievedAt: "` + then + `"}) { changed }`, `outcome=CONFLICT .* score=3 key=support`},
		{s.moderator, `setSegments(` + kim + `, segments: [{name: "clan", value: "secret"}]) { id }`, `playerId=kim segments=\[clan\] key=support`},
		{s.moderator, `setSegments(` + kim + `, segments: [{name: "secret"}]) { id }`, `outcome=INVALID_INPUT`},
		{editor, `updateLeaderboard(name: "newer", input: {segments: []}) { id }`, `outcome=NOT_FOUND leaderboard=newer settings=\[segments\]`},
		{s.moderator, `updatePlayer(playerId: "kim", name: "secret") { id }`, `playerId=kim fields=\[name\] key=support`},
		{editor, `setDivision(` + kim + `, division: "silver") { id }`, `division=silver before.division=gold after.division=silver`},
		{s.moderator, `banPlayer(` + kim + `, reason: "secret") { changed }`, `changed=true key=support`},
		{s.moderator, `removeEntry(` + kim + `) { changed }`, `changed=true before.score=9 before.achievedAt=` + later + ` before.tiebreakers=\[1\] key=support`},
		{s.admin, `resetLeaderboard(name: "public") { id }`, `before.totalCount=1 after.totalCount=0 key=admin-1`},
		{s.admin, `deleteLeaderboard(name: "members")`, `changed=true before.totalCount=1 .* before.visibility=PLAYERS key=admin-1`},
	} {
		earlier := len(s.Log())
		step.caller.Post(`mutation { `+step.mutation+` }`, nil)
		assert.Regexp(t, step.want, s.Log()[earlier:])
	}
	assert.NotContains(t, s.Log(), "secret")
}
