package main

import (
	"context"
	"fmt"
)

const (
	smallTeam = 10
	teamBest  = 5
)

// teams compares a score into one large team with a score into a small one. Both are on one board, where the large
// team has the first half of the players, so the two sides share the whole table and the teams' table.
func (b *bench) teams(ctx context.Context) error {
	half := b.TablePlayers
	teamOf := func(player int) []segmentValue {
		return []segmentValue{{"clan", playerID(max(player-half+smallTeam, 0) / smallTeam)}}
	}
	s, err := b.startOwn(ctx,
		fixture{name: "all", settings: `segments: [{name: "clan", teams: {}}]`, players: 2 * half, values: teamOf},
		fixture{name: "best", settings: fmt.Sprintf(`segments: [{name: "clan", teams: {best: %d}}]`, teamBest), players: 2 * half, values: teamOf})
	if err != nil {
		return err
	}
	defer s.close()

	for _, c := range []struct {
		name, title string
		summed      int // of a small team
	}{
		{"all", "A score into a team that sums all its members", smallTeam},
		{"best", fmt.Sprint("A score into a team that sums its best ", teamBest), teamBest},
	} {
		if err := s.checkCount(ctx, boardQuery(c.name, within(clanTable(0), "totalCount")), half); err != nil {
			return err
		}
		score := submitTo(c.name, entryField, 1)
		if _, err := b.compare(c.title,
			b.throughputSide(ctx, fmt.Sprint(half, " members"), s.among(0, half), score),
			b.throughputSide(ctx, fmt.Sprint(smallTeam, " members"), s.among(half, half), score)); err != nil {
			return err
		}
		if err := s.checkTeam(ctx, c.name, 1, c.summed); err != nil {
			return err
		}
	}
	return s.checkTeam(ctx, "best", 0, teamBest)
}

// clanTable names a team like a player, so that rows of teams are checked like any others.
func clanTable(team int) string {
	return fmt.Sprintf(`segment(name: "clan", value: %q)`, playerID(team))
}

const clansTable = `teams(segment: "clan")`

// checkTeam wants a team's score to be the sum of its first members.
func (s *system) checkTeam(ctx context.Context, name string, team, summed int) error {
	body, err := s.server.call(ctx, boardQuery(name,
		within(clansTable, fmt.Sprintf("entry(playerId: %q) %s", playerID(team), rowFields))+" "+
			within(clanTable(team), fmt.Sprintf("entries(first: %d) { nodes %s }", summed, rowFields))))
	if err != nil {
		return err
	}
	rows, sum := appendRows(nil, body), 0
	if len(rows) != 1+summed {
		return fmt.Errorf("wrong answer, not a team and %d members: %.300s", summed, body)
	}
	for _, member := range rows[1:] {
		sum += member.score
	}
	if rows[0].score != sum {
		return fmt.Errorf("wrong answer, a team has %d and its members %d", rows[0].score, sum)
	}
	return nil
}
