package boards

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const boardsPerSpot = 250

// MayList returns those of the boards whose current period may list the player. It costs two round trips for all of them, and opens none.
func (r *Registry) MayList(ctx context.Context, playerID string, names []string) (found []string, _ error) {
	located, boards, err := r.keysOfAll(ctx, names)
	if err != nil {
		return nil, err
	}
	perCall := boardsPerSpot
	if r.Link.IsCluster() {
		perCall = 1
	}
	var calls []scripts.Call
	for chunk := range slices.Chunk(boards, perCall) {
		script := &scripts.Spot{Player: playerID}
		for _, k := range chunk {
			script.Boards = append(script.Boards, scripts.Spotted{State: k.State(), CompositeOrder: k.Table(firstTable).Order, Nothing: k.Nothing(), Base: k.Base})
		}
		calls = append(calls, scripts.For(script))
	}
	replies, err := r.Link.ReadAll(ctx, calls)
	if err != nil {
		return nil, err
	}
	for i, name := range located {
		if replies[i/perCall].Bool(i % perCall) {
			found = append(found, name)
		}
	}
	return found, nil
}

// keysOfAll returns the names that have a location, and the keys of each.
func (r *Registry) keysOfAll(ctx context.Context, names []string) (located []string, boards []keys.Board, _ error) {
	locations, err := r.locateAll(ctx, names)
	for i, name := range names {
		if location := locations.Text(i); location != "" {
			located, boards = append(located, name), append(boards, r.Keys.Board(keys.Location(location)))
		}
	}
	return located, boards, err
}
