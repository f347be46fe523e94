package transfer

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"time"

	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

// input is the API's SubmitScoreInput, with what else a row sets.
type input struct {
	Leaderboard    string          `json:"leaderboard"`
	PlayerID       string          `json:"playerId"`
	Score          string          `json:"score"`
	Tiebreakers    []string        `json:"tiebreakers,omitempty"`
	Metadata       json.RawMessage `json:"metadata,omitempty"`
	AchievedAt     string          `json:"achievedAt,omitempty"`
	PeriodAt       *time.Time      `json:"periodAt,omitempty"`
	IdempotencyKey string          `json:"idempotencyKey,omitempty"`
	Segments       []segmentValue  `json:"segments,omitempty"`

	Name           string             `json:"-"`
	ClearsMetadata bool               `json:"-"`
	Position       scorefile.Position `json:"-"`
	// IsListed is set if the row's id is in the [roster].
	IsListed bool `json:"-"`
}

type segmentValue struct {
	Name  string  `json:"name"`
	Value *string `json:"value"`
}

// checkedRows are spooled, so that what is sent is what was checked, even from a pipe or a file that changes.
type checkedRows struct {
	*spool[input]
	untimed int64
	// digest covers the scores rather than the bytes. So a file saved again is the same input, also with other names or segments.
	digest hash.Hash
	// timesVary leaves times out of the digest, for a source whose times depend on the clock.
	timesVary bool
}

func newCheckedRows() (*checkedRows, error) {
	inputs, err := newSpool[input]()
	return &checkedRows{spool: inputs, digest: sha256.New()}, err
}

func (r *checkedRows) addRow(row scorefile.Row, isListed bool) error {
	in := input{
		PlayerID: row.PlayerID, Score: row.Score.String(), Metadata: row.Metadata,
		Name: row.Name, ClearsMetadata: row.ClearsMetadata, Position: row.Position, IsListed: isListed,
	}
	for _, tiebreaker := range row.Tiebreakers {
		in.Tiebreakers = append(in.Tiebreakers, tiebreaker.String())
	}
	for _, value := range row.Segments {
		in.Segments = append(in.Segments, segmentValue(value))
	}
	if row.AchievedAt != nil {
		in.AchievedAt = row.AchievedAt.UTC().Format(time.RFC3339Nano)
	} else {
		r.untimed++
	}
	_, _ = fmt.Fprintf(r.digest, "\n%s\t%s\t%s\t%s\t", in.PlayerID, in.Score, in.Tiebreakers, in.Metadata)
	if !r.timesVary {
		_, _ = io.WriteString(r.digest, in.AchievedAt)
	}
	return r.add(in)
}
