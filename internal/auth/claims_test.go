package auth_test

import (
	"log/slog"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

func signedWith(t *testing.T, secret string, claims jwt.MapClaims) string {
	return bearer(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claims), []byte(secret))
}

// outcome is the player that a token stands for, or why it is refused.
func outcome(a *auth.Authenticator, authorization string) string {
	grant, err := a.Authenticate(authorization)
	if err != nil {
		return err.Error()
	}
	return grant.PlayerID
}

func TestNotBeforeHasAMinuteOfLeewayAndExpiryNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, now := newAuthenticator(t, auth.Config{JWTSecret: secret}), time.Now().Unix()
		assert.Equal(t, "kim", outcome(a, signedWith(t, secret, claims(jwt.MapClaims{"nbf": now + 60, "exp": now + 1}))))
		assert.Contains(t, outcome(a, signedWith(t, secret, claims(jwt.MapClaims{"nbf": now + 61}))), "its nbf is more than 60 s ahead")
		assert.Contains(t, outcome(a, signedWith(t, secret, claims(jwt.MapClaims{"exp": now}))), "has expired")
	})
}

func TestLooselyWrittenTokensAreAccepted(t *testing.T) {
	a, expires := newAuthenticator(t, auth.Config{JWTSecret: secret}), time.Now().Add(time.Hour).Unix()
	for _, loose := range []jwt.MapClaims{
		{"Sub": "kim", "EXP": expires},
		{"sub": "kim", "exp": strconv.FormatInt(expires, 10), "nbf": "0"},
		{"sub": "kim", "exp": float64(expires) + 0.5, "iat": expires},
		{"sub": "kim", "exp": expires, "nbf": nil, "iss": nil, "aud": nil},
		{"sub": "kim", "exp": expires, "iss": "anyone", "aud": []string{}},
	} {
		grant, err := a.Authenticate(signedWith(t, secret, loose))
		require.NoError(t, err, loose)
		assert.Equal(t, auth.Caller{Role: auth.Player, PlayerID: "kim", Expires: time.Unix(expires, 0)}, grant.Caller)
	}
}

func TestTheTokensOfCognitoAndClerk(t *testing.T) {
	t.Parallel()
	key, now := newSigningKey(t, "first"), time.Now().Unix()
	for audienceClaim, shape := range map[string]jwt.MapClaims{
		"client_id": {
			"sub": "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee", "iss": "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_example",
			"client_id": "1example23456789", "token_use": "access", "scope": "aws.cognito.signin.user.admin", "username": "kim",
			"cognito:groups": []string{"admin"}, "version": 2, "auth_time": now, "iat": now, "exp": now + 3600, "jti": "1", "aud": nil,
		},
		"azp": {
			"sub": "user_2example", "iss": "https://clerk.game.example", "azp": "https://game.example", "sid": "sess_2example",
			"fva": []int{7, -1}, "v": 2, "iat": now, "nbf": now - 10, "exp": now + 60, "aud": nil,
		},
	} {
		cfg := newProvider(t, key).config
		cfg.JWTIssuer, cfg.JWTAudience = shape["iss"].(string), shape[audienceClaim].(string)
		assert.Equal(t, "the token lacks aud", outcome(newAuthenticator(t, cfg), key.sign(t, shape)))

		cfg.JWTAudienceClaim = audienceClaim
		a := newAuthenticator(t, cfg)
		assert.Equal(t, shape["sub"], outcome(a, key.sign(t, shape)))

		shape["aud"], shape[audienceClaim] = cfg.JWTAudience, "another app"
		assert.Contains(t, outcome(a, key.sign(t, shape)), "its "+audienceClaim+" does not match", "aud does not stand in")
		shape[audienceClaim] = nil
		assert.Equal(t, "the token lacks "+audienceClaim, outcome(a, key.sign(t, shape)))
	}
}

func TestTheTokensOfNakama(t *testing.T) {
	const playerID, refreshKey = "4ec4f126-3f9d-11e7-84ef-b7c182b36521", "the-refresh-key-of-32-characters"
	now := time.Now().Unix()
	shape := jwt.MapClaims{"tid": "1", "uid": playerID, "usn": "kim", "vrs": map[string]string{"uid": "zoe"}, "iat": now, "exp": now + 60}
	assert.Equal(t, "the token lacks sub", outcome(newAuthenticator(t, auth.Config{JWTSecret: secret}), signedWith(t, secret, shape)))

	a := newAuthenticator(t, auth.Config{JWTSecret: secret, JWTSubjectClaim: "uid"})
	assert.Equal(t, playerID, outcome(a, signedWith(t, secret, shape)))
	assert.Contains(t, outcome(a, signedWith(t, refreshKey, shape)), "not signed")
	assert.Equal(t, "the token lacks uid", outcome(a, signedWith(t, secret, claims(nil))), "sub does not stand in")

	_, err := auth.New(t.Context(), auth.Config{JWTSecret: "defaultencryptionkey", JWTSubjectClaim: "uid"}, slog.New(slog.DiscardHandler))
	assert.ErrorContains(t, err, "--jwt-secret has 20 characters")
}
