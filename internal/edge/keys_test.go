package edge_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

var keysOfEveryKind = []string{
	fileKey("admin", "name: a, role: admin"), fileKey("eu-admin", "name: b, role: admin, prefix: eu"),
	fileKey("moderator", "name: c, role: moderator"), fileKey("eu-moderator", "name: d, role: moderator, prefix: eu"),
	fileKey("server", "name: e, role: server"), fileKey("eu-server", "name: f, role: server, prefix: eu"),
}

func TestMetricsAreNotForModeratorsOrKeysWithAPrefix(t *testing.T) {
	t.Parallel()
	s := startWithKeys(t, nil, keysOfEveryKind...)
	for word, want := range map[string]int{
		"admin": 200, "server": 200, "moderator": 403, "eu-admin": 403, "eu-moderator": 403, "eu-server": 403,
	} {
		assert.Equal(t, want, get(s.As(secretOf(word)), "/metrics").Status, word)
	}
}

func TestModeratorsAndKeysWithAPrefixHaveAKeysLimits(t *testing.T) {
	t.Parallel()
	s := startWithKeys(t, []string{"--rate-limit", "1", "--max-connections", "20"}, keysOfEveryKind...)
	for _, word := range []string{"moderator", "eu-server"} {
		for range 210 { // past a player's burst
			require.Equal(t, http.StatusOK, s.As(secretOf(word)).Post(typename, nil).Status, word)
		}
	}
	for range 20 { // past what one player, or all players, may hold
		s.As(secretOf("eu-moderator")).Connect(servertest.WS)
	}
}
