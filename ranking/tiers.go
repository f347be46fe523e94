package ranking

import (
	"cmp"
	"encoding/json"
	"slices"
)

const maxTiers = 20

// Tier is a band of a table. Exactly one of Rank, Percent and Score is set, and an entry meets it at that value or a better one.
type Tier struct {
	Name string `json:"name"`
	Rank *int   `json:"rank,omitempty"`
	// Percent bounds 100 x rank / total, from above 0 to 100.
	Percent *float64 `json:"percent,omitempty"`
	Score   *Score   `json:"score,omitempty"`
	// Division, if set, confines the tier to the tables of that division's leagues.
	Division *string `json:"division,omitempty"`
	// Reward is a JSON object of at most 4 KiB.
	Reward json.RawMessage `json:"reward,omitempty"`
}

func (s *Settings) normalizeTiers() error {
	if len(s.Tiers) > maxTiers {
		return Errorf(InvalidInput, "tiers: a board has at most %d", maxTiers)
	}
	s.Tiers = slices.Clone(s.Tiers)
	for i := range s.Tiers {
		tier := &s.Tiers[i]
		reward, err := compactObject("tiers.reward", tier.Reward)
		if err := cmp.Or(validateID("tiers.name", tier.Name), s.checkBound(tier), err); err != nil {
			return err
		}
		if tier.Reward = reward; tier.Division != nil {
			if _, err := s.DivisionIndex(*tier.Division); err != nil {
				return InField("tiers.division", err)
			}
		}
	}
	return nil
}

func (s *Settings) checkBound(tier *Tier) error {
	switch rank, percent, score := tier.Rank, tier.Percent, tier.Score; {
	case rank != nil && percent == nil && score == nil:
		if *rank < 1 {
			return Errorf(InvalidInput, "tiers.rank: must be at least 1")
		}
	case rank == nil && percent != nil && score == nil:
		if isValid := *percent > 0 && *percent <= 100; !isValid {
			return Errorf(InvalidInput, "tiers.percent: must be above 0 and at most 100")
		}
	case rank == nil && percent == nil && score != nil:
		_, err := s.Units(*score)
		return InField("tiers.score", err)
	default:
		return Errorf(InvalidInput, "tiers: %q needs exactly one of rank, percent and score", tier.Name)
	}
	return nil
}

func (s *Settings) checkFinalAfter() error {
	if s.FinalAfter != nil && (*s.FinalAfter < 0 || int64(*s.FinalAfter) > longestPeriod) {
		return Errorf(InvalidInput, "finalAfter: must be from 0 seconds to 100 years")
	}
	return nil
}
