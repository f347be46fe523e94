package faults

import (
	"fmt"

	"github.com/stretchr/testify/require"
)

// A family is a source and two followers. All are SUM boards, so they must show the same entries.
const (
	source  = "family"
	allTime = "family-all-time"
	season  = "family-season" // the one with leagues

	leagueSize = 50
	teamBest   = 3
)

var (
	family   = []string{source, allTime, season}
	segments = fmt.Sprintf(`segments: [{name: "country"}, {name: "clan", teams: {best: %d}}]`, teamBest)
)

func (s *server) createFamily() {
	s.t.Helper()
	s.create(source, "ranks: DENSE, "+segments)
	s.create(allTime, fmt.Sprintf("source: %q, ranks: DENSE", source))
	s.create(season, fmt.Sprintf(`source: %q, %s,
		league: {size: %d, divisions: [{name: "gold", demote: 1}, {name: "silver", promote: 1}]}`, source, scheduled, leagueSize))
}

type segmentValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func belonging(country, clan string) []segmentValue {
	return []segmentValue{{"country", country}, {"clan", clan}}
}

// member is an entry of a family's board.
type member struct {
	PlayerID      string
	Score         int64
	Country, Clan string
}

var (
	abe = member{"abe", 40, "de", "owls"}
	bea = member{"bea", 30, "kr", "owls"}
	cid = member{"cid", 20, "de", "bats"}
	kim = member{"kim", 10, "kr", "bats"}
)

func (m member) score() score {
	return score{Board: source, Player: m.PlayerID, Value: m.Score, Segments: belonging(m.Country, m.Clan)}
}

// startFamily creates the family, with abe, bea, cid and kim on it.
func (s *server) startFamily() {
	s.t.Helper()
	s.createFamily()
	s.enter(abe, bea, cid, kim)
}

func (s *server) enter(members ...member) {
	s.t.Helper()
	for _, m := range members {
		_, code := s.submit(m.score())
		require.Empty(s.t, code)
	}
}
