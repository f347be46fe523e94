package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
)

const (
	jwksRefreshEvery = 5 * time.Minute
	// A token with an unknown key id fetches the set again, but no more often than this.
	jwksRetryEvery = 2 * time.Second
	jwksTimeout    = 3 * time.Second
)

// A JWKS is public, so HMAC is left out: anyone could sign with a key taken from it.
var publicKeyMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

// tokenVerifier checks players' JWTs against a shared secret, a JWKS, or both.
type tokenVerifier struct {
	parser  *jwt.Parser
	rules   claimRules
	secret  []byte
	jwks    keyfunc.Keyfunc
	lookups singleflight.Group
}

// newTokenVerifier returns nil if cfg has no token setting.
func newTokenVerifier(ctx context.Context, cfg Config, logger *slog.Logger) (*tokenVerifier, error) {
	if cfg.JWTSecret == "" && cfg.JWKSURL == "" {
		if cfg.JWTIssuer != "" || cfg.JWTAudience != "" {
			return nil, errors.New("--jwt-issuer and --jwt-audience cannot check a token alone: add --jwt-secret or --jwks-url")
		}
		if cfg.JWTSubjectClaim != "" || cfg.JWTAudienceClaim != "" {
			return nil, errors.New("--jwt-subject-claim and --jwt-audience-claim cannot check a token alone: add --jwt-secret or --jwks-url")
		}
		return nil, nil
	}
	rules, err := newClaimRules(cfg)
	if err != nil {
		return nil, err
	}
	v := &tokenVerifier{rules: rules}
	var methods []string
	if cfg.JWTSecret != "" {
		if err := checkLength("--jwt-secret", cfg.JWTSecret); err != nil {
			return nil, err
		}
		v.secret = []byte(cfg.JWTSecret)
		methods = append(methods, jwt.SigningMethodHS256.Alg())
	}
	if cfg.JWKSURL != "" {
		if v.jwks, err = watchJWKS(ctx, cfg, logger); err != nil {
			return nil, err
		}
		methods = append(methods, publicKeyMethods...)
	}
	v.parser = jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithJSONNumber(), jwt.WithoutClaimsValidation())
	return v, nil
}

func watchJWKS(ctx context.Context, cfg Config, logger *slog.Logger) (keyfunc.Keyfunc, error) {
	if cfg.JWTIssuer == "" || cfg.JWTAudience == "" {
		return nil, errors.New("--jwks-url alone would accept tokens made for other apps: add --jwt-issuer and --jwt-audience")
	}
	location, err := url.ParseRequestURI(cfg.JWKSURL)
	if err != nil || location.Host == "" || (location.Scheme != "https" && location.Scheme != "http") {
		return nil, errors.New("--jwks-url is not an http or https URL: use the jwks_uri of your identity provider")
	}
	warn := func(_ context.Context, err error) {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err // the URL's query may hold a secret
		}
		logger.Warn("cannot fetch the JWKS; tokens signed by keys not yet known are refused", "host", location.Host, "error", err)
	}
	return keyfunc.NewDefaultOverrideCtx(ctx, []string{cfg.JWKSURL}, keyfunc.Override{
		Client:                  cfg.JWKSClient,
		HTTPTimeout:             jwksTimeout,
		RateLimitWaitMax:        jwksTimeout,
		RefreshInterval:         jwksRefreshEvery,
		RefreshUnknownKID:       rate.NewLimiter(rate.Every(jwksRetryEvery), 1),
		RefreshErrorHandlerFunc: func(string) func(context.Context, error) { return warn },
		// One odd field, such as the hex thumbprint that Auth0 puts in x5t, would discard the whole set.
		// Only the keys are used, and each token's signature tests those.
		ValidationSkipAll: true,
	})
}

func (v *tokenVerifier) verify(token string) (Caller, error) {
	claims := jwt.MapClaims{}
	switch _, err := v.parser.ParseWithClaims(token, claims, v.keyFor); {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return Caller{}, errors.New("the token is malformed: it must be a JWT")
	case err != nil:
		return Caller{}, errors.New("the token is not signed with a key that this server knows")
	}
	return v.rules.playerOf(claims)
}

// keyFor is only reached with a method that the configuration has a key for.
func (v *tokenVerifier) keyFor(token *jwt.Token) (any, error) {
	if token.Method == jwt.SigningMethodHS256 {
		return v.secret, nil
	}
	// After a rotation many players bring the new key at once. Alone, all but the first would be
	// refused for want of a fetch of their own.
	key, err, _ := v.lookups.Do(fmt.Sprintf("%s %q", token.Method.Alg(), token.Header["kid"]), func() (any, error) {
		return v.jwks.Keyfunc(token)
	})
	return key, err
}
