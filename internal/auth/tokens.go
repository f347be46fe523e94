package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"
)

// Past maxVerified tokens, the one unused for longest is forgotten, and verified again if it returns.
const maxVerified = 100_000

// A JWKS is public, so HMAC is left out: anyone could sign with a key taken from it.
var publicKeyMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

// tokenVerifier checks players' JWTs against a shared secret, a JWKS, or both.
type tokenVerifier struct {
	parser   *jwt.Parser
	rules    claimRules
	secret   []byte
	jwks     jwks
	verified *lru.Cache[[sha256.Size]byte, verified]
}

// verified is a token that passed every check. Of those, only its expiry and its key can come to fail.
type verified struct {
	caller  Caller
	edition int64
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
	v.verified, _ = lru.New[[sha256.Size]byte, verified](maxVerified) // fails only on a size below 1
	var methods []string
	if cfg.JWTSecret != "" {
		if err := checkLength("--jwt-secret", cfg.JWTSecret); err != nil {
			return nil, err
		}
		v.secret = []byte(cfg.JWTSecret)
		methods = append(methods, jwt.SigningMethodHS256.Alg())
	}
	if cfg.JWKSURL != "" {
		if err := v.jwks.watch(ctx, cfg, logger); err != nil {
			return nil, err
		}
		methods = append(methods, publicKeyMethods...)
	}
	v.parser = jwt.NewParser(jwt.WithValidMethods(methods), jwt.WithJSONNumber(), jwt.WithoutClaimsValidation())
	return v, nil
}

// callerOf returns the player that a token stands for. A signature costs as much as answering a query,
// so it is checked once for each edition of the keys.
func (v *tokenVerifier) callerOf(token string, digest [sha256.Size]byte) (Caller, error) {
	edition := v.jwks.edition.Load()
	if known, isKnown := v.verified.Get(digest); isKnown && known.edition == edition && time.Now().Before(known.caller.Expires) {
		return known.caller, nil
	}
	caller, err := v.verify(token)
	if err == nil {
		v.verified.Add(digest, verified{caller, edition})
	}
	return caller, err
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
	return v.jwks.keyFor(token)
}
