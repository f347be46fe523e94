package records

import "strings"

// Note is what a table keeps about an entry besides its key; see lua/lib/listings.lua.
type Note struct {
	Listing  Listing
	Metadata string
}

// ParseNote reads the stored form.
func ParseNote(text string) Note {
	if text == "" || text[0] == '{' {
		return Note{Metadata: text}
	}
	split := strings.LastIndexByte(text, '\t') + 1
	return Note{Listing: Listing(text[:split]), Metadata: text[split:]}
}

// Listing is a player's values in a board's segments: "name=value" and a tab for each.
type Listing string

// Value returns that of one segment, or nothing.
func (l Listing) Value(segment string) string {
	for scope := range strings.SplitSeq(string(l), "\t") {
		if name, value, _ := strings.Cut(scope, "="); name == segment {
			return value
		}
	}
	return ""
}
