package auth_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

var (
	oldAdminKey = strings.Repeat("a", 32)
	newAdminKey = strings.Repeat("b", 64)
	serverKey   = strings.Repeat("s", 32)
	secret      = strings.Repeat("j", 32)
)

func newAuthenticator(t *testing.T, cfg auth.Config) *auth.Authenticator {
	t.Helper()
	a, err := auth.New(t.Context(), cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	return a
}

// claims are valid ones for kim, with some changed or, by nil, removed.
func claims(changes jwt.MapClaims) jwt.MapClaims {
	all := jwt.MapClaims{"sub": "kim", "exp": time.Now().Add(time.Hour).Unix(), "iss": "studio", "aud": "game"}
	for name, value := range changes {
		all[name] = value
		if value == nil {
			delete(all, name)
		}
	}
	return all
}

func bearer(t *testing.T, token *jwt.Token, key any) string {
	t.Helper()
	signed, err := token.SignedString(key)
	require.NoError(t, err)
	return "Bearer " + signed
}

func TestKeys(t *testing.T) {
	a := newAuthenticator(t, auth.Config{AdminKeys: []string{oldAdminKey, newAdminKey, oldAdminKey}, ServerKeys: []string{serverKey}})
	assert.False(t, a.Open())
	for authorization, want := range map[string]auth.Caller{
		"":                      {},
		"Bearer " + oldAdminKey: {Role: auth.Admin, KeyName: "admin-1"},
		"Bearer " + newAdminKey: {Role: auth.Admin, KeyName: "admin-2"},
		"bearer  " + serverKey:  {Role: auth.Server, KeyName: "server-1"},
	} {
		caller, err := a.Authenticate(authorization)
		require.NoError(t, err)
		assert.Equal(t, want, caller.Caller)
	}
	for _, authorization := range []string{
		"Bearer", "Bearer ", "Bearer undefined", serverKey, "Basic " + serverKey, "Bearer " + serverKey[1:], "Bearer " + serverKey + "s",
		bearer(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claims(nil)), []byte(serverKey)),
	} {
		_, err := a.Authenticate(authorization)
		require.Error(t, err, authorization)
		assert.NotContains(t, err.Error(), serverKey[1:])
	}
}

func TestEveryCallerOfAnOpenServerIsAnAdmin(t *testing.T) {
	a := newAuthenticator(t, auth.Config{})
	assert.True(t, a.Open())
	for _, authorization := range []string{"", "Bearer anything"} {
		caller, err := a.Authenticate(authorization)
		require.NoError(t, err)
		assert.Equal(t, auth.Caller{Role: auth.Admin}, caller.Caller)
	}
	assert.False(t, newAuthenticator(t, auth.Config{JWTSecret: secret}).Open())
}

func TestTokensSignedWithTheSecret(t *testing.T) {
	a := newAuthenticator(t, auth.Config{JWTSecret: secret, JWTIssuer: "studio", JWTAudience: "game"})
	signed := func(changes jwt.MapClaims) string {
		return bearer(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claims(changes)), []byte(secret))
	}

	expires := time.Now().Add(time.Minute).Unix()
	caller, err := a.Authenticate(signed(jwt.MapClaims{"exp": expires, "aud": []string{"shop", "game"}, "role": "admin"}))
	require.NoError(t, err)
	assert.Equal(t, auth.Caller{Role: auth.Player, PlayerID: "kim", Expires: time.Unix(expires, 0)}, caller.Caller)

	for _, refused := range []struct{ authorization, cause string }{
		{signed(jwt.MapClaims{"exp": time.Now().Unix() - 1}), "has expired: its exp"},
		{signed(jwt.MapClaims{"exp": nil}), "lacks exp"},
		{signed(jwt.MapClaims{"exp": "tomorrow"}), "exp must be a number"},
		{signed(jwt.MapClaims{"nbf": expires + 60}), "not valid yet: its nbf"},
		{signed(jwt.MapClaims{"nbf": true}), "nbf must be a number"},
		{signed(jwt.MapClaims{"iss": "other"}), "another issuer: its iss"},
		{signed(jwt.MapClaims{"iss": nil}), "lacks iss"},
		{signed(jwt.MapClaims{"aud": "other"}), "another audience: its aud"},
		{signed(jwt.MapClaims{"aud": []any{"other", []string{"game"}}}), "another audience: its aud"},
		{signed(jwt.MapClaims{"aud": map[string]string{"game": "game"}}), "another audience: its aud"},
		{signed(jwt.MapClaims{"aud": nil}), "lacks aud"},
		{signed(jwt.MapClaims{"sub": nil}), "lacks sub"},
		{signed(jwt.MapClaims{"sub": "kim\n"}), "no valid player: sub"},
		{signed(jwt.MapClaims{"sub": 7}), "sub must be a string"},
		{"Bearer a.b.c", "malformed"},
		{bearer(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claims(nil)), []byte(serverKey)), "not signed"},
		{bearer(t, jwt.NewWithClaims(jwt.SigningMethodHS512, claims(nil)), []byte(secret)), "not signed"},
		{bearer(t, jwt.NewWithClaims(jwt.SigningMethodNone, claims(nil)), jwt.UnsafeAllowNoneSignatureType), "not signed"},
	} {
		_, err := a.Authenticate(refused.authorization)
		assert.ErrorContains(t, err, refused.cause)
	}
}

func TestUnsafeSettingsAreRefused(t *testing.T) {
	for cause, cfg := range map[string]auth.Config{
		"--admin-key has 31 characters": {AdminKeys: []string{oldAdminKey[1:]}},
		"--server-key has 0 characters": {ServerKeys: []string{""}},
		"--server-key has a space":      {ServerKeys: []string{serverKey + " x"}},
		"give each role its own":        {AdminKeys: []string{serverKey}, ServerKeys: []string{serverKey}},
		"--jwt-secret has 31":           {JWTSecret: secret[1:]},
		"add --jwt-secret":              {JWTIssuer: "studio"},
		"-claim cannot check a token":   {JWTSubjectClaim: "uid"},
		"alone: add --jwt-secret":       {JWTAudienceClaim: "azp"},
		"add --jwt-audience, the value": {JWTSecret: secret, JWTAudienceClaim: "azp"},
		"add --jwt-issuer":              {JWKSURL: "https://provider.invalid/keys", JWTAudience: "game"},
		"not an http or https URL":      {JWKSURL: "keys.json", JWTIssuer: "studio", JWTAudience: "game"},
	} {
		_, err := auth.New(t.Context(), cfg, slog.New(slog.DiscardHandler))
		assert.ErrorContains(t, err, cause)
	}
}
