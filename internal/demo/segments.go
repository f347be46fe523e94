package demo

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type clan struct{ value, name string }

// The two lengths share no factor, so that each clan has members in every country.
var (
	countries = []string{"BR", "DE", "IN", "KR", "NG", "NZ", "US"}
	clans     = []clan{
		{"owls", "Night Owls"}, {"foxes", "Fire Foxes"}, {"bees", "Busy Bees"}, {"crabs", "Iron Crabs"},
		{"moths", "Moon Moths"}, {"rays", "Sting Rays"}, {"toads", "Royal Toads"}, {"wolves", "Snow Wolves"},
	}

	countryAndClan = []ranking.Segment{{Name: "country"}, {Name: "clan", Teams: &ranking.TeamRules{Best: new(5)}}}
)

func (g *game) segmentsOf(p player) []ranking.SegmentValue {
	if len(g.settings.Segments) == 0 {
		return nil
	}
	return []ranking.SegmentValue{{Name: "country", Value: &p.country}, {Name: "clan", Value: &p.clan.value}}
}

// addSegments updates a board that an earlier release's demo made. If it is cut short, each player's next score completes it.
func (g *game) addSegments(ctx context.Context, s *store.Store) error {
	if _, err := s.Update(ctx, g.settings.Name, func(settings *ranking.Settings) { settings.Segments = g.settings.Segments }); err != nil {
		return err
	}
	for _, p := range roster[:g.players] {
		_, err := s.SetSegments(ctx, store.SegmentChange{Board: g.settings.Name, PlayerID: p.id, Segments: g.segmentsOf(p), Allow: requireMark})
		if stopsSeeding(err) {
			return err
		}
	}
	return nil
}
