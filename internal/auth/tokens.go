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

	"github.com/tiebreak/tiebreak/ranking"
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
		return nil, nil
	}
	v := &tokenVerifier{}
	var methods []string
	if cfg.JWTSecret != "" {
		if err := checkLength("--jwt-secret", cfg.JWTSecret); err != nil {
			return nil, err
		}
		v.secret = []byte(cfg.JWTSecret)
		methods = append(methods, jwt.SigningMethodHS256.Alg())
	}
	if cfg.JWKSURL != "" {
		var err error
		if v.jwks, err = watchJWKS(ctx, cfg, logger); err != nil {
			return nil, err
		}
		methods = append(methods, publicKeyMethods...)
	}
	options := []jwt.ParserOption{jwt.WithValidMethods(methods), jwt.WithExpirationRequired(), jwt.WithIssuer(cfg.JWTIssuer)}
	if cfg.JWTAudience != "" {
		options = append(options, jwt.WithAudience(cfg.JWTAudience))
	}
	v.parser = jwt.NewParser(options...)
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
	var claims jwt.RegisteredClaims
	if _, err := v.parser.ParseWithClaims(token, &claims, v.keyFor); err != nil {
		return Caller{}, fmt.Errorf("the token %s", faultOf(err))
	}
	if err := ranking.ValidatePlayerID("sub", claims.Subject); err != nil {
		return Caller{}, fmt.Errorf("the token names no valid player: %w", err)
	}
	return Caller{Role: Player, PlayerID: claims.Subject, Expires: claims.ExpiresAt.Time}, nil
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

// faultOf says what is wrong with a token without showing the library's internals.
func faultOf(err error) string {
	switch {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return "is malformed: it must be a JWT, and its sub must be a string"
	case errors.Is(err, jwt.ErrTokenExpired):
		return "has expired"
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return "is not valid yet"
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing):
		return "lacks exp, or the iss or aud that this server requires"
	case errors.Is(err, jwt.ErrTokenInvalidIssuer):
		return "is from another issuer"
	case errors.Is(err, jwt.ErrTokenInvalidAudience):
		return "is for another audience"
	default:
		return "is not signed with a key that this server knows"
	}
}
