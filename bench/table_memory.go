package main

import (
	"context"
	"fmt"
)

const (
	countries = 100
	clanSize  = 50
)

// tableMemory reports what one more table adds to a player's entry on a plain board.
func (b *bench) tableMemory(ctx context.Context) error {
	players := b.TablePlayers
	var plain float64
	filled := func(label string, boards ...fixture) side {
		return side{label, func() (sample, error) {
			used, err := b.memoryOf(ctx, boards)
			if plain == 0 {
				plain = used
			}
			return sample{{"bytes/player", used / float64(players)}, {"extra bytes", (used - plain) / float64(players)}, {"ratio", used / plain}}, err
		}}
	}
	return b.runOnce(fmt.Sprintf("Redis memory for one more table, with %d players", players),
		filled("Plain board", fixture{name: board, players: players}),
		filled("Segment", fixture{name: board, players: players, settings: countrySegment,
			values: func(player int) []segmentValue {
				return []segmentValue{{"country", fmt.Sprintf("%02d", player%countries)}}
			}}),
		filled("Teams", fixture{name: board, players: players, settings: `segments: [{name: "clan", teams: {}}]`,
			values: func(player int) []segmentValue { return []segmentValue{{"clan", playerID(player / clanSize)}} }}),
		filled("League", fixture{name: board, players: players, settings: weeklyLeagues(fullLeague)}),
		filled("Follower", fixture{name: board, players: players}, fixture{name: "weekly", settings: `source: "` + board + `" ` + schedule("WEEK")}))
}

// memoryOf fills a new Redis. It leaves out the boards' histories, whose size does not depend on the number of players.
func (b *bench) memoryOf(ctx context.Context, boards []fixture) (float64, error) {
	s, err := b.startOwn(ctx, boards...)
	if err != nil {
		return 0, err
	}
	defer s.close()
	for _, f := range boards {
		if err := s.checkCount(ctx, boardQuery(f.name, "totalCount"), s.players); err != nil {
			return 0, err
		}
		base, err := s.keyBase(ctx, f.name)
		if err != nil {
			return 0, err
		}
		if err := s.client.Del(ctx, base+"history").Err(); err != nil {
			return 0, err
		}
	}
	return s.usedMemory(ctx), nil
}
