package scorefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// assumeHeader returns a header without headings for the first row.
func assumeHeader(input *lines, columns columns) (header, error) {
	if !columns[PlayerID].isChosen || !columns[Score].isChosen {
		return header{}, errors.New("--no-header needs the columns by number, such as --column playerId=1 --column score=2")
	}
	text, err := input.nextWithText()
	for err == nil && strings.Trim(string(text), delimiters+" ") == "" {
		text, err = input.nextWithText()
	}
	if err != nil {
		return header{}, err
	}
	number := input.number

	// Numbers and names often hold commas, and ids bars, so the others go first.
	var wide, scored []header
	for _, delimiter := range "\t;,|" {
		cells := split(text, delimiter)
		if h := (header{columns.layoutOf(make([]string, len(cells)), true), number, number - 1, delimiter}); h.has(PlayerID) && h.has(Score) {
			if wide = append(wide, h); numberLike.MatchString(cells[h.cellsOf[Score][0]]) {
				scored = append(scored, h)
			}
		}
	}
	if len(scored) == 2 && scored[0].delimiter == ',' {
		return header{}, fmt.Errorf("line %d: either commas or bars could separate the cells: add a header", number)
	}
	if best := slices.Concat(scored, wide); len(best) > 0 {
		return best[0], nil
	}
	return header{}, fmt.Errorf("line %d: the row has no cells numbered %.40q and %.40q: with --no-header, choose the columns by number",
		number, columns[PlayerID].headings[0], columns[Score].headings[0])
}
