package main

import (
	"context"
	"fmt"
	"strconv"
)

const (
	leagueSize = 10
	fewLeagues = 10
)

// leagues compares a seated player's score among many leagues and among few. Leagues of one size make whole
// tables of two sizes, so plain boards of those sizes show how much of the ratio is owed to that.
func (b *bench) leagues(ctx context.Context) error {
	many, few := b.TablePlayers, fewLeagues*leagueSize
	s, err := b.startOwn(ctx,
		fixture{name: "many", settings: weeklyLeagues(leagueSize), players: many},
		fixture{name: "few", settings: weeklyLeagues(leagueSize), players: few},
		fixture{name: "large", players: many},
		fixture{name: "small", players: few})
	if err != nil {
		return err
	}
	defer s.close()

	scores := func(label, name string, players int) side {
		return b.throughputSide(ctx, label, s.among(0, players), submitTo(name, entryField, 1))
	}
	if _, err := b.compare(fmt.Sprintf("A score with a seat in a league of %d", leagueSize),
		scores(fmt.Sprint(many/leagueSize, " leagues"), "many", many),
		scores(fmt.Sprint(fewLeagues, " leagues"), "few", few)); err != nil {
		return err
	}
	_, err = b.compare("A score on plain boards of those sizes",
		scores(fmt.Sprint(many, " players"), "large", many),
		scores(fmt.Sprint(few, " players"), "small", few))
	return err
}

// leagueSockets compares a socket for each player on their own league's table with as many on one table of that size.
// Every table gets a new leading score at once, so both sides send the same number of messages.
func (b *bench) leagueSockets(ctx context.Context) error {
	const name, query = "leagues", `subscription($board: String!, $player: ID!) { ` +
		`entriesChanged(leaderboard: $board, first: 10, table: {leagueOf: $player}) { nodes ` + rowFields + ` } }`
	leagues := min(max(b.Sockets/leagueSize, 1), fillSize) // one list must reach them all
	s, err := b.startOwn(ctx,
		fixture{name: name, settings: weeklyLeagues(leagueSize), players: leagues * leagueSize, inOrder: true},
		fixture{name: board, players: leagueSize})
	if err != nil {
		return err
	}
	defer s.close()

	views := make([]view, s.players)
	for player := range views {
		views[player] = view{operationOn(name, query, fmt.Sprintf(`,"player":%q`, playerID(player))), player - player%leagueSize}
	}
	announceToLeagues := func(score int) string {
		inputs := make([]string, leagues)
		for i := range inputs {
			inputs[i] = scoreInput(name, playerID(i*leagueSize), strconv.Itoa(score), "")
		}
		return submitInputs(inputs).wire
	}
	sockets := func(label string, change announce, views ...view) side {
		return side{label, func() (sample, error) {
			if err := s.restartServer(ctx); err != nil {
				return nil, err
			}
			measured, err := b.fanOut(ctx, s.server, change, views...)
			return measured.headedBy(cpuPerMessage), err
		}}
	}
	_, err = b.compare(fmt.Sprintf("%d sockets on tables of %d", b.Sockets, leagueSize),
		sockets(fmt.Sprint(leagues, " leagues"), announceToLeagues, views...),
		sockets("One table", announceToTiebreak, topTen))
	return err
}
