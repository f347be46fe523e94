package apply

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// These are the store's rules that [ranking.Settings.Normalized] cannot know. They are repeated here so that
// a file fails before its first write, and TestTheServerRefusesWhatThePlanDoes holds the two together.

const maxFollowers = 8

func inherit(follower, source *ranking.Settings) {
	follower.Order, follower.Decimals, follower.Format = source.Order, source.Decimals, source.Format
	follower.Tiebreakers, follower.Segments = source.Tiebreakers, source.Segments
}

func checkFollower(follower, source *ranking.Settings) error {
	switch {
	case source.Source != nil:
		return fmt.Errorf("source: %q is a follower itself; follow its source, %q", source.Name, *source.Source)
	case source.Encoding != ranking.Exact:
		return fmt.Errorf("source: %q has encoding %s, and only an EXACT board can be followed", source.Name, source.Encoding)
	}
	inherited := *follower
	inherit(&inherited, source)
	defaults, _ := ranking.Settings{Name: follower.Name}.Normalized()
	given := differences(defaults, *follower)
	for _, c := range differences(inherited, *follower) {
		if setting := settingOf(c.path); touches(given, setting) {
			return fmt.Errorf("%s: differs from that of its source, %q; leave it out", setting, source.Name)
		}
	}
	return nil
}

func checkFollowerCount(source string, count int) error {
	if count > maxFollowers {
		return fmt.Errorf("source: %q would have %d followers, and the limit is %d", source, count, maxFollowers)
	}
	return nil
}

func checkUpdate(existing *existingBoard, wanted *ranking.Settings, changes []change) (refusals []error) {
	current := &existing.Settings
	for _, c := range changes {
		if updateField(c.path) == "" {
			refusals = append(refusals, fmt.Errorf("%s: is fixed, but differs (%s); keep the server's value, or use a new board", c.path, c))
		}
	}
	if current.KeepRuns && !wanted.KeepRuns {
		refusals = append(refusals, errors.New("keepRuns: cannot be turned off; set it to true"))
	}
	if existing.FinalAt != nil && current.Schedule == nil && touches(changes, "closesAt") {
		refusals = append(refusals, fmt.Errorf("closesAt: cannot be changed, as the board is final; set it to %s", show(current.ClosesAt)))
	}
	if wanted.Source != nil {
		return refusals // its segments are checked on its source
	}
	for _, before := range current.Segments {
		if after, err := wanted.Segment(before.Name); err != nil {
			refusals = append(refusals, fmt.Errorf("segments: %q cannot be removed; list it", before.Name))
		} else if !reflect.DeepEqual(after.Teams, before.Teams) {
			refusals = append(refusals, fmt.Errorf("segments: the teams of %q are fixed; set them to %s", before.Name, show(before.Teams)))
		}
	}
	return refusals
}

func touches(changes []change, setting string) bool {
	return slices.ContainsFunc(changes, func(c change) bool { return settingOf(c.path) == setting })
}
