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
	isFollowed bool
}

const describeQuery = `query Describe($name: String!, $at: Time) {
  leaderboard(name: $name, at: $at) {
    settings { order aggregation decimals tiebreakers { name order } encoding minScore maxScore opensAt closesAt }
    period { start end }
    totalCount
  }
}`

func describe(ctx context.Context, client *apiclient.Client, name string, at *time.Time) (*board, error) {
	var data struct{ Leaderboard *board }
	if err := client.Query(ctx, describeQuery, map[string]any{"name": name, "at": at}, &data); err != nil {
		return nil, err
	}
	if data.Leaderboard == nil {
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

const familyQuery = `query Family($name: String!) { leaderboard(name: $name) { settings { source keepRuns } followers { name } } }`

// checkFamily notes whether the board has followers or keeps runs, and refuses one that is a follower.
func (b *board) checkFamily(ctx context.Context, client *apiclient.Client) error {
	var data struct {
		Leaderboard struct {
			Settings struct {
				Source   *string
				KeepRuns bool
			}
			Followers []struct{}
		}
	}
	err := client.Query(ctx, familyQuery, map[string]any{"name": b.name}, &data)
	if ranking.CodeOf(err) == ranking.InvalidInput {
		return nil // the first release, which has no followers
	}
	if source := data.Leaderboard.Settings.Source; source != nil {
		return fmt.Errorf("%s is a follower: import into its source, %s", b.name, *source)
	}
	b.isFollowed, b.Settings.KeepRuns = len(data.Leaderboard.Followers) > 0, data.Leaderboard.Settings.KeepRuns
	return err
}

const bansQuery = `query Bans($name: String!, $first: Int, $after: ID) {
  leaderboard(name: $name) { bans(first: $first, after: $after) { player { playerId } } }
}`

// bannedPlayers finds none unless the caller is an admin.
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
		if ranking.CodeOf(err) == ranking.Forbidden {
			return banned, nil
		} else if ranking.CodeOf(err) == ranking.Unauthenticated {
			return nil, apiclient.Refusal(ranking.Unauthenticated, "the server takes no scores without a key")
		}
		for _, ban := range data.Leaderboard.Bans {
			banned[ban.Player.PlayerID], variables["after"] = true, ban.Player.PlayerID
		}
		if err != nil || len(data.Leaderboard.Bans) < pageSize {
			return banned, err
		}
	}
}

func timeText(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func rowCount(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
