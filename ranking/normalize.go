package ranking

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	maxTiebreakers   = 4
	maxTitleBytes    = 256
	maxRedisKeyBytes = 1024
)

// Normalized returns the settings with defaults filled in, or an error naming the field that is wrong.
func (s Settings) Normalized() (Settings, error) {
	s.Tiebreakers = slices.Clone(s.Tiebreakers)
	s.OpensAt, s.ClosesAt = toMicrosecond(s.OpensAt), toMicrosecond(s.ClosesAt)
	var metadataErr error
	s.Metadata, metadataErr = CompactMetadata(s.Metadata)
	err := cmp.Or(
		ValidateBoardName("name", s.Name),
		choose("order", &s.Order, Desc, Asc),
		choose("aggregation", &s.Aggregation, Best, Latest, Sum),
		choose("ranks", &s.Ranks, Unique, Shared, Dense),
		choose("encoding", &s.Encoding, Exact, Composite),
		choose("visibility", &s.Visibility, Public, Players, Private),
		s.normalizeTiebreakers(),
		s.normalizeSchedule(),
		s.checkTitle(),
		s.checkNotation(),
		s.checkEncoding(),
		s.checkSource(),
		s.normalizeSegments(),
		s.checkLeague(),
		s.checkRanges(),
		s.checkRuns(),
		s.normalizeTiers(),
		s.checkFinalAfter(),
		s.normalizeEvents(),
		checkYear("opensAt", s.OpensAt),
		checkYear("closesAt", s.ClosesAt),
		metadataErr,
	)
	return s, err
}

// choose checks that *value is one of choices, and makes it the first if it is empty.
func choose[T ~string](field string, value *T, choices ...T) error {
	*value = cmp.Or(*value, choices[0])
	if !slices.Contains(choices, *value) {
		return Errorf(InvalidInput, "%s: %.40q is not one of %v", field, *value, choices)
	}
	return nil
}

func toMicrosecond(t *time.Time) *time.Time {
	if t == nil {
		return nil
	}
	return new(t.Truncate(time.Microsecond).UTC())
}

// checkYear refuses a time that RFC 3339, and so the stored form, cannot hold.
func checkYear(field string, t *time.Time) error {
	if t != nil && (t.Year() < 1 || t.Year() > 9999) {
		return Errorf(InvalidInput, "%s: must be in the years 1 to 9999 in UTC", field)
	}
	return nil
}

func (s *Settings) checkTitle() error {
	if s.Title == nil {
		return nil
	}
	return ValidateText("title", *s.Title, maxTitleBytes)
}

func (s *Settings) normalizeTiebreakers() error {
	if len(s.Tiebreakers) > maxTiebreakers {
		return Errorf(InvalidInput, "tiebreakers: a board has at most %d", maxTiebreakers)
	}
	for i := range s.Tiebreakers {
		column := &s.Tiebreakers[i]
		err := cmp.Or(
			validateID("tiebreakers.name", column.Name),
			choose("tiebreakers.order", &column.Order, Desc, Asc),
			checkDecimals("tiebreakers.decimals", column.Decimals),
		)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(s.Tiebreakers[:i], func(t Tiebreaker) bool { return strings.EqualFold(t.Name, column.Name) }) {
			return Errorf(InvalidInput, "tiebreakers: two are named %q", column.Name)
		}
	}
	return nil
}

func (s *Settings) normalizeSchedule() error {
	if s.Schedule == nil {
		return nil
	}
	calendar, err := NewCalendar(*s.Schedule)
	if err != nil {
		return err
	}
	s.Schedule = &calendar.schedule
	return nil
}

func (s *Settings) checkEncoding() error {
	if s.RedisKey != nil {
		if s.Encoding != Composite {
			return Errorf(InvalidInput, "redisKey: needs encoding COMPOSITE")
		}
		if *s.RedisKey == "" {
			return Errorf(InvalidInput, "redisKey: is empty")
		}
		if err := ValidateText("redisKey", *s.RedisKey, maxRedisKeyBytes); err != nil {
			return err
		}
	}
	var field, feature string
	switch {
	case s.Encoding != Composite:
		return nil
	case s.Order != Desc:
		field, feature = "order", "ASC"
	case s.Decimals != 0:
		field, feature = "decimals", "decimals"
	case len(s.Tiebreakers) > 0:
		field, feature = "tiebreakers", "tiebreakers"
	case s.Ranks == Dense:
		field, feature = "ranks", "DENSE ranks"
	case s.Schedule != nil:
		field, feature = "schedule", "a schedule"
	case s.Source != nil:
		field, feature = "source", "a source"
	case len(s.Segments) > 0:
		field, feature = "segments", "segments"
	case s.League != nil:
		field, feature = "league", "leagues"
	case s.KeepRuns:
		field, feature = "keepRuns", "runs"
	case len(s.Tiers) > 0:
		field, feature = "tiers", "tiers"
	case s.FinalAfter != nil:
		field, feature = "finalAfter", "final periods"
	case s.Events != nil:
		field, feature = "events", "events"
	default:
		return nil
	}
	return Errorf(InvalidInput, "%s: encoding COMPOSITE cannot have %s; use EXACT", field, feature)
}

func (s *Settings) checkSource() error {
	var field string
	switch {
	case s.Source == nil:
		return nil
	case *s.Source == s.Name:
		return Errorf(InvalidInput, "source: a board cannot follow itself")
	case s.MinScore != nil:
		field = "minScore"
	case s.MaxScore != nil:
		field = "maxScore"
	case s.Rounding != NoRounding:
		field = "rounding"
	case s.PlayersCanSubmit:
		field = "playersCanSubmit"
	case s.KeepRuns:
		field = "keepRuns"
	case s.MaxRuns != nil:
		field = "maxRuns"
	case s.PlayersCanPropose:
		field = "playersCanPropose"
	default:
		return ValidateBoardName("source", *s.Source)
	}
	return Errorf(InvalidInput, "%s: cannot be set on a follower, which takes the scores that its source accepts", field)
}

func checkDecimals(field string, decimals int) error {
	if decimals < 0 || decimals > MaxDecimals {
		return Errorf(InvalidInput, "%s: must be from 0 to %d", field, MaxDecimals)
	}
	return nil
}

func (s *Settings) checkRanges() error {
	if err := checkDecimals("decimals", s.Decimals); err != nil {
		return err
	}
	if s.OpensAt != nil && s.ClosesAt != nil && !s.OpensAt.Before(*s.ClosesAt) {
		return Errorf(InvalidInput, "closesAt: must be after opensAt")
	}
	var least, most int64
	var leastErr, mostErr error
	if s.MinScore != nil {
		least, leastErr = s.Units(*s.MinScore)
	}
	if s.MaxScore != nil {
		most, mostErr = s.Units(*s.MaxScore)
	}
	if err := cmp.Or(InField("minScore", leastErr), InField("maxScore", mostErr)); err != nil {
		return err
	}
	if s.MinScore != nil && s.MaxScore != nil && least > most {
		return Errorf(InvalidInput, "minScore: must not be above maxScore")
	}
	return nil
}
