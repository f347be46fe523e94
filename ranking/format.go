package ranking

import (
	"fmt"
	"strconv"
	"strings"
)

// ScoreFormat says how people read and write a board's scores. Programs send and get numbers in either.
type ScoreFormat string

// The formats.
const (
	Number   ScoreFormat = ""         // NUMBER in the GraphQL API
	Duration ScoreFormat = "DURATION" // seconds, shown as a clock time
)

// UnmarshalText also takes the GraphQL API's name for the default.
func (f *ScoreFormat) UnmarshalText(text []byte) error {
	if *f = ScoreFormat(text); *f == "NUMBER" {
		*f = Number
	}
	return nil
}

// Display returns a score with the board's decimals. Under [Duration] it is a clock time, such as "0:07.25" or "26:02:10.50".
func (s *Settings) Display(score Score) string {
	text := score.Text(s.Decimals)
	if s.Format != Duration || score.long != "" {
		return text
	}
	unsigned := strings.TrimPrefix(text, "-")
	whole, _, _ := strings.Cut(unsigned, ".")
	sign, fraction := text[:len(text)-len(unsigned)], unsigned[len(whole):]
	seconds, _ := strconv.ParseUint(whole, 10, 64)
	if seconds < 3600 {
		return fmt.Sprintf("%s%d:%02d%s", sign, seconds/60, seconds%60, fraction)
	}
	return fmt.Sprintf("%s%d:%02d:%02d%s", sign, seconds/3600, seconds/60%60, seconds%60, fraction)
}

func (s *Settings) checkNotation() error {
	switch {
	case s.Format != Number && s.Format != Duration:
		return Errorf(InvalidInput, "format: %.40q is neither DURATION nor empty", s.Format)
	case s.Rounding != NoRounding && s.Rounding != RoundNearest && s.Rounding != RoundDown && s.Rounding != RoundUp:
		return Errorf(InvalidInput, "rounding: %.40q is not NEAREST, DOWN, UP or empty", s.Rounding)
	}
	return nil
}
