package keys

import (
	"crypto/rand"
	"strings"
)

// Scratch returns a space inside this one that nobody else uses, for the start-up check.
// The first tag in a key decides its slot, so all of its keys are in that tag's.
func (s Space) Scratch(tag string) Space {
	return Space{Prefix: s.base(tag) + "check:" + rand.Text(), Database: s.Database}
}

// IsScratch reports whether key is in one of those spaces.
func (s Space) IsScratch(key string) bool {
	tagged, isOwn := strings.CutPrefix(key, s.Prefix+":{")
	return isOwn && strings.HasPrefix(strings.TrimLeft(tagged, "0123456789"), "}:check:")
}
