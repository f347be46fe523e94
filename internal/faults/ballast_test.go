package faults

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
)

const (
	ballastWriters = 12
	// Each writer has this many profiles of 4 KB, so that a snapshot takes long enough to be interrupted.
	ballastProfiles = 50
	ballastAtOnce   = 10
)

// churnBallast keeps rewriting large profiles. The journals then outgrow the snapshot in seconds, and the store stays small.
func churnBallast(s *server) (stop func()) {
	padding := strings.Repeat("x", 4000)
	return keepDoing(s.t, ballastWriters, func(writer, turn int) bool {
		var fields string
		for i := range ballastAtOnce {
			fields += fmt.Sprintf(`p%d: updatePlayer(playerId: "ballast-%d-%d", metadata: $metadata) { __typename } `,
				i, writer, (turn*ballastAtOnce+i)%ballastProfiles)
		}
		metadata := vars{"process": s.process.Pid(), "turn": turn, "padding": padding}
		code := s.try(`mutation($metadata: JSON) { `+fields+` }`, vars{"metadata": metadata}, nil)
		assert.True(s.t, code == "" || worthRetrying(code), "a profile failed with %s", code)
		return code == ""
	})
}
