package graph_test

import (
	"strings"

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

// byRole lists outcomes for an anonymous caller, kim's token, and a server's, a moderator's and an admin's key.
type byRole [5]outcome

// byBoard has the empty name for an operation that names no board.
type byBoard map[string]byRole

var (
	everyone    = byRole{allowed, allowed, allowed, allowed, allowed}
	credentials = byRole{needLogin, allowed, allowed, allowed, allowed}
	scorers     = byRole{needLogin, allowed, allowed, forbidden, allowed}
	keys        = byRole{needLogin, forbidden, allowed, allowed, allowed}
	servers     = byRole{needLogin, forbidden, allowed, forbidden, allowed}
	moderators  = byRole{needLogin, forbidden, forbidden, allowed, allowed}
	admins      = byRole{needLogin, forbidden, forbidden, forbidden, allowed}

	seenByPlayers = byRole{hidden, allowed, allowed, allowed, allowed}
	seenByKeys    = byRole{hidden, hidden, allowed, allowed, allowed}
	scoredByKeys  = byRole{needLogin, hidden, allowed, forbidden, allowed}
	setByKeys     = byRole{needLogin, hidden, allowed, allowed, allowed}

	readers = byBoard{"public": everyone, "members": seenByPlayers, "private": seenByKeys}
	// Players may submit to all of these boards but "curated".
	ownScores    = byBoard{"public": scorers, "members": scorers, "private": scoredByKeys, "curated": servers}
	ownProposals = byBoard{"public": scorers, "members": scorers, "private": scoredByKeys}
	otherScores  = byBoard{"public": servers, "private": scoredByKeys}
	ownValues    = byBoard{"public": credentials, "members": credentials, "private": setByKeys}
	otherValues  = byBoard{"public": keys, "private": setByKeys}
	ownResults   = byBoard{"public": credentials, "members": seenByPlayers, "private": seenByKeys}
	keysReading  = byBoard{"public": keys, "members": {hidden, forbidden, allowed, allowed, allowed}, "private": seenByKeys}
	bansReading  = byBoard{"public": moderators, "private": {hidden, hidden, forbidden, allowed, allowed}}
	moderating   = byBoard{"public": moderators, "private": moderators}
	managing     = byBoard{"public": admins, "private": admins}
)

// withPrefix returns the outcome for a key of that role which has a prefix.
func (want byRole) withPrefix(role int, operation, board string, isInside bool) outcome {
	isWrite := strings.HasPrefix(operation, "mutation")
	switch {
	case isInside, board == "" && !isWrite:
		return want[role]
	case isWrite, want[0] == needLogin:
		return forbidden
	}
	return want[0]
}

func noBoard(want byRole) byBoard { return byBoard{"": want} }

func reading(selection string) string { return `{ leaderboard(name: "BOARD") { ` + selection + ` } }` }

func finding(id string) string { return `{ node(id: "` + id + `") { id } }` }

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
	boards           byBoard
}{
	{"Query.__schema", `{ __schema { queryType { name } } }`, noBoard(everyone)},
	{"Query.__type", `{ __type(name: "Entry") { name } __typename }`, noBoard(everyone)},
	{"Query.leaderboards", `{ leaderboards { nodes { name } } }`, noBoard(everyone)},
	{"Query.leaderboards", `{ leaderboards(prefix: "p", playerId: "zoe") { nodes { name } } }`, noBoard(credentials)},
	{"Query.viewer" + fieldsOf("Viewer", "role player keyName prefix"), `{ viewer { role player { name } keyName prefix } }`, noBoard(everyone)},
	{"Query.node Node.id", finding("TABLE_ID"), readers},
	{"Query.node", finding("SETTINGS_ID"), readers},
	{"Query.node", finding("COUNTED_ID"), readers},
	{"Query.node", finding("KIMS_PROPOSAL_ID"), byBoard{"public": seenByPlayers, "private": seenByKeys}},
	{"Query.node", finding("ZOES_PROPOSAL_ID"), byBoard{"public": seenByKeys}},
	{"Query.node", finding("PLAYER_ID"), noBoard(seenByPlayers)},
	{"Query.player", `{ player(playerId: "zoe") { name } }`, noBoard(credentials)},
	{"Query.leaderboard", reading(`name`), readers},
	{"Query.leaderboard", `{ leaderboard(name: "BOARD", periodsAgo: 0) { name } }`, readers},

	{"Leaderboard.id Leaderboard.name Leaderboard.period", reading(`id name period { start }`), readers},
	{"Leaderboard.settings Leaderboard.version Leaderboard.totalCount", reading(`settings { title } version totalCount`), readers},
	{"Leaderboard.entries", reading(`entries { nodes { player { name metadata } } }`), readers},
	{"Leaderboard.entry Leaderboard.around", reading(`entry(playerId: "zoe") { rank } around(playerId: "zoe") { totalCount }`), readers},
	{"Leaderboard.among Leaderboard.rankOf Leaderboard.count", reading(`among(playerIds: ["zoe"]) { totalCount } rankOf(score: 1) count`), readers},
	{"Leaderboard.search" + fieldsOf("SearchResult", "nodes complete"), reading(`search(text: "zoe") { nodes { rank } complete }`), readers},
	{"Leaderboard.bans", reading(`bans { reason }`), bansReading},
	{"Leaderboard.ban", reading(`ban(playerId: "kim") { reason }`), bansReading},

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
		reading(`rewards(playerId: "kim") { period { start } entry { rank } tier { name } claimedAt }`), byBoard{"won": credentials}},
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
	{"Mutation.submitScore", submitting(`playerId: "kim", segments: [{name: "country", value: "NZ"}]`), ownProposals},
	{"Mutation.submitScore", submitting(`playerId: "kim", segments: [{name: "country", value: "AU"}, {name: "clan"}]`), otherScores},
	{"Mutation.submitScores", submittingList(`playerId: "kim", segments: [{name: "clan", value: "owls"}]`), otherScores},
	{"Mutation.submitScore Submission.followers Submission.run",
		`mutation { submitScore(input: {leaderboard: "BOARD", playerId: "kim", score: 1}) { followers { changed } run { id } } }`, ownScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", segments: [{name: "country", value: "NZ"}]`), ownProposals},
	{"Mutation.proposeScore", proposing(`playerId: "zoe"`), otherScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", achievedAt: "2020-01-01T00:00:00Z"`), otherScores},
	{"Mutation.proposeScore", proposing(`playerId: "kim", segments: [{name: "clan", value: "owls"}]`), otherScores},
	{"Mutation.setSegments", setting("kim", "country"), ownValues},
	{"Mutation.setSegments", setting("kim", "clan"), otherValues},
	{"Mutation.setSegments", setting("zoe", "country"), otherValues},
	{"Mutation.setDivision", `mutation { setDivision(leaderboard: "BOARD", playerId: "kim", division: "gold") { name } }`,
		byBoard{"public": servers, "private": servers}},
	{"Mutation.claimReward" + fieldsOf("Claim", "granted reward"),
		`mutation { claimReward(leaderboard: "BOARD", playerId: "kim", idempotencyKey: "k") { granted reward { claimedAt } } }`, byBoard{"won": servers}},
	{"Mutation.updatePlayer", `mutation { updatePlayer(playerId: "kim", name: "Kim") { name } }`, noBoard(keys)},
	{"Mutation.updatePlayers", `mutation { updatePlayers(inputs: [{playerId: "kim", name: "Kim"}]) { name } }`, noBoard(servers)},

	{"Mutation.createLeaderboard", `mutation { createLeaderboard(input: {name: "BOARD"}) { name } }`, byBoard{"new": admins}},
	{"Mutation.updateLeaderboard", `mutation { updateLeaderboard(name: "BOARD", input: {title: "T"}) { name } }`, managing},
	{"Mutation.setScore", `mutation { setScore(input: {leaderboard: "BOARD", playerId: "kim", score: 9}) { changed } }`, moderating},
	{"Mutation.judgeRun", `mutation { judgeRun(leaderboard: "BOARD", runId: "COUNTED_ID", status: VOID, reason: "secret") { status } }`, moderating},
	{"Mutation.finalizePeriod", `mutation { finalizePeriod(leaderboard: "BOARD", periodAt: ` + lastCentury + `) { finalAt } }`, managing},
	{"Mutation.banPlayer", `mutation { banPlayer(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderating},
	{"Mutation.unbanPlayer", `mutation { unbanPlayer(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderating},
	{"Mutation.removeEntry", `mutation { removeEntry(leaderboard: "BOARD", playerId: "kim") { changed } }`, moderating},
	{"Mutation.erasePlayer", `mutation { erasePlayer(playerId: "zoe") { entriesRemoved } }`, noBoard(admins)},
	{"Mutation.resetLeaderboard", `mutation { resetLeaderboard(name: "BOARD") { name } }`, managing},
	{"Mutation.deleteLeaderboard", `mutation { deleteLeaderboard(name: "BOARD") }`, managing},
}
