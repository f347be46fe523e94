package faults

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	podium = `tiers: [{name: "podium", rank: 3, reward: {coins: 5}}]`
	// lastSeason is in the period before the current one of a scheduled board.
	lastSeason = "2024-05-01T00:00:00Z"
)

type run struct {
	ID, PlayerID, Status string
	Score                int64
}

const runFields = "id playerId status score"

func (s *server) propose(input score) (run, ranking.Code) {
	var data struct{ ProposeScore run }
	code := s.try(`mutation($input: SubmitScoreInput!) { proposeScore(input: $input) { `+runFields+` } }`, vars{"input": input}, &data)
	return data.ProposeScore, code
}

// offer proposes a score that must be taken at the first attempt.
func (s *server) offer(board, player string, value int64) run {
	s.t.Helper()
	proposed, code := s.propose(score{Board: board, Player: player, Value: value})
	require.Empty(s.t, code)
	return proposed
}

// runsOf returns the player's, the last first.
func (s *server) runsOf(board, player string) []run {
	s.t.Helper()
	var data struct {
		Leaderboard struct{ Runs struct{ Nodes []run } }
	}
	s.ask(fmt.Sprintf(`{ leaderboard(name: %q) { runs(playerId: %q) { nodes { %s } } } }`, board, player, runFields), &data)
	return data.Leaderboard.Runs.Nodes
}

// allRuns returns the player's, or with nil everybody's, the oldest first.
func (s *server) allRuns(board string, player *string) (runs []run) {
	s.t.Helper()
	for after := (*string)(nil); ; {
		var data struct{ Leaderboard struct{ Runs runPage } }
		require.Empty(s.t, retry(func() ranking.Code {
			return s.try(`query($board: String!, $player: ID, $after: String) { leaderboard(name: $board) {
				runs(playerId: $player, first: 1000, after: $after) { nodes { `+runFields+` } pageInfo { hasNextPage endCursor } } } }`,
				vars{"board": board, "player": player, "after": after}, &data)
		}))
		page := data.Leaderboard.Runs
		runs = append(runs, page.Nodes...)
		if after = page.PageInfo.EndCursor; !page.PageInfo.HasNextPage {
			slices.Reverse(runs)
			return runs
		}
	}
}

func judging(board string, r run, status string) string {
	return fmt.Sprintf(`judgeRun(leaderboard: %q, runId: %q, status: %s, reason: "the replay of %s") { status }`, board, r.ID, status, r.PlayerID)
}

// The rest act on lastSeason. A board without a schedule has only one period, whatever the time.

func settingPast(board, player string, value int) string {
	return fmt.Sprintf(`setScore(input: {leaderboard: %q, playerId: %q, score: %d, periodAt: %q, achievedAt: %[4]q}) { changed }`,
		board, player, value, lastSeason)
}

func finalizing(board string) string {
	return fmt.Sprintf(`finalizePeriod(leaderboard: %q, periodAt: %q) { name }`, board, lastSeason)
}

func claiming(board, player, key string) string {
	return fmt.Sprintf(`claimReward(leaderboard: %q, playerId: %q, periodAt: %q, idempotencyKey: %q) { granted reward { entry { %s } } }`,
		board, player, lastSeason, key, rowFields)
}

type claim struct {
	Granted bool
	Reward  struct{ Entry row }
}

func (s *server) claim(board, player, key string) (claim, ranking.Code) {
	var data struct{ ClaimReward claim }
	code := s.try("mutation { "+claiming(board, player, key)+" }", nil, &data)
	return data.ClaimReward, code
}

// isGranted makes a claim that must be answered at the first attempt.
func (s *server) isGranted(board, player, key string) bool {
	s.t.Helper()
	answer, code := s.claim(board, player, key)
	require.Empty(s.t, code)
	return answer.Granted
}
