package auth

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/tiebreak/tiebreak/ranking"
)

// notBeforeLeeway allows for a provider whose clock is ahead. An expiry gets none.
const notBeforeLeeway = time.Minute

// claimRules is what a signed token must say. The library's own checks have one leeway for both times, and fixed names.
type claimRules struct {
	subjectClaim, audienceClaim string
	// issuer and audience are not checked if empty.
	issuer, audience string
}

func newClaimRules(cfg Config) (claimRules, error) {
	if cfg.JWTAudienceClaim != "" && cfg.JWTAudience == "" {
		return claimRules{}, errors.New("--jwt-audience-claim only names the claim: add --jwt-audience, the value that it must have")
	}
	return claimRules{
		subjectClaim: cmp.Or(cfg.JWTSubjectClaim, "sub"), audienceClaim: cmp.Or(cfg.JWTAudienceClaim, "aud"),
		issuer: cfg.JWTIssuer, audience: cfg.JWTAudience,
	}, nil
}

// playerOf returns the player that claims stand for, or an error that names the first claim at fault.
func (r claimRules) playerOf(claims jwt.MapClaims) (Caller, error) {
	expires, timesErr := checkTimes(claims, time.Now())
	playerID, subjectErr := r.checkSubject(claims)
	if err := cmp.Or(timesErr, r.checkIssuer(claims), r.checkAudience(claims), subjectErr); err != nil {
		return Caller{}, err
	}
	return Caller{Role: Player, PlayerID: playerID, Expires: expires}, nil
}

func checkTimes(claims jwt.MapClaims, now time.Time) (expires time.Time, _ error) {
	expires, err := timeClaim(claims, "exp")
	if err != nil {
		return expires, err
	}
	if !now.Before(expires) {
		return expires, errors.New("the token has expired: its exp has passed")
	}
	if claim(claims, "nbf") == nil {
		return expires, nil
	}
	notBefore, err := timeClaim(claims, "nbf")
	if err == nil && notBefore.After(now.Add(notBeforeLeeway)) {
		err = fmt.Errorf("the token is not valid yet: its nbf is more than %.0f s ahead", notBeforeLeeway.Seconds())
	}
	return expires, err
}

func (r claimRules) checkIssuer(claims jwt.MapClaims) error {
	if r.issuer == "" {
		return nil
	}
	issuer, err := textClaim(claims, "iss")
	if err == nil && issuer != r.issuer {
		return errors.New("the token is from another issuer: its iss does not match")
	}
	return err
}

func (r claimRules) checkAudience(claims jwt.MapClaims) error {
	if r.audience == "" {
		return nil
	}
	value := claim(claims, r.audienceClaim)
	list, _ := value.([]any)
	switch {
	case value == nil:
		return errLacks(r.audienceClaim)
	case value != r.audience && !slices.Contains(list, any(r.audience)):
		return fmt.Errorf("the token is for another audience: its %s does not match", r.audienceClaim)
	}
	return nil
}

func (r claimRules) checkSubject(claims jwt.MapClaims) (playerID string, _ error) {
	playerID, err := textClaim(claims, r.subjectClaim)
	if err != nil {
		return "", err
	}
	if err := ranking.ValidatePlayerID(r.subjectClaim, playerID); err != nil {
		return "", fmt.Errorf("the token names no valid player: %w", err)
	}
	return playerID, nil
}

func textClaim(claims jwt.MapClaims, name string) (string, error) {
	switch value := claim(claims, name).(type) {
	case nil:
		return "", errLacks(name)
	case string:
		return value, nil
	}
	return "", fmt.Errorf("the token's %s must be a string", name)
}

// timeClaim also takes a number in quotes, as some signers write every claim as a string.
func timeClaim(claims jwt.MapClaims, name string) (time.Time, error) {
	var number json.Number
	switch value := claim(claims, name).(type) {
	case nil:
		return time.Time{}, errLacks(name)
	case json.Number:
		number = value
	case string:
		number = json.Number(value)
	}
	var date jwt.NumericDate
	if date.UnmarshalJSON([]byte(number)) != nil {
		return time.Time{}, fmt.Errorf("the token's %s must be a number of seconds since 1970", name)
	}
	return date.Time, nil
}

// claim returns nil for one that is absent. It also finds Sub for sub, as written by a signer that serialises a struct.
func claim(claims jwt.MapClaims, name string) any {
	if value, ok := claims[name]; ok {
		return value
	}
	for other, value := range claims {
		if strings.EqualFold(other, name) {
			return value
		}
	}
	return nil
}

func errLacks(name string) error { return fmt.Errorf("the token lacks %s", name) }
