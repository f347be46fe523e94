package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// startFamily returns a server with the board "b", its follower "f", and "plain".
func startFamily(t *testing.T) api {
	t.Parallel()
	a := newAPI(t, servertest.Start(t).Client)
	a.create(`segments: [{name: "country", values: ["NZ"]}, {name: "clan", teams: {best: 2}}]` + ladder)
	a.createNamed("f", `source: "b"`)
	a.createNamed("plain", ``)
	a.submit("kim=1")
	return a
}

// expectRefusals puts each key of refusals into the operation at HERE. Its value is how the error's message begins.
func (a api) expectRefusals(operation string, refusals map[string]string) {
	a.t.Helper()
	before := a.everything()
	for input, start := range refusals {
		refusal := a.Do(servertest.SSE, strings.Replace(operation, "HERE", input, 1), nil)
		assertError(a.t, ranking.InvalidInput, start, refusal, input)
		for _, err := range refusal.Errors {
			assert.True(a.t, strings.HasPrefix(err.Message, start), "%s: %s", input, err.Message)
		}
	}
	assert.Equal(a.t, before, a.everything(), "a refusal wrote something")
}

func TestBadSettingsOfTablesAreRefusedByName(t *testing.T) {
	a := startFamily(t)
	league := func(size, divisions string) string {
		return century + `, league: {size: ` + size + `, divisions: [` + divisions + `]}`
	}
	a.expectRefusals(`mutation { createLeaderboard(input: {name: "new", HERE}) { name } }`, map[string]string{
		`source: ""`:                                         "source: ",
		`source: "new"`:                                      "source: ",
		`source: "f"`:                                        "source: ",
		`source: "b", order: ASC`:                            "order: ",
		`source: "b", decimals: 1`:                           "decimals: ",
		`source: "b", tiebreakers: [{name: "t"}]`:            "tiebreakers: ",
		`source: "b", segments: [{name: "s"}]`:               "segments: ",
		`source: "b", minScore: 0`:                           "minScore: ",
		`source: "b", playersCanSubmit: true`:                "playersCanSubmit: ",
		`source: "b", encoding: COMPOSITE`:                   "source: ",
		`segments: [{name: "s"}], encoding: COMPOSITE`:       "segments: ",
		`segments: [{name: "a:b"}]`:                          "segments.name: ",
		`segments: [{name: "s"}, {name: "s"}]`:               "segments: ",
		`segments: ` + listOf(`{name: "NAME"}`, "a b c d e"): "segments: ",
		`segments: [{name: "s", values: [""]}]`:              "segments.values: ",
		`segments: [{name: "s", teams: {best: 0}}]`:          "segments.teams.best: ",
		`segments: [{name: "s", teams: {best: 101}}]`:        "segments.teams.best: ",
		`segments: [{name: "s", teams: {least: 0}}]`:         "segments.teams.least: ",
		`league: {size: 2, divisions: [{name: "d"}]}`:        "league: ",
		league("1", `{name: "d"}`):                           "league.size: ",
		league("1001", `{name: "d"}`):                        "league.size: ",
		league("2", ``):                                      "league.divisions: ",
		league("2", `{name: ""}`):                            "league.divisions.name: ",
		league("2", `{name: "d"}, {name: "d"}`):              "league.divisions: ",
		league("2", `{name: "d", promote: 2, demote: 1}`):    "league.divisions: ",
	})
	assertError(t, ranking.NotFound, "source: ", a.Post(`mutation { createLeaderboard(input: {name: "new", source: "none"}) { name } }`, nil))

	a.expectRefusals(`mutation { updateLeaderboard(name: HERE}) { name } }`, map[string]string{
		`"b", input: {segments: null`: "segments: ",
		`"b", input: {segments: []`:   "segments: ",
		`"b", input: {segments: [{name: "country"}, {name: "clan", teams: {best: 3}}]`:                 "segments",
		`"f", input: {segments: [{name: "country", values: ["NZ"]}, {name: "clan", teams: {best: 2}}]`: "segments: ",
		`"f", input: {maxScore: 5`: "maxScore: ",
	})
	a.expectRefusals(`mutation { deleteLeaderboard(name: HERE) }`, map[string]string{`"b"`: "name: "})
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	a := startFamily(t)
	for _, write := range []string{settingSegments("kim", `HERE`), submit(`playerId: "kim", score: 9, segments: [HERE]`, `changed`)} {
		a.expectRefusals(write, map[string]string{
			`{name: "none", value: "x"}`:                                 "segments.name: ",
			`{name: "clan", value: "x"}, {name: "clan"}`:                 "segments: ",
			`{name: "clan", value: "x"}, {name: "country", value: "AU"}`: "segments.value: ",
			`{name: "clan", value: ""}`:                                  "segments.value: ",
			`{name: "clan", value: "a\tb"}`:                              "segments.value: ",
			`{name: "clan", value: "` + strings.Repeat("é", 48) + `"}`:   "segments.value: ",
		})
	}
	a.expectRefusals(settingSegments("HERE", `{name: "clan"}`), map[string]string{``: "playerId: "})
	a.expectRefusals(`mutation { setDivision(HERE) { name } }`, map[string]string{
		`leaderboard: "b", playerId: "kim", division: "none"`:     "division: ",
		`leaderboard: "b", playerId: "", division: "gold"`:        "playerId: ",
		`leaderboard: "plain", playerId: "kim", division: "gold"`: "division: ",
	})
}

func TestABadChoiceOfTableIsRefusedByName(t *testing.T) {
	a := startFamily(t)
	cursor := a.page(`entries`).PageInfo.EndCursor
	a.expectRefusals(ofBoard(`HERE`), map[string]string{
		`segment(name: "clan") { id }`:                                               "segment: ",
		`segment(name: "clan", value: "x", of: "kim") { id }`:                        "segment: ",
		`segment(name: "none", value: "x") { id }`:                                   "name: ",
		`segment(name: "", value: "x") { id }`:                                       "name: ",
		`segment(name: "none", of: "kim") { id }`:                                    "name: ",
		`segment(name: "clan", value: "") { id }`:                                    "value: ",
		`segment(name: "clan", of: "") { id }`:                                       "of: ",
		`segmentValues(name: "none") { value }`:                                      "name: ",
		`segmentValues(name: "clan", first: -1) { value }`:                           "first: ",
		`teams(segment: "") { id }`:                                                  "segment: ",
		`teams(segment: "none") { id }`:                                              "segment: ",
		`teams(segment: "country") { id }`:                                           "segment: ",
		`league(playerId: "") { number }`:                                            "playerId: ",
		`entry(playerId: "kim") { segment(name: "none") }`:                           "name: ",
		`teams(segment: "clan") { entries(after: "` + cursor + `") { totalCount } }`: "after: ",
	})
	for _, field := range liveFields {
		a.expectRefusals(`subscription { `+field+`leaderboard: HERE) { version } }`, map[string]string{
			`"b", table: {}`: "table: ",
			`"b", table: {teams: "clan", segment: {name: "clan", value: "x"}}`: "table: ",
			`"b", table: {teams: "clan", leagueOf: "kim"}`:                     "table: ",
			`"b", table: {segment: {name: "clan"}}`:                            "value: ",
			`"b", table: {segment: {name: "none", value: "x"}}`:                "segment: ",
			`"b", table: {segment: {name: "", value: "x"}}`:                    "segment: ",
			`"b", table: {teams: ""}`:                                          "segment: ",
			`"b", table: {teams: "country"}`:                                   "segment: ",
			`"b", table: {leagueOf: ""}`:                                       "leagueOf: ",
			`"plain", table: {leagueOf: "kim"}`:                                "leagueOf: ",
		})
	}
	a.expectRefusals(`subscription { rankChanged(leaderboard: "b", table: HERE) { kind } }`, map[string]string{`{leagueOf: "kim"}`: "leagueOf: "})
}
