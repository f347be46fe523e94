package demo

import (
	"encoding/json"
	"math"
	"math/rand/v2"

	"github.com/tiebreak/tiebreak/ranking"
)

// game is a sample board and how it is played.
type game struct {
	settings ranking.Settings
	players  int // from the start of the roster
	// attempt returns the score of one go, then its tiebreakers.
	attempt func(player, *rand.Rand) []ranking.Score
}

var (
	arcade = &game{
		settings: ranking.Settings{Name: "arcade", Title: new("Arcade high scores"), Aggregation: ranking.Best, Segments: countryAndClan},
		players:  len(roster),
		attempt: func(p player, random *rand.Rand) []ranking.Score {
			return columns(10 * int64(500+60*form(p, random)))
		},
	}
	// arcadeLeague has no players or turns of its own.
	arcadeLeague = &game{
		settings: ranking.Settings{
			Name: "arcade-league", Title: new("Arcade league"), Source: new("arcade"),
			Schedule: &ranking.Schedule{Unit: ranking.Minute, Length: 2, Keep: new(15)},
			League: &ranking.LeagueRules{Size: 10, Divisions: []ranking.Division{
				{Name: "Gold", Demote: 3}, {Name: "Silver", Promote: 2, Demote: 3}, {Name: "Bronze", Promote: 3},
			}},
		},
	}
	timeTrial = &game{
		settings: ranking.Settings{
			Name: "time-trial", Title: new("Harbor time trial"),
			Order: ranking.Asc, Aggregation: ranking.Latest, Decimals: 3,
		},
		players: 40,
		attempt: func(p player, random *rand.Rand) []ranking.Score {
			return []ranking.Score{ranking.ScoreFromUnits(int64(64_000-1_500*form(p, random)), 3)}
		},
	}
	blitz = &game{
		settings: ranking.Settings{
			Name: "blitz", Title: new("One-minute blitz"), Aggregation: ranking.Sum, Ranks: ranking.Shared,
			Schedule: &ranking.Schedule{Unit: ranking.Minute, Keep: new(30)},
		},
		players: 20,
		attempt: func(_ player, random *rand.Rand) []ranking.Score {
			return columns(5 * (1 + random.Int64N(5)))
		},
	}
	puzzle = &game{
		settings: ranking.Settings{
			Name: "puzzle", Title: new("Puzzle stars"), Aggregation: ranking.Latest, Ranks: ranking.Dense,
			Tiebreakers: []ranking.Tiebreaker{{Name: "hints", Order: ranking.Asc}},
		},
		players: 50,
		attempt: func(p player, random *rand.Rand) []ranking.Score {
			return columns(int64(max(20+3*form(p, random), 0)), random.Int64N(3))
		},
	}
	cup = &game{
		settings: ranking.Settings{
			Name: "cup", Title: new("Two-minute cup"), Aggregation: ranking.Sum, KeepRuns: true,
			Schedule: &ranking.Schedule{Unit: ranking.Minute, Length: 2, Keep: new(15)}, FinalAfter: new(30),
			Tiers: []ranking.Tier{
				{Name: "Champion", Rank: new(1), Reward: json.RawMessage(`{"coins":500}`)},
				{Name: "Podium", Rank: new(3), Reward: json.RawMessage(`{"coins":200}`)},
				{Name: "Top half", Percent: new(50.0), Reward: json.RawMessage(`{"coins":50}`)},
			},
		},
		players: 16,
		attempt: func(p player, random *rand.Rand) []ranking.Score {
			return columns(int64(max(100+25*form(p, random), 1)))
		},
	}

	games = []*game{arcade, arcadeLeague, timeTrial, blitz, puzzle, cup}
	// rota is the order of turns.
	rota = []*game{arcade, blitz, arcade, timeTrial, arcade, blitz, puzzle, cup}
)

func columns(values ...int64) []ranking.Score {
	scores := make([]ranking.Score, len(values))
	for i, value := range values {
		scores[i] = ranking.Whole(value)
	}
	return scores
}

// form is how well one go went, in standard deviations: mostly skill, partly luck.
func form(p player, random *rand.Rand) float64 { return 0.8*p.skill + 0.6*random.NormFloat64() }

// A board of best scores would freeze once everyone had had a lucky go, so there a turn improves on the
// player's own best. Those near the top play more often and those behind gain more, which holds the field together.

// nextClimber returns the position of the player whose turn it is.
func nextClimber(players int, random *rand.Rand) int {
	return int(float64(players) * math.Pow(random.Float64(), 2))
}

// climb returns what the player at position adds to their best: a multiple of ten, so that ties are common.
func climb(position int, random *rand.Rand) int64 {
	return 10 * int64(random.ExpFloat64()*2*math.Pow(float64(position)+0.25, 0.7))
}
