package scorefile

import (
	"fmt"
	"slices"
	"strings"
)

// condition is all that --where says about one column.
type condition struct {
	heading          string
	wanted, unwanted []string
}

func conditionsOf(given []string) (all []condition, _ error) {
	for _, flag := range given {
		heading, text, ok := strings.Cut(flag, "=")
		if !ok {
			return nil, fmt.Errorf("--where: %.40q is not HEADING=TEXT or HEADING!=TEXT", flag)
		}
		heading, isNegated := strings.CutSuffix(heading, "!")
		at := slices.IndexFunc(all, func(c condition) bool { return c.heading == heading })
		if at < 0 {
			at, all = len(all), append(all, condition{heading: heading})
		}
		if text = strings.TrimSpace(text); isNegated {
			all[at].unwanted = append(all[at].unwanted, text)
		} else {
			all[at].wanted = append(all[at].wanted, text)
		}
	}
	return all, nil
}

func (c condition) admits(text string) bool {
	isText := func(other string) bool { return strings.EqualFold(other, text) }
	return (c.wanted == nil || slices.ContainsFunc(c.wanted, isText)) && !slices.ContainsFunc(c.unwanted, isText)
}
