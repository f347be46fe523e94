package boards

import (
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// afterAll sorts after every character that a board's name can have.
const afterAll = "\x7f"

// NameRange is the names between two texts, in the listing of one visibility.
type NameRange struct {
	Reach         ranking.Visibility
	After, Before string
}

// RangesOf returns, in order, where to find the names after the given one that have the prefix: among the boards
// within reach, and among all that have ownPrefix if that is set.
func RangesOf(reach ranking.Visibility, ownPrefix, prefix, after string) []NameRange {
	ranges := []NameRange{{reach, "", afterAll}}
	if ownPrefix != "" {
		from, to := boundsOf(ownPrefix)
		ranges = []NameRange{{reach, "", from}, {ranking.Private, from, to}, {reach, to, afterAll}}
	}
	from, to := boundsOf(prefix)
	for i := range ranges {
		ranges[i].After, ranges[i].Before = max(ranges[i].After, from, after), min(ranges[i].Before, to)
	}
	return slices.DeleteFunc(ranges, func(s NameRange) bool { return s.After >= s.Before })
}

// boundsOf returns two texts that are no names, between which lie those with the prefix.
func boundsOf(prefix string) (after, before string) {
	switch last := len(prefix) - 1; {
	case prefix == "":
		return "", afterAll
	case ranking.ValidateBoardName("prefix", prefix) != nil:
		return "", ""
	default:
		return prefix[:last] + string(rune(prefix[last]-1)) + afterAll, prefix + afterAll
	}
}
