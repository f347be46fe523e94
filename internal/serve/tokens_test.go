package serve_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestTheClaimFlagsChooseThePlayerAndTheAudience(t *testing.T) {
	s := servertest.Start(t, servertest.Secured("--jwt-subject-claim", "uid", "--jwt-audience-claim", "azp", "--jwt-audience", "game")...)
	s.As(servertest.AdminKey).Must(`mutation { createLeaderboard(input: {name: "arcade", playersCanSubmit: true}) { name } }`, nil)
	claims := jwt.MapClaims{"uid": "kim", "sub": 7, "azp": "game", "exp": time.Now().Add(time.Hour).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(servertest.JWTSecret))
	require.NoError(t, err)
	const submit = `mutation { submitScore(input: {leaderboard: "arcade", playerId: "kim", score: 1}) { changed } }`
	assert.JSONEq(t, `{"submitScore": {"changed": true}}`, s.As(token).Must(submit, nil))

	refused := s.As(servertest.Token(t, "kim", time.Hour)).Post(submit, nil)
	require.Equal(t, http.StatusUnauthorized, refused.Status)
	assert.Equal(t, "the token lacks azp", refused.Errors[0].Message)
}
