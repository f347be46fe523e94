package transfer_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheOrderOfTimedRowsDoesNotMatterUnderBest(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		rows := r.file("playerId,score,achievedAt\nant,100,2024-03-03T00:00:00Z\nbee,100,2024-03-02T00:00:00Z\nant,100,2024-03-01T00:00:00Z")
		for _, encoding := range []string{"EXACT", "COMPOSITE"} {
			r.create(encoding, "encoding: "+encoding)
			r.must("import", encoding, rows)
			require.Equal(t, []string{"ant,100", "bee,100"}, r.standings(encoding))
			require.Contains(t, r.must("import", encoding, rows), "3 rows left the player's entry as it was")
		}
	})
}
