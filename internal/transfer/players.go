package transfer

import (
	"context"

	"github.com/tiebreak/tiebreak/internal/apiclient"
)

const namesMutation = `mutation Names($inputs: [PlayerInput!]!) { updatePlayers(inputs: $inputs) { __typename } }`

// setNames leaves the profile of a row without a name as it is, since all boards share it.
func setNames(ctx context.Context, client *apiclient.Client, batch []input) error {
	type profile struct {
		PlayerID string `json:"playerId"`
		Name     string `json:"name"`
	}
	var profiles []profile
	for _, in := range batch {
		if in.Name != "" {
			profiles = append(profiles, profile{in.PlayerID, in.Name})
		}
	}
	if len(profiles) == 0 {
		return nil
	}
	return client.Retry(ctx, func() error { return client.Do(ctx, namesMutation, map[string]any{"inputs": profiles}, nil) })
}

var setSegmentsField = mutation{"Segments", "setSegments", []argument{
	{"leaderboard", "String!"}, {"playerId", "ID!"}, {"segments", "[SegmentValueInput!]!"},
}, "__typename"}

// setSegments is for rows whose values no submission carries.
func setSegments(ctx context.Context, client *apiclient.Client, board string, batch []input) error {
	var calls [][]any
	for _, in := range batch {
		if len(in.Segments) > 0 {
			calls = append(calls, []any{board, in.PlayerID, in.Segments})
		}
	}
	_, err := setSegmentsField.callEach(ctx, client, calls)
	return err
}
