package ranking

import (
	"encoding/json"
	"time"
)

// Order says which way a column is better.
type Order string

// The orders.
const (
	Desc Order = "DESC" // higher is better
	Asc  Order = "ASC"  // lower is better
)

// Aggregation says how a submission combines with the player's entry.
type Aggregation string

// The aggregations.
const (
	Best   Aggregation = "BEST"   // keeps the best submission, whole; of equal ones, the earliest
	Latest Aggregation = "LATEST" // keeps the last, unless its time is before the entry's
	Sum    Aggregation = "SUM"    // adds every column
)

// RankStyle says how entries with equal columns are numbered. They are listed earliest first in every style.
type RankStyle string

// The rank styles.
const (
	Unique RankStyle = "UNIQUE" // 1 2 3 4
	Shared RankStyle = "SHARED" // 1 2 2 4
	Dense  RankStyle = "DENSE"  // 1 2 2 3
)

// Encoding is the form of a board's sort key.
type Encoding string

// The encodings.
const (
	Exact     Encoding = "EXACT"     // see [ExactKey]
	Composite Encoding = "COMPOSITE" // see [EncodeComposite]
)

// Visibility says who may read a board. The store keeps it; the server enforces it.
type Visibility string

// The visibilities.
const (
	Public  Visibility = "PUBLIC"
	Players Visibility = "PLAYERS"
	Private Visibility = "PRIVATE"
)

// AtLeast reports whether v admits every reader that other does.
func (v Visibility) AtLeast(other Visibility) bool {
	return v == other || v == Public || other == Private
}

// Tiebreaker is a further column that decides equal scores before time does.
type Tiebreaker struct {
	Name  string `json:"name"`
	Order Order  `json:"order"`
	// Decimals is from 0 to [MaxDecimals].
	Decimals int `json:"decimals,omitempty"`
}

// Settings describes a board. Only Name is required; the default of each kind
// is its first constant. The JSON form is the stored form.
type Settings struct {
	// Name is 1 to 128 of A-Z a-z 0-9 . _ : -
	Name        string       `json:"name"`
	Title       *string      `json:"title,omitempty"`
	Order       Order        `json:"order"`
	Aggregation Aggregation  `json:"aggregation"`
	Ranks       RankStyle    `json:"ranks"`
	Decimals    int          `json:"decimals"`
	Tiebreakers []Tiebreaker `json:"tiebreakers,omitempty"`
	Schedule    *Schedule    `json:"schedule,omitempty"`
	Encoding    Encoding     `json:"encoding"`
	// RedisKey attaches a COMPOSITE board to a sorted set that other programs may share.
	RedisKey         *string    `json:"redisKey,omitempty"`
	Visibility       Visibility `json:"visibility"`
	PlayersCanSubmit bool       `json:"playersCanSubmit"`
	// MinScore and MaxScore bound each submitted value, both included.
	MinScore *Score `json:"minScore,omitempty"`
	MaxScore *Score `json:"maxScore,omitempty"`
	// Scores are taken from OpensAt until before ClosesAt.
	OpensAt  *time.Time      `json:"opensAt,omitempty"`
	ClosesAt *time.Time      `json:"closesAt,omitempty"`
	Metadata json.RawMessage `json:"metadata,omitempty"`
	// Source makes the board a follower: each score that the board of that name accepts counts here too, in the
	// same atomic step. It takes its Order, Decimals, Format, Tiebreakers and Segments from there, and no score of its own.
	Source *string `json:"source,omitempty"`
	// Segments are up to 4.
	Segments []Segment `json:"segments,omitempty"`
	// League needs a Schedule.
	League *LeagueRules `json:"league,omitempty"`
	// KeepRuns keeps every accepted score, so that one can be voided or counted later. It cannot be turned off.
	KeepRuns bool `json:"keepRuns,omitempty"`
	// MaxRuns bounds a player's runs of any status in a period, or since a reset. It and PlayersCanPropose need KeepRuns.
	MaxRuns           *int `json:"maxRuns,omitempty"`
	PlayersCanPropose bool `json:"playersCanPropose,omitempty"`
	// Tiers are up to 20, the best first. An entry is in the first whose bound it meets.
	Tiers []Tier `json:"tiers,omitempty"`
	// FinalAfter is the seconds after which an ended period becomes final. Without a Schedule, the end is ClosesAt.
	FinalAfter *int        `json:"finalAfter,omitempty"`
	Events     *EventRules `json:"events,omitempty"`
	Format     ScoreFormat `json:"format,omitempty"`
	// Rounding applies to a score and its tiebreakers before the bounds do. An idempotency key goes by the values sent.
	Rounding Rounding `json:"rounding,omitempty"`
}

// Orders returns the direction of each column: the score's, then each tiebreaker's.
func (s *Settings) Orders() []Order {
	orders := []Order{s.Order}
	for _, tiebreaker := range s.Tiebreakers {
		orders = append(orders, tiebreaker.Order)
	}
	return orders
}

// Units returns score in the board's smallest unit, if its decimals and encoding can hold it.
func (s *Settings) Units(score Score) (int64, error) {
	units, err := score.Units(s.Decimals)
	if err == nil && s.Encoding == Composite {
		_, err = EncodeComposite(units, earliestTime)
	}
	return units, err
}

// Units returns value in the tiebreaker's smallest unit, if its decimals can hold it.
func (t Tiebreaker) Units(value Score) (int64, error) {
	units, err := value.Units(t.Decimals)
	if t.Decimals == 0 && CodeOf(err) == InvalidInput {
		err = Errorf(InvalidInput, "%.40s is not a whole number", value)
	}
	return units, err
}

// CheckBounds refuses a score outside MinScore and MaxScore.
func (s *Settings) CheckBounds(score Score) error {
	units, err := s.Units(score)
	if err != nil {
		return err
	}
	if s.MinScore != nil {
		if least, _ := s.MinScore.Units(s.Decimals); units < least {
			return Errorf(ScoreOutOfRange, "%s is below the board's minScore of %s", score, s.MinScore)
		}
	}
	if s.MaxScore != nil {
		if most, _ := s.MaxScore.Units(s.Decimals); units > most {
			return Errorf(ScoreOutOfRange, "%s is above the board's maxScore of %s", score, s.MaxScore)
		}
	}
	return nil
}
