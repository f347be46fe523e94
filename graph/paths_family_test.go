package graph

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// family is a source, then its followers.
var family = []string{"source", "public", "players", "private"}

// newFamilyPaths adds a family with every kind of table. kim has entries, and "absent" only values.
func newFamilyPaths(t *testing.T) *paths {
	t.Parallel()
	p := newPaths(t)
	century := &ranking.Schedule{Unit: ranking.Month, Length: 1200}
	league := &ranking.LeagueRules{Size: 3, Divisions: []ranking.Division{{Name: "gold", Demote: 1}, {Name: `"é&`, Promote: 1}}}
	for _, settings := range []ranking.Settings{
		{Name: "source", Aggregation: ranking.Sum, PlayersCanSubmit: true, Schedule: century, League: league, Segments: []ranking.Segment{
			{Name: "country", PlayersCanSet: true, Values: []string{"x", `"é&`}}, {Name: "clan", Teams: &ranking.TeamRules{Best: new(2)}},
		}},
		{Name: "public", Source: new("source"), Aggregation: ranking.Sum, Ranks: ranking.Dense, Schedule: century, League: league},
		{Name: "players", Source: new("source"), Visibility: ranking.Players, Ranks: ranking.Shared, Schedule: century},
		{Name: "private", Source: new("source"), Visibility: ranking.Private, Schedule: century},
	} {
		_, err := p.boards.Create(t.Context(), settings)
		require.NoError(t, err)
	}
	values := func(country, clan *string) []ranking.SegmentValue {
		return []ranking.SegmentValue{{Name: "country", Value: country}, {Name: "clan", Value: clan}}
	}
	choices := []*string{new("x"), new(`"é&`), nil}
	for i, player := range []string{"kim", `"quoted\`, "Zoë 😀", "<b>&", "tied"} {
		_, err := p.boards.Submit(t.Context(), store.Submission{
			Board: "source", PlayerID: player, Score: ranking.Whole(int64(i % 3)), Segments: values(choices[i%3], choices[i%2]),
		})
		require.NoError(t, err)
	}
	_, err := p.boards.SetSegments(t.Context(), store.SegmentChange{Board: "source", PlayerID: "absent", Segments: values(new("x"), new("x"))})
	require.NoError(t, err)
	_, err = p.boards.UpdatePlayer(t.Context(), "clan:x", store.PlayerUpdate{SetName: true, Name: new("The Xs")})
	require.NoError(t, err)
	maps.Copy(p.random.Arguments, map[string][]string{
		"name": {`"country"`, `"clan"`}, "segment": {`"clan"`}, "value": {`"x"`, `"\"é&"`}, "of": {`"kim"`, `"absent"`},
		"playerId": {`"kim"`, `"kim"`, `"x"`, `"absent"`},
	})
	p.random.Depth = 2 // followers of followers soon pass the limits
	return p
}

// hideOne changes a board's visibility behind the back of the servers under test.
func (p *paths) hideOne(round int) {
	visibility := []ranking.Visibility{ranking.Public, ranking.Public, ranking.Players, ranking.Private}[p.random.IntN(4)]
	_, err := p.elsewhere.Update(p.t.Context(), family[p.random.IntN(len(family))], func(settings *ranking.Settings) {
		settings.Title, settings.Visibility = new(fmt.Sprint(round)), visibility
	})
	require.NoError(p.t, err)
}

func TestAssumingChangesNoAnswerOfAFamily(t *testing.T) {
	p := newFamilyPaths(t)
	selections := []string{
		`<Leaderboard>`,
		`{ segment(name: "country", value: "x") <Leaderboard> }`,
		`{ segment(name: "clan", of: "kim") <Leaderboard> absent: segment(name: "clan", of: "absent") <Leaderboard> }`,
		`{ teams(segment: "clan") <Leaderboard> }`,
		`{ teams(segment: "clan") { id table <Table> settings <LeaderboardSettings> } }`,
		`{ teams(segment: "clan") { entries <EntryConnection> } segment(name: "clan", of: "kim") { entry(playerId: "kim") <Entry> } }`,
		`{ league(playerId: "kim") <League> settings { source league <LeagueRules> segments <Segment> } }`,
		`{ count teams(segment: "clan") { totalCount } segment(name: "clan", value: "x") { version } table <Table> }`,
		`{ count followers <Leaderboard> segmentValues(name: "country") <SegmentCount> }`,
	}
	for _, caller := range callers {
		p.fast.assumed.Store(0)
		for round := range 5 * len(selections) {
			if p.random.IntN(2) == 0 {
				p.hideOne(round)
			}
			board := `leaderboard(name: "` + family[p.random.IntN(len(family))] + `") `
			p.compare(caller, p.draw("query", board+selections[round%len(selections)]), p.random.IntN(2) == 0)
		}
		assert.Positive(t, p.fast.assumed.Load(), caller)
	}
}

func TestFastPathsChangeNoAnswerBelowNode(t *testing.T) {
	p := newFamilyPaths(t)
	ids := []string{idOfPlayer("kim"), idOfSettings("public")}
	for _, name := range family {
		table, err := p.boards.Table(t.Context(), name)
		require.NoError(t, err)
		ids = append(ids, idOfTable(table), opaque(tablePrefix+table.ID()+"/clan"))
	}
	for round := range 3 * len(ids) {
		p.hideOne(round)
		query := p.draw("query", `viewer <Viewer> node(id: "`+ids[round%len(ids)]+`") <Node>`)
		for _, caller := range callers {
			p.compare(caller, query, round%2 == 0)
		}
	}
}

func TestASegmentThatWasAddedElsewhereIsNotAssumedAway(t *testing.T) {
	p := newFamilyPaths(t)
	for i, selection := range []string{`teams(segment: "NEW") { count }`, `entry(playerId: "kim") { segment(name: "NEW") }`} {
		name := fmt.Sprint("new", i)
		p.compare(asAdmin, `{ leaderboard(name: "public") { count } }`, true)
		_, err := p.elsewhere.Update(t.Context(), "source", func(settings *ranking.Settings) {
			settings.Segments = append(settings.Segments, ranking.Segment{Name: name, Teams: &ranking.TeamRules{}})
		})
		require.NoError(t, err)
		assert.NotContains(t, p.compare(asAdmin, `{ leaderboard(name: "public") { `+strings.ReplaceAll(selection, "NEW", name)+` } }`, true), "message")
	}
}

func TestTheShortcutWritesTheSameSubmissionsToAFamily(t *testing.T) {
	p := newFamilyPaths(t)
	const score = `{leaderboard: "source", playerId: "kim", score: 1, idempotencyKey: "once", segments: [{name: "country", value: "x"}]}`
	for round := range 16 {
		mutation := p.draw("mutation", `submitScore(input: `+score+`) <Submission>
			ofFollowers: submitScore(input: `+score+`) { followers <Submission> }
			submitScores(inputs: [`+score+`, {leaderboard: "public", playerId: "kim", score: 1}]) { error { message } submission { followers <Submission> } }`)
		p.plain.start(t.Context(), asAdmin, mutation, true)() // so that both sides replay
		for _, caller := range callers {
			p.compare(caller, mutation, round%2 == 0)
		}
	}
	for _, caller := range []auth.Caller{asKim, {Role: auth.Server}} {
		p.fast.fields.Store(0)
		p.compare(caller, `mutation { submitScore(input: `+score+`) { entry { rank } followers { changed entry { rank } } } }`, true)
		assert.EqualValues(t, 1, p.fast.fields.Load(), "the shortcut was taken")
	}
}

func TestTheShortcutWritesTheSameEventsOfEveryTable(t *testing.T) {
	p := newFamilyPaths(t)
	const country, clans, league = `{segment: {name: "country", value: "x"}}`, `{teams: "clan"}`, `{leagueOf: "kim"}`
	fields := []string{
		`rankChanged(table: ` + country + `, BOARD) <RankChange>`,
		`rankChanged(table: ` + clans + `, BOARD) <RankChange>`,
		`playerRankChanged(table: ` + country + `, playerId: "kim", throttleMs: 0, BOARD) <PlayerStanding>`,
		`playerRankChanged(table: ` + clans + `, playerId: "x", throttleMs: 0, BOARD) <PlayerStanding>`,
		`playerRankChanged(table: ` + league + `, playerId: "kim", throttleMs: 0, BOARD) <PlayerStanding>`,
		`entriesChanged(table: ` + country + `, throttleMs: 0, BOARD) <EntryConnection>`,
		`entriesChanged(table: ` + clans + `, throttleMs: 0, BOARD) <EntryConnection>`,
		`entriesChanged(table: ` + league + `, throttleMs: 0, BOARD) <EntryConnection>`,
	}
	score := func(points int64) {
		_, err := p.boards.Submit(t.Context(), store.Submission{Board: "source", PlayerID: "kim", Score: ranking.Whole(points)})
		require.NoError(t, err)
	}
	score(9) // among the clan's best, so that every later score moves it
	for round := range 4 * len(fields) {
		board := `leaderboard: "` + family[p.random.IntN(2)] + `"`
		subscription := p.draw("subscription", strings.Replace(fields[round%len(fields)], "BOARD", board, 1))
		p.compareEvents(subscription, p.random.IntN(2) == 0, func() { score(1) })
	}
	assert.Less(t, p.fast.fields.Load(), p.plain.fields.Load(), "the shortcut was taken")
}
