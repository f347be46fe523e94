package graph_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestSegmentsAndTeamsShowEveryField(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`segments: [{name: "country", playersCanSet: true, values: ["NZ", "AU"]}, {name: "clan", teams: {}}]`)
		a.submitIn("clan", "owls", "ant=9 bee=5")
		a.submitIn("clan", "foxes", "cat=7")
		a.Must(`mutation { updatePlayer(playerId: "clan:foxes", name: "Foxes") { id } }`, nil)

		a.expectOfBoard(`table { segment } settings { segments { name playersCanSet values teams { best least } } }`, `{"table": null, "settings": {"segments": [
			{"name": "country", "playersCanSet": true, "values": ["NZ", "AU"], "teams": null},
			{"name": "clan", "playersCanSet": false, "values": null, "teams": {"best": null, "least": 1}}]}}`)
		a.expectOfBoard(`segment(name: "clan", value: "owls") {
			name totalCount table { segment value division number } rankOf(score: 6) count(max: 7) cat: entry(playerId: "cat") { rank }
			entry(playerId: "bee") { rank topPercent clan: segment(name: "clan") country: segment(name: "country") }
		}`, `{"segment": {
			"name": "b", "totalCount": 2, "table": {"segment": "clan", "value": "owls", "division": null, "number": null}, "rankOf": 2, "count": 1, "cat": null,
			"entry": {"rank": 2, "topPercent": 100, "clan": "owls", "country": null}}}`)
		a.expectOfBoard(`teams(segment: "clan") {
			totalCount table { segment value } entry(playerId: "foxes") { rank score segment(name: "clan") player { playerId name } }
		}`, `{"teams": {"totalCount": 2, "table": {"segment": "clan", "value": null},
			"entry": {"rank": 2, "score": 7, "segment": null, "player": {"playerId": "clan:foxes", "name": "Foxes"}}}}`)
		a.expectOfBoard(`first: segmentValues(name: "clan", first: 1) { value totalCount } rest: segmentValues(name: "clan", after: "foxes") { value totalCount }
			none: segmentValues(name: "clan", first: 0) { value } segment(name: "clan", value: "bats") { totalCount }`,
			`{"first": [{"value": "foxes", "totalCount": 1}], "rest": [{"value": "owls", "totalCount": 2}], "none": [], "segment": {"totalCount": 0}}`)
	})
}

func TestEveryTableHasItsOwnIdAndItsBoardsVersion(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(countryAndClan + ladder)
		a.submitIn("clan", "x", "kim=1")
		answer := a.Post(ofBoard(`...F clan: segment(name: "clan", value: "x") { ...F } country: segment(name: "country", value: "x") { ...F }
			teams(segment: "clan") { ...F } league(playerId: "kim") { table { ...F } }`)+`fragment F on Leaderboard { id version }`, nil)
		ids := map[string]bool{textAt(answer, "leaderboard.id"): true}
		for _, table := range []string{"clan", "country", "teams", "league.table"} {
			ids[textAt(answer, "leaderboard."+table+".id")] = true
			assert.Equal(t, textAt(answer, "leaderboard.version"), textAt(answer, "leaderboard."+table+".version"), table)
		}
		assert.Len(t, ids, 5)
	})
}

func TestAValueWithoutAnEntryIsShownOnlyToKeysAndThatPlayer(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	zoe := newAPI(t, s.As(servertest.Token(t, "zoe", time.Hour)))
	s.admin.create(countryAndClan + century)
	s.kim.Must(settingSegments("kim", `{name: "country", value: "NZ"}`), nil)
	const selection, shown, withheld = `segment(name: "country", of: "kim") { table { value } }`, `{"segment": {"table": {"value": "NZ"}}}`, `{"segment": null}`
	callers := map[api]string{s.anonymous: withheld, zoe: withheld, s.kim: shown, s.server: shown, s.admin: shown}
	expectWithoutEntry := func() {
		t.Helper()
		for caller, want := range callers {
			caller.expectOfBoard(selection, want)
			caller.expectOfBoard(`segmentValues(name: "country") { value }`, `{"segmentValues": []}`)
			caller.expect(`{ leaderboard(name: "b", periodsAgo: 1) { `+selection+` } }`, `{"leaderboard":`+withheld+`}`)
		}
	}
	expectWithoutEntry()

	s.server.submit("kim=1")
	for caller := range callers {
		caller.expectOfBoard(selection, shown)
	}

	s.admin.Must(`mutation { banPlayer(leaderboard: "b", playerId: "kim") { changed } }`, nil)
	expectWithoutEntry()
}

func TestAnUpdateAddsSegmentsAndOpensThemToPlayers(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(``)
	s.admin.createNamed("f", `source: "b"`)
	s.admin.submit("kim=1")
	move := settingSegments("kim", `{name: "country", value: "NZ"}`)

	s.admin.Must(updating(`segments: [{name: "country"}]`), nil)
	assert.Equal(t, forbidden, outcomeOf(s.kim, servertest.POST, move, "b"))
	s.admin.Must(updating(`segments: [{name: "country", playersCanSet: true}]`), nil)
	s.admin.Must(updating(``), nil) // which keeps them
	s.kim.Must(move, nil)

	s.anonymous.expectOfBoard(`followers { settings { segments { playersCanSet } } segment(name: "country", value: "NZ") { totalCount } }`,
		`{"followers": [{"settings": {"segments": [{"playersCanSet": true}]}, "segment": {"totalCount": 1}}]}`)
	s.admin.Must(settingSegments("kim", `{name: "country", value: "secret"}`), nil)
	assert.Contains(t, s.Log(), "action=setSegments")
	assert.NotContains(t, s.Log(), "secret")
}

func TestAPlayersWritesToABoardWithSegmentsAreLimited(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`playersCanSubmit: true, segments: [{name: "country", playersCanSet: true}]`)
	s.admin.createNamed("plain", `playersCanSubmit: true`)
	codes := func(caller api, board string, scores int) string {
		score := `{leaderboard: "` + board + `", playerId: "kim", score: 1}`
		return caller.Post(`mutation { submitScores(inputs: [`+strings.Repeat(score, scores)+`]) { error { code } } }`, nil).Body
	}
	assert.NotContains(t, codes(s.kim, "b", 100)+codes(s.kim, "plain", 101)+codes(s.server, "b", 101), "code")
	assert.Equal(t, 101, strings.Count(codes(s.kim, "b", 101), "LIMIT_EXCEEDED"))

	var changes strings.Builder
	for i := range 101 {
		fmt.Fprintf(&changes, `a%d: setSegments(leaderboard: "b", playerId: "kim", segments: [{name: "country"}]) { name } `, i)
	}
	assert.Equal(t, ranking.LimitExceeded, s.kim.Post(`mutation { `+changes.String()+`}`, nil).Code())
}
