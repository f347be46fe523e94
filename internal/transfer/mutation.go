package transfer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/internal/apiclient"
)

// callsPerRequest keeps a document well under the server's limits.
const callsPerRequest = 200

// mutation is a field of the API that has no form for a list, and that is safe to repeat.
type mutation struct {
	operation, field string
	arguments        []argument
	selection        string
}

type argument struct{ name, typeName string }

// callEach calls the field for each list of arguments, in order, and counts the answers that say "changed".
func (m mutation) callEach(ctx context.Context, client *apiclient.Client, calls [][]any) (changed int64, _ error) {
	for chunk := range slices.Chunk(calls, callsPerRequest) {
		document, variables := m.request(chunk)
		var data map[string]struct{ Changed bool }
		if err := client.Retry(ctx, func() error { return client.Do(ctx, document, variables, &data) }); err != nil {
			return changed, err
		}
		for _, result := range data {
			if result.Changed {
				changed++
			}
		}
	}
	return changed, nil
}

func (m mutation) request(calls [][]any) (document string, variables map[string]any) {
	var declarations, fields strings.Builder
	variables = map[string]any{}
	for n, values := range calls {
		fmt.Fprintf(&fields, " r%d: %s(", n, m.field)
		for i, argument := range m.arguments {
			variable := fmt.Sprint("v", len(variables))
			variables[variable] = values[i]
			fmt.Fprintf(&declarations, " $%s: %s", variable, argument.typeName)
			fmt.Fprintf(&fields, " %s: $%s", argument.name, variable)
		}
		fmt.Fprintf(&fields, ") { %s }", m.selection)
	}
	return fmt.Sprintf("mutation %s(%s) {%s }", m.operation, &declarations, &fields), variables
}
