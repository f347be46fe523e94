package auth

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
)

// MinSecretLength is the fewest characters of a key or a token secret.
const MinSecretLength = 32

// Config lists the credentials that a server accepts. With none, the server is open.
type Config struct {
	AdminKeys  []string
	ServerKeys []string

	JWTSecret   string
	JWKSURL     string
	JWTIssuer   string
	JWTAudience string
	// JWKSClient fetches JWKSURL. It is http.DefaultClient if nil.
	JWKSClient *http.Client
}

// Authenticator checks credentials.
type Authenticator struct {
	keys   []apiKey
	tokens *tokenVerifier // nil if players' tokens are not accepted
}

// An apiKey is kept as a digest, so that comparing reveals neither its bytes nor its length.
type apiKey struct {
	digest [sha256.Size]byte
	role   Role
}

// New returns an Authenticator, which refreshes its JWKS until ctx ends.
func New(ctx context.Context, cfg Config, logger *slog.Logger) (*Authenticator, error) {
	if slices.ContainsFunc(cfg.ServerKeys, func(key string) bool { return slices.Contains(cfg.AdminKeys, key) }) {
		return nil, errors.New("one key is both --admin-key and --server-key: give each role its own")
	}
	a := &Authenticator{}
	if err := a.addKeys("--admin-key", cfg.AdminKeys, Admin); err != nil {
		return nil, err
	}
	if err := a.addKeys("--server-key", cfg.ServerKeys, Server); err != nil {
		return nil, err
	}
	var err error
	if a.tokens, err = newTokenVerifier(ctx, cfg, logger); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Authenticator) addKeys(flag string, keys []string, role Role) error {
	for _, key := range keys {
		if err := checkLength(flag, key); err != nil {
			return err
		}
		if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return fmt.Errorf("%s has a space, a line break or a character outside ASCII, which a header cannot carry: remove it", flag)
		}
		a.keys = append(a.keys, apiKey{sha256.Sum256([]byte(key)), role})
	}
	return nil
}

func checkLength(flag, secret string) error {
	if len(secret) < MinSecretLength {
		return fmt.Errorf("%s has %d characters and needs at least %d: make one with `openssl rand -hex 32`",
			flag, len(secret), MinSecretLength)
	}
	return nil
}

// Open reports whether no credential is configured, which makes every caller an admin.
func (a *Authenticator) Open() bool { return len(a.keys) == 0 && a.tokens == nil }

// Authenticate returns the caller that an Authorization value stands for; an empty one is anonymous.
// The error is safe to show to the caller.
func (a *Authenticator) Authenticate(authorization string) (Caller, error) {
	if a.Open() {
		return Caller{Role: Admin}, nil
	}
	if authorization == "" {
		return Caller{}, nil
	}
	scheme, credential, _ := strings.Cut(authorization, " ")
	credential = strings.TrimSpace(credential)
	if !strings.EqualFold(scheme, "Bearer") || credential == "" {
		return Caller{}, errors.New(`authorization must be "Bearer" and a key or a token`)
	}
	if role := a.roleOfKey(credential); role != Anonymous {
		return Caller{Role: role}, nil
	}
	if a.tokens == nil || strings.Count(credential, ".") != 2 {
		return Caller{}, errors.New("the credential is not a key or a token that this server accepts")
	}
	return a.tokens.verify(credential)
}

func (a *Authenticator) roleOfKey(credential string) Role {
	digest := sha256.Sum256([]byte(credential))
	role := Anonymous
	for i := range a.keys {
		if subtle.ConstantTimeCompare(digest[:], a.keys[i].digest[:]) == 1 {
			role = a.keys[i].role
		}
	}
	return role
}
