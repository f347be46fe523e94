package main

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	issuer       = "https://issuer.example"
	signingKeyID = "bench"
)

// provider is an identity provider on loopback, and the tokens that it gave the first players. They all have one length.
type provider struct {
	*httptest.Server
	tokens []string
}

func startProvider(players int) (*provider, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	tokens, now := make([]string, players), time.Now()
	for player := range tokens {
		token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
			"iss": issuer, "aud": board, "sub": playerID(player), "iat": now.Unix(), "exp": now.Add(24 * time.Hour).Unix(),
		})
		token.Header["kid"] = signingKeyID
		if tokens[player], err = token.SignedString(key); err != nil {
			return nil, err
		}
	}
	return &provider{tokens: tokens, Server: httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"RSA","alg":"RS256","use":"sig","kid":%q,"e":"AQAB","n":%q}]}`,
			signingKeyID, base64.RawURLEncoding.EncodeToString(key.N.Bytes()))
	}))}, nil
}

func (p *provider) flags() []string {
	return []string{"--jwks-url", p.URL, "--jwt-issuer", issuer, "--jwt-audience", board}
}
