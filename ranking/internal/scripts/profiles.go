package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Stamp replies with the store's time, and for each profile with a number above that of all its edits so far.
type Stamp struct{ Stamps []keys.Key }

// Profile edits distinct profiles. It replies "ok", and each profile as it would be had this edit come last.
type Profile struct {
	Window
	Edits []ProfileEdit
}

// ProfileEdit leaves a part as it is if that is nil, or if an edit with a stamp as high has set it.
type ProfileEdit struct {
	Key, Stamps keys.Key
	Stamp       int64
	// Name is JSON.
	Name, Metadata *string
}
