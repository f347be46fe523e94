package keys

import "crypto/rand"

// Scratch returns a space inside this one that nobody else uses, for the start-up check.
// The first tag in a key decides its slot, so all of its keys are in that tag's.
func (s Space) Scratch(tag string) Space {
	return Space{Prefix: s.base(tag) + "check:" + rand.Text(), Database: s.Database}
}
