package ranking

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	maxIDBytes       = 128
	maxNameBytes     = 128
	maxPlayerIDs     = 1000
	maxMetadataBytes = 4 << 10
)

var earliestTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// ValidateBoardName checks that name is 1 to 128 of A-Z a-z 0-9 . _ : -
func ValidateBoardName(field, name string) error {
	isForeign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._:-", r)
	}
	if name == "" || len(name) > maxIDBytes || strings.ContainsFunc(name, isForeign) {
		return Errorf(InvalidInput, "%s: %.40q is not 1 to %d of A-Z a-z 0-9 . _ : -", field, name, maxIDBytes)
	}
	return nil
}

// ValidatePlayerID checks that id is 1 to 128 bytes of UTF-8 without control characters.
func ValidatePlayerID(field, id string) error { return validateID(field, id) }

// ValidatePlayerName checks that name is at most 128 bytes of UTF-8 without control characters.
func ValidatePlayerName(name string) error { return ValidateText("name", name, maxNameBytes) }

// ValidatePlayerIDs checks a list of at most 1,000 ids.
func ValidatePlayerIDs(field string, ids []string) error {
	if len(ids) > maxPlayerIDs {
		return Errorf(LimitExceeded, "%s: has %d ids, and the limit is %d", field, len(ids), maxPlayerIDs)
	}
	for _, id := range ids {
		if err := validateID(field, id); err != nil {
			return err
		}
	}
	return nil
}

func validateID(field, id string) error {
	if id == "" || len(id) > maxIDBytes {
		return Errorf(InvalidInput, "%s: must be 1 to %d bytes, not %d", field, maxIDBytes, len(id))
	}
	return ValidateText(field, id, maxIDBytes)
}

// ValidateText checks that text is one line of UTF-8, of at most maxBytes.
func ValidateText(field, text string, maxBytes int) error {
	switch {
	case len(text) > maxBytes:
		return Errorf(LimitExceeded, "%s: is %d bytes, and the limit is %d", field, len(text), maxBytes)
	case !utf8.ValidString(text):
		return Errorf(InvalidInput, "%s: is not valid UTF-8", field)
	case strings.ContainsFunc(text, unicode.IsControl):
		return Errorf(InvalidInput, "%s: %.40q has a control character", field, text)
	}
	return nil
}

// ValidateAchievedAt checks that at is from the year 2000 on.
func ValidateAchievedAt(at time.Time) error {
	if at.Before(earliestTime) {
		return Errorf(InvalidInput, "achievedAt: must be from the year 2000 on, not in %d", at.UTC().Year())
	}
	return nil
}

// CompactMetadata returns a JSON object of at most 4 KiB without its white space.
// Empty input and null give nil.
func CompactMetadata(metadata json.RawMessage) (json.RawMessage, error) {
	return compactObject("metadata", metadata)
}

func compactObject(field string, metadata json.RawMessage) (json.RawMessage, error) {
	if len(metadata) == 0 {
		return nil, nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, metadata); err != nil || !utf8.Valid(metadata) {
		return nil, Errorf(InvalidInput, "%s: is not valid JSON", field)
	}
	switch {
	case bytes.Equal(compact.Bytes(), []byte("null")):
		return nil, nil
	case compact.Bytes()[0] != '{':
		return nil, Errorf(InvalidInput, "%s: must be a JSON object", field)
	case compact.Len() > maxMetadataBytes:
		return nil, Errorf(LimitExceeded, "%s: is %d bytes, and the limit is %d (4 KiB)", field, compact.Len(), maxMetadataBytes)
	}
	return compact.Bytes(), nil
}
