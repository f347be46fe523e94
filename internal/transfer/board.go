// Package transfer holds the import and export commands, which are ordinary clients of the API.
package transfer

import (
	"context"
	"fmt"
	"time"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/ranking"
)

// The most that one field of the API takes or gives.
const pageSize = 1000

// board is one period of a leaderboard, as the commands need to know it.
type board struct {
	name       string
	Settings   ranking.Settings
	Period     *ranking.Period
	TotalCount int64
	FinalAt    *time.Time
	Followers  []struct{}
	// mayHideFollowers is set for a key with a prefix, to which private followers outside it look absent.
	mayHideFollowers bool
}

const (
	describeQuery = `query Describe($name: String!, $at: Time) {
  leaderboard(name: $name, at: $at) {
    settings { order aggregation decimals tiebreakers { name order } encoding minScore maxScore opensAt closesAt }
    period { start end }
    totalCount
    %s
  }
}`
	// laterFields are those that the first release lacks.
	laterFields = `settings { format rounding tiebreakers { decimals } source keepRuns segments { name values teams { least } } } finalAt followers { name }`
)

func describe(ctx context.Context, client *apiclient.Client, name string, at *time.Time) (*board, error) {
	var data struct{ Leaderboard *board }
	variables := map[string]any{"name": name, "at": at}
	err := client.Query(ctx, fmt.Sprintf(describeQuery, laterFields), variables, &data)
	if ranking.CodeOf(err) == ranking.InvalidInput {
		err = client.Query(ctx, fmt.Sprintf(describeQuery, ""), variables, &data)
	}
	switch {
	case err != nil:
		return nil, err
	case data.Leaderboard == nil:
		return nil, fmt.Errorf("there is no board %q: create it first, or pass an --api-key that may read it", name)
	}
	data.Leaderboard.name = name
	return data.Leaderboard, nil
}

// periodStart keeps a command in one period, even if it runs across a reset. It is nil without a schedule.
func (b *board) periodStart() *time.Time {
	if b.Period == nil {
		return nil
	}
	return &b.Period.Start
}

func (b *board) isFollowed() bool { return len(b.Followers) > 0 }

const bansQuery = `query Bans($name: String!, $first: Int, $after: ID) {
  leaderboard(name: $name) { bans(first: $first, after: $after) { player { playerId } } }
}`

// bannedPlayers is refused unless the caller is an admin or a moderator.
func bannedPlayers(ctx context.Context, client *apiclient.Client, name string) (map[string]bool, error) {
	banned := map[string]bool{}
	variables := map[string]any{"name": name, "first": pageSize}
	for {
		var data struct {
			Leaderboard struct {
				Bans []struct{ Player struct{ PlayerID string } }
			}
		}
		err := client.Query(ctx, bansQuery, variables, &data)
		for _, ban := range data.Leaderboard.Bans {
			banned[ban.Player.PlayerID], variables["after"] = true, ban.Player.PlayerID
		}
		if err != nil || len(data.Leaderboard.Bans) < pageSize {
			return banned, err
		}
	}
}

func timeText(at time.Time) string { return at.UTC().Format(time.RFC3339) }
