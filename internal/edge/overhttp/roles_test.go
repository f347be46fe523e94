package overhttp_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// Of a family, even two players get different answers to one query.
func TestACrowdWithOneQueryGetsEachCallersOwnViewOfAFamily(t *testing.T) {
	s := servertest.Start(t, servertest.Secured("--rate-limit", "0")...)
	s.As(servertest.AdminKey).Must(`mutation {
		a: createLeaderboard(input: {name: "hidden", visibility: PRIVATE, segments: [{name: "clan", teams: {}}]}) { name }
		b: createLeaderboard(input: {name: "open", source: "hidden"}) { name }
		c: createLeaderboard(input: {name: "all"}) { name }
		d: createLeaderboard(input: {name: "members", source: "all", visibility: PLAYERS,
			schedule: {unit: MONTH, length: 1200}, league: {size: 2, divisions: [{name: "gold"}]}}) { name }
		e: setSegments(leaderboard: "hidden", playerId: "kim", segments: [{name: "clan", value: "owls"}]) { name }
		f: submitScore(input: {leaderboard: "hidden", playerId: "ant", score: 1, segments: [{name: "clan", value: "owls"}]}) { changed }
	}`, nil)
	const query = `{
		all: leaderboard(name: "all") { followers { name league(playerId: "kim") { next { name } } } }
		open: leaderboard(name: "open") {
			settings { source } segmentValues(name: "clan") { value } teams(segment: "clan") { totalCount }
			segment(name: "clan", of: "kim") { table { value } entries { nodes { segment(name: "clan") } } }
		}
	}`
	alone, distinct := map[string]string{}, map[string]bool{}
	for _, credential := range []string{
		"", servertest.Token(t, "kim", time.Hour), servertest.Token(t, "zoe", time.Hour), servertest.ServerKey, servertest.AdminKey,
	} {
		alone[credential] = s.As(credential).Must(query, nil)
		distinct[alone[credential]] = true
	}
	require.Len(t, distinct, 4, "only the two keys see the same")

	var crowd sync.WaitGroup
	for credential, want := range alone {
		for range 4 {
			crowd.Go(func() {
				for range 10 {
					assert.Equal(t, want, string(s.As(credential).Post(query, nil).Data))
				}
			})
		}
	}
	crowd.Wait()
}
