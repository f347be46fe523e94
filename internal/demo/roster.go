package demo

import (
	"context"
	"math/rand/v2"
	"strings"

	"github.com/tiebreak/tiebreak/ranking/store"
)

type player struct {
	id, name string
	skill    float64 // in standard deviations
	country  string
	clan     clan
}

// roster starts with kim, whom the examples in the docs follow.
var roster = append([]player{{id: "kim", name: "Kimchi", skill: 2, country: "KR", clan: clans[0]}}, inventPlayers()...)

func inventPlayers() []player {
	random := rand.New(rand.NewPCG(8, 3))
	var players []player
	for _, first := range strings.Fields("Neon Turbo Pixel Lunar Frost Rogue Velvet Cosmic Ember Quiet Jade Static") {
		for _, second := range strings.Fields("Otter Comet Badger Waffle Falcon Gecko Mango Yeti Lynx Noodle") {
			players = append(players, player{
				id: strings.ToLower(first + "-" + second), name: first + " " + second, skill: random.NormFloat64(),
				country: countries[len(players)%len(countries)], clan: clans[len(players)%len(clans)],
			})
		}
	}
	random.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
	return players
}

// playerOf returns false for a visitor's entry, or none.
func playerOf(entry *store.Entry) (_ player, isSimulated bool) {
	for _, p := range roster {
		if entry != nil && p.id == entry.PlayerID {
			return p, true
		}
	}
	return player{}, false
}

// nameProfiles names the players and the clans that have no name yet.
func nameProfiles(ctx context.Context, s *store.Store) error {
	names := map[string]string{}
	for _, p := range roster {
		names[p.id], names["clan:"+p.clan.value] = p.name, p.clan.name
	}
	for id, name := range names {
		profile, err := s.Player(ctx, id)
		if err == nil && profile.Name == nil {
			_, err = s.UpdatePlayer(ctx, id, store.PlayerUpdate{SetName: true, Name: &name})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
