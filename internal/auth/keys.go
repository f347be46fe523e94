package auth

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MinSecretLength is the fewest characters of a key or a token secret.
const MinSecretLength = 32

// An apiKey is kept as a digest, so that comparing reveals neither its bytes nor its length.
type apiKey struct {
	Grant
	digest [sha256.Size]byte
	// origin says where the key was given, for messages that must not show it.
	origin string
}

func newKey(secret string, caller Caller, origin string) apiKey {
	return apiKey{Grant{caller, newTerm()}, sha256.Sum256([]byte(secret)), origin}
}

type keyring []apiKey

// keysFromFlags names each key by its role and its place among that role's, as in admin-1.
func keysFromFlags(cfg Config) (keys keyring, _ error) {
	if slices.ContainsFunc(cfg.ServerKeys, func(key string) bool { return slices.Contains(cfg.AdminKeys, key) }) {
		return nil, errors.New("one key is both --admin-key and --server-key: give each role its own")
	}
	for _, given := range []struct {
		role    Role
		secrets []string
	}{{Admin, cfg.AdminKeys}, {Server, cfg.ServerKeys}} {
		flag := fmt.Sprintf("--%s-key", given.role)
		for i, secret := range given.secrets {
			if err := checkKey(flag, secret); err != nil {
				return nil, err
			}
			caller := Caller{Role: given.role, KeyName: fmt.Sprintf("%s-%d", given.role, i+1)}
			keys = append(keys, newKey(secret, caller, "given by "+flag))
		}
	}
	return keys, nil
}

func checkKey(subject, secret string) error {
	if err := checkLength(subject, secret); err != nil {
		return err
	}
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%s has a space, a line break or a character outside ASCII, which a header cannot carry: remove it", subject)
	}
	return nil
}

func checkLength(subject, secret string) error {
	if len(secret) < MinSecretLength {
		return fmt.Errorf("%s has %d characters and needs at least %d: make one with `openssl rand -hex 32`",
			subject, len(secret), MinSecretLength)
	}
	return nil
}

// find returns the first key with this digest, or nil. It takes as long whichever that is.
func (keys keyring) find(digest [sha256.Size]byte) (found *apiKey) {
	for i := range keys {
		if subtle.ConstantTimeCompare(digest[:], keys[i].digest[:]) == 1 && found == nil {
			found = &keys[i]
		}
	}
	return found
}

// checkUnique refuses a key that an audit line could not tell from one of keys.
func (keys keyring) checkUnique(key apiKey) error {
	for _, other := range keys {
		switch {
		case other.KeyName == key.KeyName:
			return fmt.Errorf("the name is that of the key %s: give each key its own", other.origin)
		case other.digest == key.digest:
			return fmt.Errorf("the key is the same as the one %s: give each name its own", other.origin)
		}
	}
	return nil
}
