package demo

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func requireCountriesAndClans(t *testing.T, board *store.Table) {
	t.Helper()
	counts, err := board.SegmentValues(t.Context(), "country", 100, "")
	require.NoError(t, err)
	require.Len(t, counts, len(countries))
	listed := 0
	for _, count := range counts {
		listed += count.Total
	}
	require.Equal(t, board.Total, listed)

	teams, err := board.In(t.Context(), ranking.Scope{Segment: "clan"})
	require.NoError(t, err)
	require.Equal(t, len(clans), teams.Total)
	owls, err := teams.Entry(t.Context(), "owls")
	require.NoError(t, err)
	profile, err := owls.Player(t.Context())
	require.NoError(t, err)
	require.Equal(t, new("Night Owls"), profile.Name)
}

func TestSeedingFillsCountriesClansAndLeagues(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		require.NoError(t, Seed(t.Context(), s))
		requireCountriesAndClans(t, table(t, s, "arcade"))

		kim, err := table(t, s, "arcade").Entry(t.Context(), "kim")
		require.NoError(t, err)
		period, err := table(t, s, "arcade-league").At(t.Context(), kim.AchievedAt) // it may have ended since
		require.NoError(t, err)
		league, err := period.League(t.Context(), "kim")
		require.NoError(t, err)
		require.Equal(t, ranking.Scope{Division: "Bronze", Number: 1}, league.Table.Scope())
	})
}

func TestAnEarlierDemosArcadeGainsSegmentsAndKeepsItsScores(t *testing.T) {
	eachStore(t, func(t *testing.T, s *store.Store) {
		ctx, earlier := t.Context(), *arcade
		earlier.settings.Segments = nil
		require.NoError(t, earlier.create(ctx, s))
		require.NoError(t, earlier.fill(ctx, s))
		_, err := s.Ban(ctx, "arcade", "neon-otter", nil)
		require.NoError(t, err)
		before, err := entryAt(ctx, s, "arcade", 0)
		require.NoError(t, err)

		require.NoError(t, Seed(ctx, s))

		requireCountriesAndClans(t, table(t, s, "arcade"))
		require.Equal(t, new("arcade"), table(t, s, "arcade-league").Settings.Source)
		after, err := entryAt(ctx, s, "arcade", 0)
		require.NoError(t, err)
		require.Equal(t, before.AchievedAt, after.AchievedAt)
	})
}
