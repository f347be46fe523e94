package faults

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

const everyChange = `subscription($after: Version) { rankChanged(leaderboard: "board", after: $after) {
	kind version playerId previousRank previousScore period { start end } entry ` + entryFields + ` } }`

// requireChange requires the next message of everyChange, and returns its version.
func (f feeds) requireChange(want change) json.Number {
	f.t.Helper()
	var data struct {
		RankChanged struct {
			change
			Version json.Number
		}
	}
	f.next().Decode(&data)
	require.Equal(f.t, want, data.RankChanged.change)
	return data.RankChanged.Version
}

func removed(player string) change { return change{Kind: "REMOVED", PlayerID: player} }

func TestReleasesSendOneFeedAndResumeEachOthers(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		live := p.subscribe(everyChange, nil)
		versions := []json.Number{live.requireChange(change{Kind: "SYNC"})}
		steps := []struct {
			mutation string
			want     change
		}{
			{`submitScore(input: {leaderboard: "board", playerId: "kim", score: 15, metadata: {map: "dust"}}) { changed }`, moved("kim", 1, 35)},
			{`submitScore(input: {leaderboard: "board", playerId: "max", score: 5}) { changed }`, moved("max", 4, 5)},
			{`banPlayer(leaderboard: "board", playerId: "abe") { changed }`, removed("abe")},
			{`unbanPlayer(leaderboard: "board", playerId: "abe") { changed }`, moved("abe", 2, 30)},
			{`setScore(input: {leaderboard: "board", playerId: "zoe", score: 50}) { changed }`, moved("zoe", 1, 50)},
			{`removeEntry(leaderboard: "board", playerId: "max") { changed }`, removed("max")},
			{`resetLeaderboard(name: "board") { name }`, change{Kind: "RESET"}},
			{`submitScore(input: {leaderboard: "board", playerId: "kim", score: 1}) { changed }`, moved("kim", 1, 1)},
		}
		for i, step := range steps {
			p.servers()[i%2].mutate(step.mutation)
			versions = append(versions, live.requireChange(step.want))
		}

		// A server that has just started can resume only from the history in Redis.
		for _, s := range p.servers() {
			s.restart()
			s.AwaitReady()
		}
		for seen := range steps {
			resumed := p.subscribe(everyChange, vars{"after": versions[seen]})
			for i := seen; i < len(steps); i++ {
				assert.Equal(t, versions[i+1], resumed.requireChange(steps[i].want))
			}
		}
	})
}

func TestReleasesSendOneTableAndOneStanding(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		p.fill()
		tables := p.subscribe(`subscription { entriesChanged(leaderboard: "board", first: 2, throttleMs: 0) `+pageFields+` }`, nil)
		standings := p.subscribe(`subscription { playerRankChanged(leaderboard: "board", playerId: "kim", throttleMs: 0) {
			previousRank totalCount version period { start end } entry `+entryFields+` } }`, nil)
		requireShown := func(leader, kim row) {
			t.Helper()
			var data struct {
				EntriesChanged    struct{ Edges []struct{ Node row } }
				PlayerRankChanged struct{ Entry row }
			}
			tables.next().Decode(&data)
			standings.next().Decode(&data)
			require.Len(t, data.EntriesChanged.Edges, 2)
			assert.Equal(t, leader, data.EntriesChanged.Edges[0].Node)
			assert.Equal(t, kim, data.PlayerRankChanged.Entry)
		}
		requireShown(row{"abe", 1, 30}, row{"kim", 2, 20})
		p.one.add("board", "zoe", 40)
		requireShown(row{"zoe", 1, 50}, row{"kim", 3, 20})
		p.other.mutate(`banPlayer(leaderboard: "board", playerId: "zoe") { changed }`)
		requireShown(row{"abe", 1, 30}, row{"kim", 2, 20})
	})
}

func TestReleasesTellSubscribersOfErasureAndDeletion(t *testing.T) {
	eachWayOnEachEncoding(t, func(t *testing.T, p pair) {
		live := p.subscribe(everyChange, nil)
		start := live.requireChange(change{Kind: "SYNC"})
		p.one.add("board", "kim", 20)
		live.requireChange(moved("kim", 1, 20))

		p.other.mutate(`erasePlayer(playerId: "kim") { entriesRemoved }`)
		live.requireChange(removed("kim"))
		// The history no longer names kim, so there is nothing to resume from.
		resumed := p.subscribe(everyChange, vars{"after": start})
		resumed.requireChange(change{Kind: "SYNC"})

		p.other.mutate(`deleteLeaderboard(name: "board")`)
		for _, stream := range resumed.streams {
			assert.Equal(t, ranking.NotFound, stream.Next().Code())
		}
	})
}
