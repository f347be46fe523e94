package transfer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

// nameSample holds the input's first names by id. They show whether its ids, such as bibs, already stand for other people.
type nameSample map[string]string

func (s nameSample) add(row scorefile.Row) {
	if row.Name != "" && len(s) < callsPerRequest {
		s[row.PlayerID] = row.Name
	}
}

// doubt passes over the players who are on the board, whose names the input may well correct.
func (s nameSample) doubt(ctx context.Context, client *apiclient.Client, board string) (string, error) {
	if len(s) == 0 {
		return "", nil
	}
	var declarations, fields strings.Builder
	variables, ids := map[string]any{"name": board}, slices.Sorted(maps.Keys(s))
	for i, id := range ids {
		variables[fmt.Sprint("p", i)] = id
		fmt.Fprintf(&declarations, " $p%d: ID!", i)
		fmt.Fprintf(&fields, " p%d: player(playerId: $p%[1]d) { name } b%[1]d: leaderboard(name: $name) { entry(playerId: $p%[1]d) { rank } }", i)
	}
	var data map[string]struct {
		Name  string
		Entry *struct{}
	}
	if err := client.Query(ctx, fmt.Sprintf("query Profiles($name: String!%s) {%s }", &declarations, &fields), variables, &data); err != nil {
		return "", err
	}
	var named int
	var renamed []string
	for i, id := range ids {
		if name := data[fmt.Sprint("p", i)].Name; name != "" && data[fmt.Sprint("b", i)].Entry == nil {
			if named++; !strings.EqualFold(name, s[id]) {
				renamed = append(renamed, fmt.Sprintf("%.40q from %.40q to %.40q", id, name, s[id]))
			}
		}
	}
	if 2*len(renamed) <= named {
		return "", nil
	}
	return fmt.Sprintf("the file would rename players who are not on this board, such as %s. A name shows on every board: "+
		"if the ids are only this file's, such as bibs, pass --id-prefix.", renamed[0]), nil
}
