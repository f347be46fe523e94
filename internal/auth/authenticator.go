package auth

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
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
	// JWTSubjectClaim and JWTAudienceClaim are sub and aud if empty.
	JWTSubjectClaim  string
	JWTAudienceClaim string
	// JWKSClient fetches JWKSURL. It is http.DefaultClient if nil.
	JWKSClient *http.Client
}

// Authenticator checks credentials.
type Authenticator struct {
	flagKeys keyring
	keysFile string
	tokens   *tokenVerifier // nil if players' tokens are not accepted

	// keys holds flagKeys and then those of keysFile. A reload replaces it whole.
	keys      atomic.Pointer[keyring]
	reloading sync.Mutex
}

// New returns an Authenticator, which refreshes its JWKS until ctx ends.
func New(ctx context.Context, cfg Config, logger *slog.Logger) (*Authenticator, error) {
	keys, err := keysFromFlags(cfg)
	if err != nil {
		return nil, err
	}
	a := &Authenticator{flagKeys: keys, keysFile: cfg.KeysFile}
	if cfg.KeysFile != "" {
		if keys, err = withKeysFile(keys, cfg.KeysFile); err != nil {
			return nil, fmt.Errorf("--keys-file: %w", err)
		}
	}
	a.keys.Store(&keys)
	if a.tokens, err = newTokenVerifier(ctx, cfg, logger); err != nil {
		return nil, err
	}
	return a, nil
}

// Open reports whether no credential is configured, which makes every caller an admin.
func (a *Authenticator) Open() bool {
	return len(a.flagKeys) == 0 && a.keysFile == "" && a.tokens == nil
}

// Authenticate returns the caller that an Authorization value stands for; an empty one is anonymous.
// The error is safe to show to the caller.
func (a *Authenticator) Authenticate(authorization string) (Grant, error) {
	if a.Open() {
		return Grant{Caller: Caller{Role: Admin}}, nil
	}
	if authorization == "" {
		return Grant{}, nil
	}
	scheme, credential, _ := strings.Cut(authorization, " ")
	credential = strings.TrimSpace(credential)
	if !strings.EqualFold(scheme, "Bearer") || credential == "" {
		return Grant{}, errors.New(`authorization must be "Bearer" and a key or a token`)
	}
	digest := sha256.Sum256([]byte(credential))
	if key := a.keys.Load().find(digest); key != nil {
		return key.Grant, nil
	}
	if a.tokens == nil || strings.Count(credential, ".") != 2 {
		return Grant{}, errors.New("the credential is not a key or a token that this server accepts")
	}
	caller, err := a.tokens.callerOf(credential, digest)
	return Grant{Caller: caller}, err
}
