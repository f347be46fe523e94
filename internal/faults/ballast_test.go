package faults

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
)

// churnBallast keeps filling a board with large metadata and deleting it. The journals then soon outgrow
// the snapshot, while the store stays small enough to open quickly.
func churnBallast(s *server) (stop func()) {
	var inputs string
	for i := range 100 {
		inputs += fmt.Sprintf(`{leaderboard: "ballast", playerId: %q, score: 1, metadata: $metadata} `, accountID(i))
	}
	query := `mutation($metadata: JSON) {
		createLeaderboard(input: {name: "ballast"}) { name }
		submitScores(inputs: [` + inputs + `]) { error { code } }
		deleteLeaderboard(name: "ballast") }`
	variables := vars{"metadata": vars{"padding": strings.Repeat("x", 4000)}}
	return keepDoing(s.t, 1, func(int, int) bool {
		code := s.try(query, variables, nil)
		assert.True(s.t, code == "" || worthRetrying(code), "the ballast failed with %s", code)
		return code == ""
	})
}
