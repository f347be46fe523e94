package auth_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

type signingKey struct {
	id      string
	private *rsa.PrivateKey
}

func newSigningKey(t *testing.T, id string) *signingKey {
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	return &signingKey{id, private}
}

func (k *signingKey) sign(t *testing.T, changes jwt.MapClaims) string {
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, claims(changes))
	token.Header["kid"] = k.id
	return bearer(t, token, k.private)
}

// provider is an identity provider that publishes one key, and fails while it has none.
// It is reached without a socket, so that tests can run on synctest's clock.
type provider struct {
	t       *testing.T
	config  auth.Config
	key     atomic.Pointer[signingKey]
	fetches atomic.Int64
	// stall, if set, holds each fetch until it is closed.
	stall chan struct{}
}

func newProvider(t *testing.T, key *signingKey) *provider {
	p := &provider{t: t}
	p.key.Store(key)
	p.config = auth.Config{
		JWKSURL: "https://provider.invalid/keys?apikey=hidden", JWKSClient: &http.Client{Transport: p}, JWTIssuer: "studio", JWTAudience: "game",
	}
	return p
}

func (p *provider) RoundTrip(*http.Request) (*http.Response, error) {
	p.fetches.Add(1)
	if p.stall != nil {
		<-p.stall
	}
	key := p.key.Load()
	if key == nil {
		return nil, errors.New("the provider is down")
	}
	modulus := base64.RawURLEncoding.EncodeToString(key.private.N.Bytes())
	template := &x509.Certificate{}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.private.Public(), key.private)
	assert.NoError(p.t, err)
	hexAsFromAuth0 := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%X", sha1.Sum(certificate)))
	w := httptest.NewRecorder()
	err = json.NewEncoder(w).Encode(map[string]any{"keys": []map[string]any{{
		"kty": "RSA", "use": "sig", "alg": "RS256", "kid": key.id, "n": modulus, "e": "AQAB",
		"x5c": [][]byte{certificate}, "x5t": hexAsFromAuth0,
	}}})
	return w.Result(), err
}

func TestTokensSignedByAProvider(t *testing.T) {
	t.Parallel()
	key := newSigningKey(t, "first")
	a := newAuthenticator(t, newProvider(t, key).config)

	caller, err := a.Authenticate(key.sign(t, nil))
	require.NoError(t, err)
	assert.Equal(t, "kim", caller.PlayerID)

	_, err = a.Authenticate(key.sign(t, jwt.MapClaims{"aud": "another app of this provider"}))
	assert.ErrorContains(t, err, "another audience")
	_, err = a.Authenticate(newSigningKey(t, key.id).sign(t, nil))
	assert.ErrorContains(t, err, "not signed")
	for _, guess := range [][]byte{{}, key.private.N.Bytes()} {
		token := jwt.NewWithClaims(jwt.SigningMethodHS256, claims(nil))
		token.Header["kid"] = key.id
		_, err = a.Authenticate(bearer(t, token, guess))
		assert.ErrorContains(t, err, "not signed", "HS256 without --jwt-secret")
	}
}

func TestARotatedKeyWorksAtOnceForEveryone(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		first, second := newSigningKey(t, "first"), newSigningKey(t, "second")
		p := newProvider(t, first)
		a := newAuthenticator(t, p.config)

		p.key.Store(second)
		p.stall = make(chan struct{})
		authorization := second.sign(t, nil)
		var players sync.WaitGroup
		for range 20 {
			players.Go(func() {
				_, err := a.Authenticate(authorization)
				assert.NoError(t, err)
			})
		}
		synctest.Wait() // all have come while the first one's fetch is under way
		close(p.stall)
		players.Wait()

		_, err := a.Authenticate(first.sign(t, nil))
		assert.ErrorContains(t, err, "not signed", "the withdrawn key")
	})
}

func TestATokenThatWorkedStopsWithItsKeyOrItsTime(t *testing.T) {
	t.Parallel()
	first, second, sameID := newSigningKey(t, "first"), newSigningKey(t, "second"), newSigningKey(t, "first")
	for name, c := range map[string]struct {
		published *signingKey
		wait      time.Duration
		fault     string
	}{
		"its key stays":              {first, time.Hour - time.Second, ""},
		"the provider is down":       {nil, time.Hour - time.Second, ""},
		"it expires":                 {first, time.Hour, "has expired"},
		"it expires between fetches": {nil, time.Hour, "has expired"},
		"its key is withdrawn":       {second, 5*time.Minute + time.Second, "not signed"},
		"a new key takes the id":     {sameID, 5*time.Minute + time.Second, "not signed"},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := newProvider(t, first)
			a := newAuthenticator(t, p.config)
			kim, zoe := first.sign(t, nil), first.sign(t, jwt.MapClaims{"sub": "zoe"})
			checked := map[string]auth.Grant{}
			for _, token := range []string{kim, zoe} {
				checked[token], _ = a.Authenticate(token)
			}
			require.Equal(t, []string{"kim", "zoe"}, []string{checked[kim].PlayerID, checked[zoe].PlayerID})

			p.key.Store(c.published)
			time.Sleep(c.wait)
			for _, token := range []string{kim, zoe, kim} {
				if grant, err := a.Authenticate(token); c.fault == "" {
					assert.Equal(t, checked[token], grant, name)
				} else {
					assert.ErrorContains(t, err, c.fault, name)
					assert.Zero(t, grant, name)
				}
			}
		})
	}
}

func TestASignatureIsCheckedOnce(t *testing.T) {
	key := newSigningKey(t, "first")
	a, token := newAuthenticator(t, newProvider(t, key).config), key.sign(t, nil)
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() {
		_, err := a.Authenticate(token)
		require.NoError(t, err)
	}), 3.0, "parsing a token takes dozens")
}

func TestUnknownKeysDoNotFloodTheProvider(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		key := newSigningKey(t, "first")
		p := newProvider(t, key)
		a := newAuthenticator(t, p.config)

		var callers sync.WaitGroup
		for i := range 50 {
			authorization := (&signingKey{fmt.Sprint("unknown", i), key.private}).sign(t, nil)
			callers.Go(func() {
				_, err := a.Authenticate(authorization)
				assert.Error(t, err)
			})
		}
		callers.Wait()
		assert.EqualValues(t, 3, p.fetches.Load(), "one at the start, one at once, and one that was worth the wait")
	})
}

func TestAProviderThatIsDownAtStart(t *testing.T) {
	t.Parallel()
	p := newProvider(t, nil)
	var log strings.Builder
	a, err := auth.New(t.Context(), p.config, slog.New(slog.NewTextHandler(&log, nil)))
	require.NoError(t, err)
	assert.Contains(t, log.String(), "cannot fetch the JWKS")
	assert.NotContains(t, log.String(), "hidden")

	key := newSigningKey(t, "first")
	p.key.Store(key)
	_, err = a.Authenticate(key.sign(t, nil))
	assert.NoError(t, err)
}
