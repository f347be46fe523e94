package scripts

import "strings"

// ProfileKey asks a script for its rows' profiles too. It is a profile's key with [AnyPlayer] for the id, or empty for none.
type ProfileKey string

// AnyPlayer is in no id.
const AnyPlayer = "\n"

// Carried has the stored profiles of a reply's rows, or is nil if they did not come.
type Carried []string

// Carried returns the profiles of so many rows, which come last in their array.
func (r Reply) Carried(rows int) Carried {
	if text := r.Text(max(len(r)-1, 0)); text != "" {
		if stored := strings.Split(text, "\x00"); len(stored) == rows {
			return stored
		}
	}
	return nil
}

// Of returns one row's stored profile, which is empty only if it did not come.
func (c Carried) Of(row int) string {
	if c == nil {
		return ""
	}
	return c[row]
}
