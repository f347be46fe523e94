package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
)

// Config lists the credentials that a server accepts. With none, the server is open.
type Config struct {
	AdminKeys  []string
	ServerKeys []string
	// KeysFile is the path of a YAML file of named keys. With one, the server is never open.
	KeysFile string

	JWTSecret   string
	JWKSURL     string
	JWTIssuer   string
	JWTAudience string
	// JWKSClient fetches JWKSURL. It is http.DefaultClient if nil.
	JWKSClient *http.Client
}

// Authenticator checks credentials.
type Authenticator struct {
	keys     keyring
	keysFile string
	tokens   *tokenVerifier // nil if players' tokens are not accepted
}

// New returns an Authenticator, which refreshes its JWKS until ctx ends.
func New(ctx context.Context, cfg Config, logger *slog.Logger) (*Authenticator, error) {
	keys, err := keysFromFlags(cfg)
	if err != nil {
		return nil, err
	}
	if cfg.KeysFile != "" {
		if keys, err = withKeysFile(keys, cfg.KeysFile); err != nil {
			return nil, fmt.Errorf("--keys-file: %w", err)
		}
	}
	a := &Authenticator{keys: keys, keysFile: cfg.KeysFile}
	if a.tokens, err = newTokenVerifier(ctx, cfg, logger); err != nil {
		return nil, err
	}
	return a, nil
}

// Open reports whether no credential is configured, which makes every caller an admin.
func (a *Authenticator) Open() bool { return len(a.keys) == 0 && a.keysFile == "" && a.tokens == nil }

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
	if key := a.keys.find(sha256.Sum256([]byte(credential))); key != nil {
		return key.caller, nil
	}
	if a.tokens == nil || strings.Count(credential, ".") != 2 {
		return Caller{}, errors.New("the credential is not a key or a token that this server accepts")
	}
	return a.tokens.verify(credential)
}
