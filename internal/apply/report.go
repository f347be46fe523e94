package apply

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

func (s *step) print(out io.Writer) {
	if s.action() == leave {
		return
	}
	_, _ = fmt.Fprintln(out, s.action(), s.board.settings.Name) // a valid name needs no quotes
	for _, c := range s.changes {
		text := c.String()
		if s.isNew {
			text = show(c.to)
		}
		_, _ = fmt.Fprintf(out, "  %s: %s\n", c.path, text)
	}
}

func (c change) String() string {
	switch from, to := show(c.from), show(c.to); {
	case !c.isSplice:
		return from + " -> " + to
	case from == "[]":
		return "adds " + to
	case to == "[]":
		return "removes " + from
	default:
		return "replaces " + from + " with " + to
	}
}

// show returns a value as JSON, and escapes what that leaves which a terminal would obey or hide.
func show(value any) string {
	var text strings.Builder
	for _, r := range string(encode(value)) {
		if strconv.IsPrint(r) {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return text.String()
}

func tally(steps []*step) string {
	counts := map[action]int{}
	for _, s := range steps {
		counts[s.action()]++
	}
	return fmt.Sprintf("%d created, %d updated, %d unchanged", counts[create], counts[update], counts[leave])
}

// written says what the steps before a failure have done.
func written(steps []*step) string {
	var done []string
	for _, s := range steps {
		if s.action() != leave {
			done = append(done, fmt.Sprintf("%sd %s", s.action(), s.board.settings.Name))
		}
	}
	if len(done) == 0 {
		return "no other board was written"
	}
	return "before it: " + strings.Join(done, ", ")
}
