package faults

import (
	"fmt"
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
)

// requireFamily requires exactly these entries, best first, in all the tables of every board.
func (s *server) requireFamily(want ...member) {
	s.t.Helper()
	require.Equal(s.t, want, s.agreedFamily())
}

// agreedFamily returns the source's entries, once it has found them on each follower, and in every other table.
func (s *server) agreedFamily() []member {
	s.t.Helper()
	members := s.agreedTables(source)
	for _, follower := range family[1:] {
		require.Equal(s.t, members, s.agreedTables(follower), follower)
	}
	return members
}

// agreedTables returns a board's entries, once it has worked out each of its other tables from them.
func (s *server) agreedTables(board string) []member {
	s.t.Helper()
	members := tableOf[member](s, board, `playerId score country: segment(name: "country") clan: segment(name: "clan")`)
	s.requireSegment(board, "country", groupBy(members, func(m member) string { return m.Country }))
	clans := groupBy(members, func(m member) string { return m.Clan })
	s.requireSegment(board, "clan", clans)
	s.requireTeams(board, clans)
	if board == season {
		s.requireLeagues(members)
	}
	return members
}

func (s *server) requireSegment(board, name string, groups map[string][]member) {
	s.t.Helper()
	type count struct {
		Value      string
		TotalCount int
	}
	want := []count{}
	for _, value := range slices.Sorted(maps.Keys(groups)) {
		require.Equal(s.t, denseRows(groups[value]), s.rows(board, segmentTable(name, value)), "%s: %s=%s", board, name, value)
		want = append(want, count{value, len(groups[value])})
	}
	var data struct {
		Leaderboard struct{ SegmentValues []count }
	}
	s.ask(fmt.Sprintf(`{ leaderboard(name: %q) { segmentValues(name: %q) { value totalCount } } }`, board, name), &data)
	require.Equal(s.t, want, data.Leaderboard.SegmentValues, "%s: %s", board, name)
}

func (s *server) requireTeams(board string, clans map[string][]member) {
	s.t.Helper()
	want := map[string]int64{}
	for clan, members := range clans {
		for _, m := range members[:min(len(members), teamBest)] {
			want[clan] += m.Score
		}
	}
	teams := s.rows(board, `teams(segment: "clan")`)
	require.Equal(s.t, want, scoresOf(teams), "%s: teams", board)
	require.Len(s.t, teams, len(want), "%s: a team is listed twice", board)
}

// requireLeagues requires that each member is in one league, and nobody else in any of those.
func (s *server) requireLeagues(members []member) {
	s.t.Helper()
	for rest := slices.Clone(members); len(rest) > 0; {
		league := s.rows(season, fmt.Sprintf(`league(playerId: %q)`, rest[0].PlayerID), "table")
		seated := scoresOf(league)
		require.Contains(s.t, seated, rest[0].PlayerID)
		require.LessOrEqual(s.t, len(league), leagueSize)
		split := groupBy(rest, func(m member) string {
			if _, isSeated := seated[m.PlayerID]; isSeated {
				return "here"
			}
			return "elsewhere"
		})
		require.Equal(s.t, denseRows(split["here"]), league, "the league of %s", rest[0].PlayerID)
		rest = split["elsewhere"]
	}
}

// requireRunsAddUp requires that each entry of the source is the sum of its player's counted runs, no two of which are alike.
func (s *server) requireRunsAddUp(members []member) {
	s.t.Helper()
	sums, seen := map[string]int64{}, map[row]bool{}
	for _, r := range s.allRuns(source, nil) {
		key := row{PlayerID: r.PlayerID, Score: r.Score}
		require.False(s.t, seen[key], "%v is there twice", r)
		if seen[key] = true; r.Status == "COUNTED" {
			sums[r.PlayerID] += r.Score
		}
	}
	require.Equal(s.t, scoresOf(denseRows(members)), sums, "the sums of the runs")
}

func segmentTable(name, value string) string {
	return fmt.Sprintf(`segment(name: %q, value: %q)`, name, value)
}

// groupBy keeps the members' order, and leaves out those who have no value.
func groupBy(members []member, valueOf func(member) string) map[string][]member {
	groups := map[string][]member{}
	for _, m := range members {
		if value := valueOf(m); value != "" {
			groups[value] = append(groups[value], m)
		}
	}
	return groups
}

func denseRows(members []member) (rows []row) {
	rank := 0
	for i, m := range members {
		if i == 0 || m.Score != members[i-1].Score {
			rank++
		}
		rows = append(rows, row{m.PlayerID, rank, m.Score})
	}
	return rows
}
