package graph_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// outcome is an error's code, or one of the two below.
type outcome string

const (
	allowed outcome = "allowed"
	// hidden is the answer that the same operation gets for a board that does not exist.
	hidden    outcome = "hidden"
	needLogin         = outcome(ranking.Unauthenticated)
	forbidden         = outcome(ranking.Forbidden)
)

// byRole lists outcomes for an anonymous caller, kim's token, a server key and an admin key.
type byRole [4]outcome

var (
	everyone    = byRole{allowed, allowed, allowed, allowed}
	credentials = byRole{needLogin, allowed, allowed, allowed}
	keys        = byRole{needLogin, forbidden, allowed, allowed}
	admins      = byRole{needLogin, forbidden, forbidden, allowed}

	readers = map[string]byRole{
		"public":  everyone,
		"members": {hidden, allowed, allowed, allowed},
		"private": {hidden, hidden, allowed, allowed},
	}
	// Players may submit to all of these boards but "curated".
	ownScores = map[string]byRole{
		"public":  credentials,
		"members": credentials,
		"private": {needLogin, hidden, allowed, allowed},
		"curated": keys,
	}
	ownValues   = map[string]byRole{"public": credentials, "members": credentials, "private": {needLogin, hidden, allowed, allowed}}
	otherScores = map[string]byRole{"public": keys, "private": {needLogin, hidden, allowed, allowed}}
	ownResults  = map[string]byRole{"public": credentials, "members": {hidden, allowed, allowed, allowed}, "private": readers["private"]}
	keysReading = map[string]byRole{"public": keys, "members": {hidden, forbidden, allowed, allowed}, "private": readers["private"]}
	moderators  = map[string]byRole{"public": admins, "private": admins}
)

func noBoard(want byRole) map[string]byRole { return map[string]byRole{"": want} }

func reading(selection string) string { return `{ leaderboard(name: "BOARD") { ` + selection + ` } }` }

func submitting(input string) string {
	return `mutation { submitScore(input: {leaderboard: "BOARD", score: 1, ` + input + `}) { changed } }`
}

func submittingList(input string) string {
	return `mutation { submitScores(inputs: [{leaderboard: "BOARD", score: 1, ` + input + `}]) { error { code message } } }`
}

func proposing(input string) string {
	return `mutation { proposeScore(input: {leaderboard: "BOARD", score: 1, ` + input + `}) { status } }`
}

func setting(player, segment string) string {
	return `mutation { setSegments(leaderboard: "BOARD", playerId: "` + player + `", segments: [{name: "` + segment + `", value: "x"}]) { name } }`
}

// fieldsOf names several fields of one type.
func fieldsOf(typeName, fields string) string {
	return strings.ReplaceAll(" "+fields, " ", " "+typeName+".")
}

// accessRules says who may use each field, on each board. Every operation can be repeated.
var accessRules = []struct {
	field, operation string
	boards           map[string]byRole
}{
	{"Query.__schema", `{ __schema { queryType { name } } }`, noBoard(everyone)},
	{"Query.__type", `{ __type(name: "Entry") { name } __typename }`, noBoard(everyone)},
	{"Query.leaderboards", `{ leaderboards { nodes { name } } }`, noBoard(everyone)},
	{"Query.player", `{ player(playerId: "zoe") { name } }`, noBoard(credentials)},
	{"Query.leaderboard", reading(`name`), readers},
	{"Query.leaderboard", `{ leaderboard(name: "BOARD", periodsAgo: 0) { name } }`, readers},

	{"Leaderboard.id Leaderboard.name Leaderboard.period", reading(`id name period { start }`), readers},
	{"Leaderboard.settings Leaderboard.version Leaderboard.totalCount", reading(`settings { title } version totalCount`), readers},
	{"Leaderboard.entries", reading(`entries { nodes { player { name metadata } } }`), readers},
	{"Leaderboard.entry Leaderboard.around", reading(`entry(playerId: "zoe") { rank } around(playerId: "zoe") { totalCount }`), readers},
	{"Leaderboard.among Leaderboard.rankOf Leaderboard.count", reading(`among(playerIds: ["zoe"]) { totalCount } rankOf(score: 1) count`), readers},
	{"Leaderboard.bans", reading(`bans { reason }`), map[string]byRole{"public": admins, "private": {hidden, hidden, forbidden, allowed}}},

	{fieldsOf("Leaderboard", "followers table"), reading(`followers { name } table { segment }`), readers},
	{fieldsOf("Leaderboard", "segment teams") + fieldsOf("Table", "segment value division number"),
		reading(`segment(name: "country", value: "NZ") { table { segment value division number } } teams(segment: "clan") { count }`), readers},
	{"Leaderboard.segmentValues" + fieldsOf("SegmentCount", "value totalCount"), reading(`segmentValues(name: "clan") { value totalCount }`), readers},
	{"Leaderboard.league" + fieldsOf("League", "division number table next") + fieldsOf("Division", "name promote demote"),
		reading(`league(playerId: "zoe") { division { name promote demote } number table { count } next { name } }`), readers},
	{"Entry.display Tiebreaker.decimals" + fieldsOf("LeaderboardSettings", "format rounding"),
		reading(`entry(playerId: "zoe") { display } settings { format rounding tiebreakers { decimals } }`), readers},
	{"Entry.segment", reading(`entry(playerId: "zoe") { segment(name: "clan") }`), readers},
	{fieldsOf("LeaderboardSettings", "source league") + fieldsOf("LeagueRules", "size divisions"),
		reading(`settings { source league { size divisions { name } } }`), readers},
	{"LeaderboardSettings.segments" + fieldsOf("Segment", "name playersCanSet values teams") + fieldsOf("TeamRules", "best least"),
		reading(`settings { segments { name playersCanSet values teams { best least } } }`), readers},

	{"Leaderboard.runs" + fieldsOf("RunConnection", "nodes edges pageInfo") + fieldsOf("RunEdge", "cursor node") +
		fieldsOf("Run", "id playerId player score scoreText tiebreakers achievedAt metadata status reason"),
		reading(`runs(playerId: "zoe") { edges { cursor node { id } } pageInfo { hasNextPage }
			nodes { playerId player { name } score scoreText tiebreakers achievedAt metadata status reason } }`), readers},
	{"Leaderboard.runs", reading(`runs { nodes { id } }`), keysReading},
	{"Leaderboard.runsLeft", reading(`runsLeft(playerId: "kim")`), ownResults},
	{"Leaderboard.runsLeft", reading(`runsLeft(playerId: "zoe")`), keysReading},
	{fieldsOf("Reward", "period entry tier claimedAt"),
		reading(`rewards(playerId: "kim") { period { start } entry { rank } tier { name } claimedAt }`), map[string]byRole{"won": credentials}},
	{"Leaderboard.rewards", reading(`rewards(playerId: "kim") { claimedAt }`), ownResults},
	{"Leaderboard.rewards", reading(`rewards(playerId: "zoe") { claimedAt }`), keysReading},
	{"Leaderboard.finalAt Entry.tier" + fieldsOf("Tier", "name rank percent score division reward") + fieldsOf("EventRules", "kinds top") +
		fieldsOf("LeaderboardSettings", "keepRuns maxRuns playersCanPropose tiers finalAfter events"),
		reading(`finalAt entry(playerId: "zoe") { tier { name rank percent score division reward } }
			settings { keepRuns maxRuns playersCanPropose tiers { name } finalAfter events { kinds top } }`), readers},

	{"Subscription.rankChanged", `subscription { rankChanged(leaderboard: "BOARD", table: {teams: "clan"}) { kind } }`, readers},
	{"Subscription.playerRankChanged",
		`subscription { playerRankChanged(leaderboard: "BOARD", playerId: "zoe", table: {segment: {name: "clan", value: "x"}}) { totalCount } }`, readers},
	{"Subscription.entriesChanged", `subscription { entriesChanged(leaderboard: "BOARD", table: {leagueOf: "zoe"}) { totalCount } }`, readers},
	{"Subscription.rankChanged", `subscription { rankChanged(leaderboard: "BOARD") { kind } }`, readers},
	{"Subscription.playerRankChanged", `subscription { playerRankChanged(leaderboard: "BOARD", playerId: "zoe") { totalCount } }`, readers},
	{"Subscription.entriesChanged", `subscription { entriesChanged(leaderboard: "BOARD") { totalCount } }`, readers},

	{"Mutation.submitScore", submitting(`playerId: "kim"`), ownScores},
	{"Mutation.submitScore", submitting(`playerId: "zoe"`), otherScores},
	{"Mutation.submitScore", submitting(`playerId: "kim", achievedAt: "2020-01-01T00:00:00Z"`), otherScores},
	{"Mutation.submitScores", submittingList(`playerId: "kim"`), ownScores},
	{"Mutation.submitScores", submittingList(`playerId: "zoe"`), otherScores},
	{"Mutation.submitScores", submittingList(`playerId: "kim", achievedAt: "2020-01-01T00:00:00Z"`), otherScores},
	{"Mutation.submitScore", submitting(`playerId: "kim", segments: [{name: "country", value: "NZ"}]`), ownValues},
	{"Mutation.submitScore", submitting(`playerId: "kim", segments: [{name: "country", value: "AU"}, {name: "clan"}]`), otherScores},
	{"Mutation.submitScores", submittingList(`playerId: "kim", segments: [{name: "clan", value: "owls"}]`), otherScores},
	{"Mutation.submitScore Submission.followers Submission.run",
		`mutation { submitScore(input: {leaderboard: "BOARD", playerId: "kim", score: 1}) { followers { changed } run { id } } }`, ownScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", segments: [{name: "country", value: "NZ"}]`), ownValues},
	{"Mutation.proposeScore", proposing(`playerId: "zoe"`), otherScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", achievedAt: "2020-01-01T00:00:00Z"`), otherScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", segments: [{name: "clan", value: "owls"}]`), otherScores},
	{"Mutation.setSegments", setting("kim", "country"), ownValues},
	{"Mutation.setSegments", setting("kim", "clan"), otherScores},
	{"Mutation.setSegments", setting("zoe", "country"), otherScores},
	{"Mutation.setDivision", `mutation { setDivision(leaderboard: "BOARD", playerId: "kim", division: "gold") { name } }`,
		map[string]byRole{"public": keys, "private": keys}},
	{"Mutation.claimReward" + fieldsOf("Claim", "granted reward"),
		`mutation { claimReward(leaderboard: "won", playerId: "kim", idempotencyKey: "k") { granted reward { claimedAt } } }`, noBoard(keys)},
	{"Mutation.updatePlayer", `mutation { updatePlayer(playerId: "kim", name: "Kim") { name } }`, noBoard(keys)},
	{"Mutation.updatePlayers", `mutation { updatePlayers(inputs: [{playerId: "kim", name: "Kim"}]) { name } }`, noBoard(keys)},

	{"Mutation.createLeaderboard", `mutation { createLeaderboard(input: {name: "new"}) { name } }`, noBoard(admins)},
	{"Mutation.updateLeaderboard", `mutation { updateLeaderboard(name: "BOARD", input: {title: "T"}) { name } }`, moderators},
	{"Mutation.setScore", `mutation { setScore(input: {leaderboard: "BOARD", playerId: "kim", score: 9}) { changed } }`, moderators},
	{"Mutation.judgeRun", `mutation { judgeRun(leaderboard: "BOARD", runId: "RUN", status: VOID, reason: "secret") { status } }`, moderators},
	{"Mutation.finalizePeriod", `mutation { finalizePeriod(leaderboard: "BOARD", periodAt: ` + lastCentury + `) { finalAt } }`, moderators},
	{"Mutation.banPlayer", `mutation { banPlayer(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderators},
	{"Mutation.unbanPlayer", `mutation { unbanPlayer(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderators},
	{"Mutation.removeEntry", `mutation { removeEntry(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderators},
	{"Mutation.erasePlayer", `mutation { erasePlayer(playerId: "zoe") { entriesRemoved } }`, noBoard(admins)},
	{"Mutation.resetLeaderboard", `mutation { resetLeaderboard(name: "BOARD") { name } }`, moderators},
	{"Mutation.deleteLeaderboard", `mutation { deleteLeaderboard(name: "BOARD") }`, moderators},
}

type secured struct {
	*servertest.Server
	anonymous, kim, server, admin api
}

func startSecured(t *testing.T, flags ...string) secured {
	s := servertest.Start(t, servertest.Secured(append(flags, "--rate-limit", "100000")...)...)
	as := func(credential string) api { return newAPI(t, s.As(credential)) }
	admin := as(servertest.AdminKey)
	admin.createNamed("public", `playersCanSubmit: true`+countryAndClan+ladder)
	admin.createNamed("members", `playersCanSubmit: true, visibility: PLAYERS`+countryAndClan+ladder)
	admin.createNamed("private", `playersCanSubmit: true, visibility: PRIVATE`+countryAndClan+ladder)
	admin.createNamed("curated", `encoding: COMPOSITE, redisKey: "scores"`)
	for board := range ownScores {
		admin.submitTo(board, "zoe=0")
	}
	return secured{s, as(""), as(servertest.Token(t, "kim", time.Hour)), as(servertest.ServerKey), admin}
}

// addResults gives the EXACT boards a run of zoe's, and adds "won", with a reward of kim's.
// It returns what puts a board's run in the place of RUN.
func (s secured) addResults() (withRun func(operation, board string) string) {
	s.admin.createNamed("won", `finalAfter: 0`+podium)
	s.admin.submitTo("won", "kim=1")
	s.admin.Must(`mutation { updateLeaderboard(name: "won", input: {`+closed+`}) { name } }`, nil)
	runs := map[string]string{}
	for board := range readers {
		runs[board] = s.admin.text(strings.ReplaceAll(`mutation {
			updateLeaderboard(name: "BOARD", input: {
				keepRuns: true, maxRuns: 9999, playersCanPropose: true, tiers: [{name: "all", percent: 100}], events: {kinds: [PERIOD_ENDED]}
			}) { name }
			submitScore(input: {leaderboard: "BOARD", playerId: "zoe", score: 0}) { run { id } }
		}`, "BOARD", board), "submitScore.run.id")
	}
	return func(operation, board string) string { return strings.ReplaceAll(operation, "RUN", runs[board]) }
}

func transportsOf(operation string) []servertest.Transport {
	switch {
	case strings.HasPrefix(operation, "subscription"):
		return servertest.Streaming
	case strings.HasPrefix(operation, "mutation"):
		return append([]servertest.Transport{servertest.POST}, servertest.Streaming...)
	}
	return servertest.Transports
}

func TestEveryOperationByEveryRoleOnEveryTransport(t *testing.T) {
	t.Parallel()
	require.Len(t, byRole{}, len(auth.Roles()), "say what the new role may do")
	s := startSecured(t)
	withRun := s.addResults()
	for _, rule := range accessRules {
		for board, want := range rule.boards {
			for role, caller := range []api{s.anonymous, s.kim, s.server, s.admin} {
				before := s.admin.everything()
				label := fmt.Sprintf("role %d, board %q: %s", role, board, rule.operation)
				for _, transport := range transportsOf(rule.operation) {
					assert.Equal(t, want[role], outcomeOf(caller, transport, withRun(rule.operation, board), board), "%s, %s", transport, label)
				}
				if want[role] != allowed {
					assert.Equal(t, before, s.admin.everything(), "a refusal wrote something: %s", label)
				}
			}
		}
	}
}

func outcomeOf(caller api, transport servertest.Transport, operation, board string) outcome {
	run := func(board string) (servertest.Response, string) {
		response := caller.Do(transport, strings.ReplaceAll(operation, "BOARD", board), nil)
		return response, strings.ReplaceAll(fmt.Sprintf("%s %v", response.Data, response.Errors), board, "BOARD")
	}
	response, answer := run(board)
	code := response.Code()
	if _, rest, isListed := strings.Cut(string(response.Data), `"error":{"code":"`); isListed {
		listed, _, _ := strings.Cut(rest, `"`)
		code = ranking.Code(listed)
	}
	switch {
	case code == ranking.NotFound, code == "" && string(response.Data) == `{"leaderboard":null}`:
		_, ofMissing := run("missing")
		assert.Equal(caller.t, ofMissing, answer, "a hidden board must look like a missing one")
		return hidden
	case code == "":
		require.NotEmpty(caller.t, response.Data, operation)
		return allowed
	}
	return outcome(code)
}

// The other types of the released schema are open to whoever reaches them, but for redisKey.
func TestEveryFieldHasAnAccessRule(t *testing.T) {
	covered := map[string]bool{}
	for _, rule := range accessRules {
		for field := range strings.FieldsSeq(rule.field) {
			covered[field] = true
		}
	}
	released := loadReleased(t)
	for name, definition := range servedSchema().Types {
		if definition.BuiltIn || !definition.IsCompositeType() {
			continue
		}
		isEntrance := strings.Contains(" Query Mutation Subscription Leaderboard ", " "+name+" ")
		for _, field := range definition.Fields {
			isNew := released.Types[name] == nil || released.Types[name].Fields.ForName(field.Name) == nil
			if isEntrance || isNew {
				assert.True(t, covered[name+"."+field.Name], "add %s.%s to accessRules", name, field.Name)
			}
		}
	}
}

func TestListsAndSettingsShowEachRoleItsOwnPart(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	const list = `{ leaderboards { nodes { name settings { redisKey } } } }`
	listing := func(redisKey string, others ...string) string {
		nodes := `{"name": "curated", "settings": {"redisKey": ` + redisKey + `}}`
		for _, name := range others {
			nodes += `, {"name": "` + name + `", "settings": {"redisKey": null}}`
		}
		return `{"leaderboards": {"nodes": [` + nodes + `]}}`
	}
	s.admin.expect(list, listing(`"scores"`, "members", "private", "public"))
	s.server.expect(list, listing(`null`, "members", "private", "public"))
	s.kim.expect(list, listing(`null`, "members", "public"))
	s.anonymous.expect(list, listing(`null`, "public"))

	s.admin.createNamed("zz", `visibility: PRIVATE`)
	s.anonymous.expect(`{ leaderboards(first: 2) { pageInfo { hasNextPage } } }`, `{"leaderboards": {"pageInfo": {"hasNextPage": false}}}`)
}

// A refusal that depends on a board's settings would tell that the board is there.
func TestBadInputDoesNotRevealAHiddenBoard(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	for _, operation := range []string{
		`{ leaderboard(name: "BOARD", at: "2999-01-01T00:00:00Z") { name } }`,
		`{ leaderboard(name: "BOARD", periodsAgo: 1) { name } }`,
		reading(`rankOf(score: 0.5)`),
		submitting(`playerId: "kim", tiebreakers: [1]`),
		submitting(`playerId: "kim", segments: [{name: "none"}]`),
		setting("kim", "none"),
		proposing(`playerId: "kim"`),
		reading(`runs(playerId: "kim", after: "x") { nodes { id } }`),
		reading(`teams(segment: "country") { count }`),
		`mutation { submitScore(input: {leaderboard: "BOARD", playerId: "kim", score: 0.5}) { changed } }`,
	} {
		assert.Equal(t, hidden, outcomeOf(s.kim, servertest.POST, operation, "private"), operation)
	}
	for _, field := range liveFields {
		operation := `subscription { ` + field + `leaderboard: "BOARD", table: {teams: "country"}) { version } }`
		assert.Equal(t, hidden, outcomeOf(s.kim, servertest.WS, operation, "private"), operation)
	}
}

func TestAChangeOfAccessHoldsAtOnceOnAnotherServer(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL()
	one, other := startSecured(t, "--redis-url", url), startSecured(t, "--redis-url", url)
	const watch = `subscription { entriesChanged(leaderboard: "BOARD") { totalCount } }`
	// This keeps the other server watching the board, with the settings that it last heard of.
	other.admin.Subscribe(servertest.WS, strings.ReplaceAll(watch, "BOARD", "public"), nil).Next().JSON()
	for _, operation := range []string{submitting(`playerId: "kim"`), reading(`name`), watch} {
		for _, c := range []struct {
			visibility string
			want       outcome
		}{{"PRIVATE", hidden}, {"PUBLIC", allowed}} {
			one.admin.Must(`mutation { updateLeaderboard(name: "public", input: {visibility: `+c.visibility+`}) { name } }`, nil)
			assert.Equal(t, c.want, outcomeOf(other.kim, servertest.SSE, operation, "public"), operation)
		}
	}
}

func TestOneForbiddenFieldStopsTheWholeOperation(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	const operation = `mutation($skip: Boolean!) {
		submitScore(input: {leaderboard: "public", playerId: "kim", score: 1}) { changed }
		...Reset @skip(if: $skip)
	} fragment Reset on Mutation { submitScores: resetLeaderboard(name: "public") { name } }`

	refused := s.server.Post(operation, vars{"skip": false})
	assertError(t, ranking.Forbidden, "resetLeaderboard: needs an admin key", refused)
	assert.Equal(t, []any{"submitScores"}, refused.Errors[0].Path)
	assert.JSONEq(t, `null`, string(refused.Data))
	assertData(t, `{"submitScore": {"changed": true}}`, s.server.Post(operation, vars{"skip": true}))
}

func TestAPlayerCannotReplayAnotherPlayersKey(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	operation := strings.ReplaceAll(submitting(`playerId: "zoe", idempotencyKey: "k"`), "BOARD", "public")
	s.server.Must(operation, nil)
	assertError(t, ranking.Forbidden, "playerId", s.kim.Post(operation, nil))
}

func TestPlayersEditOnlyTheirOwnProfile(t *testing.T) {
	t.Parallel()
	s := startSecured(t, "--players-edit-profile")
	const rename = `mutation { updatePlayer(playerId: "BOARD", name: "N") { name } }`
	for _, transport := range transportsOf(rename) {
		assert.Equal(t, allowed, outcomeOf(s.kim, transport, rename, "kim"))
		assert.Equal(t, forbidden, outcomeOf(s.kim, transport, rename, "zoe"))
		assert.Equal(t, needLogin, outcomeOf(s.anonymous, transport, rename, "kim"))
		assert.Equal(t, forbidden, outcomeOf(s.kim, transport, `mutation { updatePlayers(inputs: [{playerId: "BOARD", name: "L"}]) { name } }`, "kim"))
	}
	s.kim.expect(`{ kim: player(playerId: "kim") { name } zoe: player(playerId: "zoe") { name } }`, `{"kim": {"name": "N"}, "zoe": {"name": null}}`)
}

func TestAForbiddenRenameStopsTheWholeOperation(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	before := s.admin.everything()
	assertError(t, ranking.Forbidden, "updatePlayer", s.kim.Post(`mutation {
		submitScore(input: {leaderboard: "public", playerId: "kim", score: 5}) { changed }
		updatePlayer(playerId: "kim", name: "K") { name } }`, nil))
	assert.Equal(t, before, s.admin.everything())
}

func TestEveryAdminActionLeavesOneAuditLine(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	withRun := s.addResults()
	logged := func(caller api, operation string) string {
		before := len(s.Log())
		caller.Post(withRun(strings.ReplaceAll(operation, "BOARD", "public"), "public"), nil)
		return s.Log()[before:]
	}
	for _, rule := range accessRules {
		action, isMutation := strings.CutPrefix(rule.field, "Mutation.")
		action, _, _ = strings.Cut(action, " ")
		if isMutation && !strings.HasPrefix(action, "submit") && action != "proposeScore" {
			assert.Regexp(t, `^time=\S+ level=INFO msg=audit action=`+action+` outcome=OK (leaderboard|playerId|players)=\w+.*\n$`, logged(s.admin, rule.operation))
		} else if isMutation {
			assert.Empty(t, logged(s.admin, rule.operation), "scores are too many to log")
		}
	}
	assert.Contains(t, logged(s.admin, `mutation { resetLeaderboard(name: "gone") { name } }`), "outcome=NOT_FOUND leaderboard=gone")
	assert.Contains(t, logged(s.admin, `mutation { updateLeaderboard(name: "members", input: {title: "secret", minScore: null}) { name } }`),
		`settings="[minScore title]"`)
	assert.Equal(t, 1, strings.Count(logged(s.admin, `mutation { banPlayer(leaderboard: "members", playerId: "a\nb", reason: "secret") { changed } }`), "\n"))
	const renames = `mutation { updatePlayers(inputs: [{playerId: "kim", name: "secret"}, {playerId: "zoe"}]) { id } }`
	assert.Contains(t, logged(s.admin, renames), "outcome=OK players=2\n")
	assert.Empty(t, logged(s.server, renames))
	assert.Regexp(t, `action=judgeRun outcome=OK leaderboard=public status=VOID runId=\S+ playerId=zoe\n`, s.Log())
	assert.Contains(t, logged(s.admin, `mutation { judgeRun(leaderboard: "members", runId: "secret", status: VOID, reason: "secret") { id } }`),
		"outcome=NOT_FOUND leaderboard=members")
	assert.NotContains(t, s.Log(), "secret")
	assert.NotContains(t, s.Log(), servertest.AdminKey)
}
