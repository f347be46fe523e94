package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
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

// jwks is the keys that an identity provider publishes.
type jwks struct {
	keys    keyfunc.Keyfunc
	lookups singleflight.Group
	// edition rises each time the keys have been fetched anew.
	edition atomic.Int64
}

// countedStorage raises edition when the library replaces its keys.
type countedStorage struct {
	jwkset.Storage
	edition *atomic.Int64
}

func (s countedStorage) KeyReplaceAll(ctx context.Context, keys []jwkset.JWK) error {
	defer s.edition.Add(1)
	return s.Storage.KeyReplaceAll(ctx, keys)
}

// watch fetches the keys, and keeps them fresh until ctx ends.
func (j *jwks) watch(ctx context.Context, cfg Config, logger *slog.Logger) error {
	if cfg.JWTIssuer == "" || cfg.JWTAudience == "" {
		return errors.New("--jwks-url alone would accept tokens made for other apps: add --jwt-issuer and --jwt-audience")
	}
	location, err := url.ParseRequestURI(cfg.JWKSURL)
	if err != nil || location.Host == "" || (location.Scheme != "https" && location.Scheme != "http") {
		return errors.New("--jwks-url is not an http or https URL: use the jwks_uri of your identity provider")
	}
	fetched, err := jwkset.NewStorageFromHTTP(cfg.JWKSURL, jwkset.HTTPClientStorageOptions{
		Ctx:                       ctx,
		Client:                    cfg.JWKSClient,
		Storage:                   countedStorage{jwkset.NewMemoryStorage(), &j.edition},
		HTTPTimeout:               jwksTimeout,
		RefreshInterval:           jwksRefreshEvery,
		NoErrorReturnFirstHTTPReq: true,
		RefreshErrorHandler: func(_ context.Context, err error) {
			if withURL, ok := errors.AsType[*url.Error](err); ok {
				err = withURL.Err // the URL's query may hold a secret
			}
			logger.Warn("cannot fetch the JWKS; tokens signed by keys not yet known are refused", "host", location.Host, "error", err)
		},
		// One odd field, such as the hex thumbprint that Auth0 puts in x5t, would discard the whole set.
		// Only the keys are used, and each token's signature tests those.
		ValidateOptions: jwkset.JWKValidateOptions{SkipAll: true},
	})
	if err != nil {
		return err
	}
	retrying, err := jwkset.NewHTTPClient(jwkset.HTTPClientOptions{
		HTTPURLs:          map[string]jwkset.Storage{cfg.JWKSURL: fetched},
		RefreshUnknownKID: rate.NewLimiter(rate.Every(jwksRetryEvery), 1),
		RateLimitWaitMax:  jwksTimeout,
	})
	if err == nil {
		j.keys, err = keyfunc.New(keyfunc.Options{Ctx: ctx, Storage: retrying})
	}
	return err
}

// keyFor shares its lookups. After a rotation many players bring the new key at once, and alone
// all but the first would be refused for want of a fetch of their own. None joins a lookup in an earlier edition.
func (j *jwks) keyFor(token *jwt.Token) (any, error) {
	key, err, _ := j.lookups.Do(fmt.Sprintf("%d %s %q", j.edition.Load(), token.Method.Alg(), token.Header["kid"]), func() (any, error) {
		return j.keys.Keyfunc(token)
	})
	return key, err
}
