package scorefile

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
)

// Each captures the days, hours, minutes, seconds and the fraction of a second.
var (
	// 59:58, 1:02:10.5, 1 day, 2:03:04
	withColons = regexp.MustCompile(`^(?:(?:(\d{1,9}) ?d(?:ays?)?,? ?)?(\d{1,12}):)?(\d{1,12}):(\d{1,12})(?:[.,](\d+))?$`)
	// 1h 02m 10.5s, 26h 55' 44'', 1'23"456, PT1H2M10S
	withUnits = regexp.MustCompile(`^(?:pt?)?(?:(\d{1,9}) ?d[ t]?)?(?:(\d{1,12}) ?h ?)?(?:(\d{1,12}) ?(?:min|m|') ?)?(?:(\d{1,12})(?:[.,"](\d+))? ?(?:sec|s|")?)?$`)

	milliseconds = regexp.MustCompile(`(\d) ?s (\d{3}) ?ms$`)
	withDots     = regexp.MustCompile(`^\d+\.\d\d((?:\.\d+)?(?:,\d+)?)$`)
	primes       = strings.NewReplacer("''", `"`, "′", "'", "″", `"`, "”", `"`)
)

// clockTime is a span of time as written.
type clockTime struct {
	// parts are the days, hours, minutes and seconds; empty if left out.
	parts    [4]string
	fraction string
}

var (
	partNames   = [...]string{"days", "hours", "minutes", "seconds"}
	partSeconds = [...]int64{86400, 3600, 60, 1}
)

// splitClock takes text without a sign. Two parts with a colon between them are minutes and seconds.
func splitClock(text string) (_ clockTime, ok bool) {
	found := withColons.FindStringSubmatch(text)
	if found == nil {
		text = milliseconds.ReplaceAllString(primes.Replace(strings.ToLower(text)), "$1.${2}s")
		if found = withUnits.FindStringSubmatch(text); found == nil || !hasPlainUnits(text, found[1:5]) {
			return clockTime{}, false
		}
	}
	return clockTime{[4]string(found[1:5]), found[5]}, true
}

// hasPlainUnits leaves out 100m, which may be metres, and 2h05, whose end is not seconds.
func hasPlainUnits(text string, parts []string) bool {
	days, hours, minutes, seconds := parts[0] != "", parts[1] != "", parts[2] != "", parts[3] != ""
	namesSeconds := seconds && strings.ContainsAny(text, `s"`)
	return namesSeconds || minutes && (days || hours || len(parts[3]) == 2) || !seconds && (hours || strings.HasPrefix(text, "pt") && minutes)
}

// undot rewrites 1.02.10 and 4.30.7 with colons, and leaves any other text as it is. It needs the user's
// decimal mark, since that also decides whether the 59.58 of another row is minutes or seconds.
func undot(text, mark string) (string, error) {
	found := withDots.FindStringSubmatch(text)
	asPoint, asComma := strings.Replace(text, ".", ":", 1), strings.ReplaceAll(text, ".", ":")
	switch {
	case found == nil, found[1] == "" && mark != comma:
		return text, nil
	case mark == comma:
		return asComma, nil
	case mark == point:
		return asPoint, nil
	}
	return "", ambiguousBetween(text, asPoint, asComma)
}

// seconds lets only the first part be as large as the unit before it.
func (c clockTime) seconds(sign string) (ranking.Score, error) {
	var total int64
	isFirst := true
	for i, part := range c.parts {
		if part == "" {
			continue
		}
		count, _ := strconv.ParseInt(part, 10, 64)
		if !isFirst && (len(part) > 2 || count*partSeconds[i] >= partSeconds[i-1]) {
			return ranking.Score{}, fmt.Errorf("its %s must be from 00 to %d", partNames[i], partSeconds[i-1]/partSeconds[i]-1)
		}
		total, isFirst = total+count*partSeconds[i], false
	}
	return ranking.ParseUnrounded(fmt.Sprintf("%s%d.%s", sign, total, cmp.Or(c.fraction, "0")))
}
