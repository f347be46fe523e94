package transfer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAnImportCountsOnceOnEachFollower(t *testing.T) {
	r := start(t)
	// The follower's period began well after its source's, and neither ends during the test.
	anchored := func(ago time.Duration) string {
		return fmt.Sprintf(`schedule: {unit: WEEK, anchor: %q}`, time.Now().Add(-ago).UTC().Format(time.RFC3339))
	}
	r.create("best", anchored(72*time.Hour))
	r.create("sum", `source: "best", aggregation: SUM, `+anchored(time.Hour))
	rows := r.file("playerId,score\nant,5\nant,7")
	for range 2 {
		r.must("import", "best", rows)
		require.Equal(t, []string{"ant,12"}, r.standings("sum"))
	}
	r.api.Must(`mutation { resetLeaderboard(name: "best") { name } }`, nil)
	require.Contains(t, r.must("import", "best", rows), "remembers an import for a day, also through a reset")
	r.fails("sum is a follower: import into its source, best; nothing was written", "import", "sum", rows)
}
