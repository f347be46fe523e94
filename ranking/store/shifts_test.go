package store

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestShiftsDoWhatTheirMovesDoInTurn(t *testing.T) {
	t.Parallel()
	for _, settings := range []ranking.Settings{{}, {Ranks: ranking.Shared}, {Ranks: ranking.Dense}, {Ranks: ranking.Dense, Order: ranking.Asc}} {
		w, random := newWorld(t, redistest.Embedded(t)), rand.New(rand.NewPCG(1, 1))
		settings.Aggregation = ranking.Latest
		w.start(settings)
		score := func(player string) {
			must(w.Submit(t.Context(), Submission{Board: w.name, PlayerID: player, Score: ranking.Whole(random.Int64N(15))}))
		}
		var staying []string
		for i := range 12 {
			staying = append(staying, fmt.Sprint("stays", i))
			score(staying[i])
		}
		entries := must(w.table().Among(t.Context(), staying)).Entries
		feed := must(w.Follow(t.Context(), w.name))
		defer feed.Close()
		for i := range 60 {
			if player := fmt.Sprint("moves", random.IntN(8)); i%4 == 3 {
				must(w.Remove(t.Context(), Removal{Board: w.name, PlayerID: player}))
			} else {
				score(player)
			}
		}

		for moves := must(feed.Check(t.Context())); len(moves) > 0; moves = moves[1:] {
			for _, e := range entries {
				inTurn := e.Clone()
				for i, c := range moves {
					if c.Shift(inTurn); i%7 == 0 {
						atOnce := e.Clone()
						ShiftsOf(moves[:i+1]).Shift(atOnce)
						require.Equal(t, []any{inTurn.Rank, inTurn.place}, []any{atOnce.Rank, atOnce.place})
					}
				}
				moves[0].Shift(e)
			}
		}
	}
}
