package faults

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestReleasesTakeScoresAtOnce(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	former, current := startReleasedServer(t, "--redis-url", redis.URL()), startServer(t, "--redis-url", redis.URL())
	former.create("exact", scheduled)
	current.create("composite", composite)
	viewers := []*viewer{current.watch("exact", watchedPlayer), former.watch("composite", watchedPlayer)}

	load := startLoad(t, []*server{former, current}, "exact", "composite")
	load.inject(func() { redis.Do("SCRIPT", "FLUSH") })
	load.requireExactlyOnce()
	for _, viewer := range viewers {
		viewer.requireRight()
	}
}

func TestReleasesKeepOneOrderOfTiesAndShareCursors(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		arrivals := []string{"kim", "zoe", "abe", "max", "bea"}
		for i, player := range arrivals {
			p.servers()[i%2].add("board", player, 20)
		}
		p.agreed(everything, nil)

		turn := func(arguments string, cursor *string) (player string, next *string) {
			var data struct {
				Leaderboard struct {
					Entries struct {
						Edges []struct {
							Cursor string
							Node   row
						}
					}
				}
			}
			p.agreed(`query($cursor: String) { leaderboard(name: "board") { entries(`+arguments+`: $cursor) `+pageFields+` } }`,
				vars{"cursor": cursor}).Decode(&data)
			edges := data.Leaderboard.Entries.Edges
			require.Len(t, edges, 1)
			return edges[0].Node.PlayerID, &edges[0].Cursor
		}
		var down, up string
		var after, before *string
		for i := range arrivals {
			down, after = turn("first: 1, after", after)
			up, before = turn("last: 1, before", before)
			assert.Equal(t, arrivals[i], down)
			assert.Equal(t, arrivals[len(arrivals)-1-i], up)
		}
	})
}

func TestReleasesShareTiebreakersDecimalsAndMetadata(t *testing.T) {
	eachWay(t, scheduled+`, order: ASC, decimals: 2, tiebreakers: [{name: "kills"}]`, func(t *testing.T, p pair) {
		const submit = `mutation($player: ID!, $kills: Score!) { submitScore(input: {
			leaderboard: "board", playerId: $player, score: "-1.25", tiebreakers: [$kills], metadata: {map: "dust"}}) { changed } }`
		p.one.Must(submit, vars{"player": "abe", "kills": 3})
		p.other.Must(submit, vars{"player": "kim", "kills": 1})
		p.one.Must(submit, vars{"player": "kim", "kills": 4})
		p.other.Must(submit, vars{"player": "abe", "kills": 1})

		p.agreed(everything, nil)
		assert.JSONEq(t, `{"leaderboard": {"entries": {"nodes": [
			{"playerId": "kim", "scoreText": "-2.50", "tiebreakers": [5], "metadata": {"map": "dust"}},
			{"playerId": "abe", "scoreText": "-2.50", "tiebreakers": [4], "metadata": {"map": "dust"}}]}}}`,
			p.other.Must(`{ leaderboard(name: "board") { entries { nodes { playerId scoreText tiebreakers metadata } } } }`, nil))
	})
}

func TestReleasesShareIdempotencyKeys(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		write := score{Board: "board", Player: "kim", Value: 15, Key: "match-1"}
		assert.Equal(t, submission{Entry: row{"kim", 1, 35}, PreviousRank: 2}, p.one.insist(write))
		p.other.add("board", "abe", 10)

		assert.Equal(t, submission{Entry: row{"kim", 1, 35}, PreviousRank: 2, Replayed: true}, p.other.insist(write))
		p.agreed(`mutation($input: SubmitScoreInput!) { submitScore(input: $input) { version changed entry `+entryFields+` } }`, vars{"input": write})
		write.Value++
		_, code := p.other.submit(write)
		assert.Equal(t, ranking.IdempotencyConflict, code)
		p.requireRows(row{"abe", 1, 40}, row{"kim", 2, 35}, row{"zoe", 3, 10})

		p.other.mutate(`resetLeaderboard(name: "board") { name }`)
		assert.Equal(t, submission{Entry: row{"kim", 1, 16}}, p.one.insist(write), "a reset forgets the keys")
	})
}

func TestReleasesShareBansCorrectionsAndResets(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		p.one.mutate(`banPlayer(leaderboard: "board", playerId: "abe", reason: "bot") { changed }`)
		p.requireRows(row{"kim", 1, 20}, row{"zoe", 2, 10})
		_, code := p.other.submit(score{Board: "board", Player: "abe", Value: 1})
		assert.Equal(t, ranking.PlayerBanned, code)
		p.other.mutate(`unbanPlayer(leaderboard: "board", playerId: "abe") { changed }`)
		p.requireRows(row{"abe", 1, 30}, row{"kim", 2, 20}, row{"zoe", 3, 10})

		p.one.mutate(`setScore(input: {leaderboard: "board", playerId: "zoe", score: 25, metadata: {by: "admin"}}) { changed }`)
		p.requireRows(row{"abe", 1, 30}, row{"zoe", 2, 25}, row{"kim", 3, 20})
		p.one.mutate(`removeEntry(leaderboard: "board", playerId: "zoe") { changed }`)
		p.requireRows(row{"abe", 1, 30}, row{"kim", 2, 20})

		p.one.mutate(`banPlayer(leaderboard: "board", playerId: "abe") { changed }`)
		p.other.mutate(`resetLeaderboard(name: "board") { name }`)
		p.requireRows()
		_, code = p.one.submit(score{Board: "board", Player: "abe", Value: 1})
		assert.Equal(t, ranking.PlayerBanned, code, "a ban outlasts a reset")
		p.one.mutate(`unbanPlayer(leaderboard: "board", playerId: "abe") { changed }`)
		p.requireRows()
		p.fill()
	})
}

func TestReleasesShareEndedPeriods(t *testing.T) {
	eachWay(t, scheduled, func(t *testing.T, p pair) {
		requireEnded := func(nodes string) {
			t.Helper()
			p.agreed(everything, vars{"at": "2024-05-01T00:00:00Z"})
			require.JSONEq(t, `{"leaderboard": {"entries": {"nodes": `+nodes+`}}}`,
				p.agreed(`{ leaderboard(name: "board", periodsAgo: 1) { entries { nodes { playerId score } } } }`, nil).JSON())
		}
		p.one.mutate(`setScore(input: {leaderboard: "board", playerId: "kim", score: 7,
			periodAt: "2024-05-01T00:00:00Z", achievedAt: "2024-05-01T00:00:00Z"}) { changed }`)
		requireEnded(`[{"playerId": "kim", "score": 7}]`)
		p.other.mutate(`banPlayer(leaderboard: "board", playerId: "kim") { changed }`)
		requireEnded(`[]`)
		p.one.mutate(`unbanPlayer(leaderboard: "board", playerId: "kim") { changed }`)
		requireEnded(`[{"playerId": "kim", "score": 7}]`)
		assert.JSONEq(t, `{"erasePlayer": {"entriesRemoved": 1}}`, p.other.mutate(`erasePlayer(playerId: "kim") { entriesRemoved }`))
		requireEnded(`[]`)
	})
}

func TestReleasesShareSettings(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		p.one.mutate(`updateLeaderboard(name: "board", input: {title: "Cup", maxScore: 5, metadata: {season: 2}}) { name }`)
		_, code := p.other.submit(score{Board: "board", Player: "kim", Value: 6})
		assert.Equal(t, ranking.ScoreOutOfRange, code)

		p.other.mutate(`updateLeaderboard(name: "board", input: {maxScore: null, visibility: PRIVATE}) { name }`)
		p.one.add("board", "kim", 6)
		p.requireRows(row{"abe", 1, 30}, row{"kim", 2, 26}, row{"zoe", 3, 10})
		assert.JSONEq(t, `{"leaderboard": {"settings": {"title": "Cup", "maxScore": null, "visibility": "PRIVATE", "metadata": {"season": 2}}}}`,
			p.one.Must(`{ leaderboard(name: "board") { settings { title maxScore visibility metadata } } }`, nil))
	})
}

func TestReleasesShareProfilesAndErasure(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		const profile = `{ player(playerId: "kim") { name metadata } }`
		p.fill()
		p.one.create("banned", "")
		p.one.mutate(`updatePlayer(playerId: "kim", name: "Kim", metadata: {flag: "kr"}) { name }
			banPlayer(leaderboard: "banned", playerId: "kim") { changed }`)
		assert.JSONEq(t, `{"player": {"name": "Kim", "metadata": {"flag": "kr"}}}`, p.agreed(profile, nil).JSON())
		p.requireRows(row{"abe", 1, 30}, row{"kim", 2, 20}, row{"zoe", 3, 10})

		assert.JSONEq(t, `{"erasePlayer": {"entriesRemoved": 1}}`, p.other.mutate(`erasePlayer(playerId: "kim") { entriesRemoved }`))
		assert.JSONEq(t, `{"player": {"name": null, "metadata": null}}`, p.agreed(profile, nil).JSON())
		p.requireRows(row{"abe", 1, 30}, row{"zoe", 2, 10})
		assert.Equal(t, submission{Entry: row{"kim", 1, 5}}, p.one.add("banned", "kim", 5), "the ban is gone")
	})
}

func TestReleasesShareDeletionAndANewBoardOfThatName(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		p.one.mutate(`banPlayer(leaderboard: "board", playerId: "abe") { changed }`)
		assert.JSONEq(t, `{"deleteLeaderboard": true}`, p.other.mutate(`deleteLeaderboard(name: "board")`))
		_, code := p.one.submit(score{Board: "board", Player: "kim", Value: 1})
		assert.Equal(t, ranking.NotFound, code)
		assert.JSONEq(t, `{"leaderboards": {"edges": []}, "leaderboard": null}`, p.agreed(everything, nil).JSON())

		p.one.create("board", "ranks: SHARED")
		p.other.create("board", "ranks: SHARED") // The same settings, so no ALREADY_EXISTS.
		p.requireRows()
		p.fill()
	})
}
