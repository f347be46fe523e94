package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// createLadder makes a daily board whose day ends in 12 hours. In each league of two, the first goes up to gold.
func (s *server) createLadder(board string, keep int) {
	s.t.Helper()
	s.create(board, fmt.Sprintf(`schedule: {unit: DAY, anchor: %q, keep: %d}, %s,
		league: {size: 2, divisions: [{name: "gold", demote: 1}, {name: "silver", promote: 1}]}`,
		time.Now().Add(-12*time.Hour).UTC().Format(time.RFC3339), keep, segments))
}

// fillLadder gives each of the players p0, p1… a country of their own. The odd ones lead their leagues.
func (s *server) fillLadder(board string, players int) {
	s.t.Helper()
	var inputs []score
	for i := range players {
		inputs = append(inputs, score{Board: board, Player: fmt.Sprint("p", i), Value: int64(1 + i%2), Segments: belonging(fmt.Sprint("c", i), "owls")})
	}
	require.NotContains(s.t, s.Must(`mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { code } } }`,
		vars{"inputs": inputs}), "code")
}

// skipDays ends a board's periods without a wait: its clock is the later of Redis's and its own version.
func skipDays(redis *redistest.Server, board string, days int) {
	redis.Do("HSET", stateOf(redis, board), "version", time.Now().Add(time.Duration(days)*24*time.Hour).UnixMicro())
}

// stateOf finds a board's own among its family's.
func stateOf(redis *redistest.Server, board string) string {
	tag, incarnation, _ := strings.Cut(redis.Do("HGET", "tiebreak:{#boards}:registry", board).(string), " ")
	return "tiebreak:{" + tag + "}:" + incarnation + ":marked"
}

// divisionsOf returns where the players are seated in the current period, or will be.
func (s *server) divisionsOf(board string, players ...string) (divisions []string) {
	s.t.Helper()
	for _, player := range players {
		var data struct {
			Leaderboard struct {
				League struct{ Division struct{ Name string } }
			}
		}
		s.ask(fmt.Sprintf(`{ leaderboard(name: %q) { league(playerId: %q) { division { name } } } }`, board, player), &data)
		divisions = append(divisions, data.Leaderboard.League.Division.Name)
	}
	return divisions
}

func TestPromotionNeedsNoServerAtThePeriodsEnd(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t, durable...)
	s := startServer(t, "--redis-url", redis.URL())
	s.createLadder("ladder", 1)
	requireAfterOutage := func(days int, want ...string) {
		t.Helper()
		s.process.Kill()
		skipDays(redis, "ladder", days)
		redis.Restart()
		s.restart()
		require.Equal(t, want, s.divisionsOf("ladder", "p0", "p1", "p2", "p3"))
		s.fillLadder("ladder", 4)
		require.Equal(t, want, s.divisionsOf("ladder", "p0", "p1", "p2", "p3"), "once seated")
	}
	s.fillLadder("ladder", 4)
	requireAfterOutage(1, "silver", "gold", "silver", "gold")
	// Now p0 and p2 tie in silver, and p1 and p3 in gold. This time their period expires unseen too.
	requireAfterOutage(5, "gold", "gold", "silver", "silver")
}
