// Package keys names every key and channel of a store, from one catalogue.
package keys

import (
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

// Format is the version of this layout. A store of a newer one is refused.
const Format = 1

// UnfinishedCopy stands in the format's place while a store is being copied in. It is no number, so every release refuses it.
const UnfinishedCopy = "unfinished-copy"

// A board's name cannot start with # or @, so these tags are no board's.
const (
	registryTag = "#boards"
	jobsTag     = "#jobs"
	indexTag    = "#index"
	playerTag   = "@"
)

// Visibilities go from the narrowest to the widest.
var Visibilities = []ranking.Visibility{ranking.Private, ranking.Players, ranking.Public}

// Key is the name of a Redis key. A script's argument of this type is declared in its KEYS.
type Key string

// Space is the keys of one store.
type Space struct {
	Prefix   string
	Database int
}

func (s Space) base(tag string) string { return s.Prefix + ":{" + tag + "}:" }

// Registry is a hash from a board's name to its location, with the fields #format, #clock and #withdrawals besides.
// The target of a copy also has #copy and #attached.
func (s Space) Registry() Key { return registry.under(s.base(registryTag)) }

// Names is a sorted set of the boards that have that visibility or a wider one, so PRIVATE's has all.
// It may also have some that were hidden since.
func (s Space) Names(reach ranking.Visibility) Key {
	return names.oneOf(s.base(registryTag), string(reach))
}

// Listings returns the sets of names that a board of that visibility must be in.
func (s Space) Listings(visibility ranking.Visibility) (keys []Key) {
	for _, reach := range Visibilities {
		if visibility.AtLeast(reach) {
			keys = append(keys, s.Names(reach))
		}
	}
	return keys
}

// ListingsBeyond returns the other sets of names.
func (s Space) ListingsBeyond(visibility ranking.Visibility) []Key {
	return s.Listings(ranking.Public)[len(s.Listings(visibility)):]
}

// Withdrawn is a hash of the boards that are on their way out of a set of names.
func (s Space) Withdrawn() Key { return withdrawn.under(s.base(registryTag)) }

// Jobs is the keys of the unfinished jobs of one kind.
type Jobs struct {
	Leases, Progress Key
}

// Jobs keeps each kind apart, so that a server never meets one that it does not know.
func (s Space) Jobs(kind string) Jobs {
	return Jobs{Leases: leases.oneOf(s.base(jobsTag), kind), Progress: progress.oneOf(s.base(jobsTag), kind)}
}

// Profile holds a player's name and metadata.
func (s Space) Profile(playerID string) Key {
	return Key(s.Prefix + ":{" + playerTag + playerID + "}:" + profile.Name)
}

// Stamps orders the recent edits of a player's profile. It is in the profile's slot, but outlives an erasure and so does not hold the id.
func (s Space) Stamps(playerID string) Key {
	hash := sha256.Sum256([]byte(playerID))
	return stamps.oneOf(s.base(TagFor(string(s.Profile(playerID)))), base64.RawURLEncoding.EncodeToString(hash[:15]))
}

// Owner holds the name of the board that is attached to redisKey.
func (s Space) Owner(tag, redisKey string) Key { return owner.oneOf(s.base(tag), redisKey) }

// Channel includes the database, which pub/sub ignores.
func (s Space) Channel(name string) string {
	return s.Prefix + ":" + strconv.Itoa(s.Database) + ":" + name
}

// EventsChannel is told of each board whose outbox has got its first event.
func (s Space) EventsChannel() string { return s.Channel("events") }

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// Pattern makes SCAN find the keys that the store [Space.Owns].
func (s Space) Pattern() string { return globEscaper.Replace(s.Prefix) + ":{*" }

// Owns reports whether key has the form of this store's.
func (s Space) Owns(key string) bool { return strings.HasPrefix(key, s.Prefix+":{") }
