package main

import (
	"context"
	"fmt"
	"strconv"
)

const largestLeague = 1000

// tableReads compares reads of a segment's, a league's and the teams' table with those of a plain board.
// All four have the same rows' ids, and each side reads one table, so that both have as many equal requests to share.
func (b *bench) tableReads(ctx context.Context) error {
	const divided, plain = "divided", "plain"
	size := min(b.TablePlayers/10, largestLeague)
	s, err := b.startOwn(ctx,
		fixture{name: plain, players: size},
		fixture{name: divided, players: b.TablePlayers, inOrder: true,
			settings: `segments: [{name: "country"}, {name: "clan", teams: {}}] ` + weeklyLeagues(size),
			values: func(player int) []segmentValue {
				return []segmentValue{{"country", strconv.Itoa(player / size)}, {"clan", playerID(player % size)}}
			}})
	if err != nil {
		return err
	}
	defer s.close()

	const topField, country = "entries(first: 10) { nodes " + rowFields + " }", `segment(name: "country", value: "0")`
	for _, table := range []struct{ name, path, playersPath string }{
		{"Segment", country, country},
		{"League", leagueTable(strconv.Quote(playerID(0))), leagueTable("$player")},
		{"Teams", clansTable, clansTable},
	} {
		if err := s.checkCount(ctx, boardQuery(divided, within(table.path, "totalCount")), size); err != nil {
			return err
		}
		if _, err := b.compare(fmt.Sprintf("Top 10 of %d rows", size),
			b.throughputSide(ctx, table.name, s, request{rows: 10, wire: boardQuery(divided, within(table.path, topField))}),
			b.throughputSide(ctx, "Plain board", s, request{rows: 10, wire: boardQuery(plain, topField)})); err != nil {
			return err
		}
		if _, err := b.compare(fmt.Sprintf("10 around one of %d rows", size),
			b.throughputSide(ctx, table.name, s, request{inputs: 1, rows: 10, wire: playerQuery(divided, within(table.playersPath, aroundField))}),
			b.throughputSide(ctx, "Plain board", s, request{inputs: 1, rows: 10, wire: playerQuery(plain, aroundField)})); err != nil {
			return err
		}
	}
	return nil
}
