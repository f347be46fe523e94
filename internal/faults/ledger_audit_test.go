package faults

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
)

// requireKept requires a consistent store with every acknowledged score once, and besides those only
// unanswered ones. It returns the players' totals.
func (l *ledger) requireKept(s *server) map[string]int64 {
	l.t.Helper()
	stored := s.agreedLedger()
	for _, a := range l.accounts {
		allowed := []int64{a.total()}
		if a.unanswered {
			allowed = append(allowed, a.total()+a.lastSent)
		}
		require.Contains(l.t, allowed, stored[a.player], "%s: a score was lost, doubled, or kept though refused", a.player)
	}
	return stored
}

// requireRunsSoFar requires that each player's runs are their first scores that counted, and add up to their entry.
func (l *ledger) requireRunsSoFar(s *server) {
	l.t.Helper()
	stored := s.agreedLedger()
	for _, a := range l.accounts {
		runs := s.everyRun(a.player)
		require.Equal(l.t, stored[a.player], sumOf(runs), "%s: the entry is not the sum of the runs", a.player)
		require.LessOrEqual(l.t, len(runs), len(a.counted), a.player)
		require.True(l.t, slices.Equal(a.counted[:len(runs)], runs), "%s has the runs %v, of %v", a.player, runs, a.counted)
	}
}

// agreedLedger returns the players' totals, once the source, the follower, their countries and the last runs agree.
func (s *server) agreedLedger() map[string]int64 {
	s.t.Helper()
	members := s.agreedLedgerBoard(ledgerBoard)
	require.Equal(s.t, members, s.agreedLedgerBoard(ledgerFollower), "the follower")
	lastRuns := s.lastRuns()
	require.Len(s.t, lastRuns, len(members), "players with runs")
	for _, m := range members {
		require.Equal(s.t, countryAfter(lastRuns[m.PlayerID]), m.Country, "%s: the last run is not the last score", m.PlayerID)
	}
	return scoresOf(denseRows(members))
}

func (s *server) agreedLedgerBoard(board string) []member {
	s.t.Helper()
	members := tableOf[member](s, board, `playerId score country: segment(name: "country")`)
	s.requireSegment(board, "country", groupBy(members, func(m member) string { return m.Country }))
	var data struct{ Leaderboard struct{ TotalCount int } }
	s.ask(fmt.Sprintf(`{ leaderboard(name: %q) { totalCount } }`, board), &data)
	require.Len(s.t, members, data.Leaderboard.TotalCount, "%s: totalCount", board)
	return members
}

type runPage struct {
	Nodes    []run
	PageInfo struct {
		HasNextPage bool
		EndCursor   *string
	}
}

// lastRuns returns the score of the last run of each player who has one.
func (s *server) lastRuns() map[string]int64 {
	s.t.Helper()
	var fields string
	for i := range ledgerAccounts {
		fields += fmt.Sprintf(`%s: runs(playerId: %[1]q, first: 1) { nodes { score } } `, accountID(i))
	}
	var data struct{ Leaderboard map[string]runPage }
	s.ask(fmt.Sprintf(`{ leaderboard(name: %q) { %s } }`, ledgerBoard, fields), &data)
	last := map[string]int64{}
	for player, page := range data.Leaderboard {
		for _, r := range page.Nodes {
			last[player] = r.Score
		}
	}
	return last
}

// everyRun returns the scores of a player's runs, the oldest first.
func (s *server) everyRun(player string) (scores []int64) {
	s.t.Helper()
	for _, r := range s.allRuns(ledgerBoard, &player) {
		scores = append(scores, r.Score)
	}
	return scores
}
