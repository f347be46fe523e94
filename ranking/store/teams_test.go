package store

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var clans = ranking.Scope{Segment: "clan"}

func byClan(rules ranking.TeamRules) []ranking.Segment {
	return []ranking.Segment{{Name: "clan", Teams: &rules}}
}

func TestATeamIsItsBestEntries(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{Segments: byClan(ranking.TeamRules{Best: new(2)})})
		for i, score := range []int64{10, 8, 7, 9, 9} {
			w.submitIn("clan", []string{"owls", "foxes"}[i/3], fmt.Sprint("p", i), score)
		}
		w.requireRowsIn(clans, "1 owls 18", "2 foxes 18")
		owls := must(w.in(clans).Entry(ctx, "owls"))
		w.submit("p2", 8)
		require.True(w, owls.Same(must(w.in(clans).Entry(ctx, "owls"))))

		must(w.Ban(ctx, w.name, "p0", nil))
		w.requireRowsIn(clans, "1 foxes 18", "2 owls 16")
		must(w.Unban(ctx, w.name, "p0"))
		w.requireRowsIn(clans, "1 foxes 18", "2 owls 18")

		must(w.UpdatePlayer(ctx, "clan:owls", PlayerUpdate{SetName: true, Name: new("The Owls")}))
		require.Equal(w, "The Owls", *must(owls.Player(ctx)).Name)
		require.Nil(w, must(owls.Segment("clan")))
	})
}

func TestATeamNeedsEnoughEntries(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Order: ranking.Asc, Segments: byClan(ranking.TeamRules{Best: new(3), Least: 3})})
		w.submitIn("clan", "owls", "ant", 5)
		w.submitIn("clan", "owls", "bee", 6)
		w.requireRowsIn(clans)
		w.submitIn("clan", "owls", "cat", 7)
		w.requireRowsIn(clans, "1 owls 18")
		w.assign("ant", "clan", "")
		w.requireRowsIn(clans)
	})
}

func TestTeamsThatChangeInOneStepStandInByteOrder(t *testing.T) {
	each(t, func(w *world) {
		for _, move := range [][2]string{{"Zebras", "apes"}, {"apes", "Zebras"}} {
			w.start(ranking.Settings{Segments: byClan(ranking.TeamRules{})})
			w.submitIn("clan", move[0], "stays", 5)
			w.submitIn("clan", move[0], "moves", 5)
			w.assign("moves", "clan", move[1])
			w.requireRowsIn(clans, "1 Zebras 5", "2 apes 5")
		}
	})
}

func TestATeamsSumIsExactAndShownClamped(t *testing.T) {
	each(t, func(w *world) {
		for _, order := range []ranking.Order{ranking.Desc, ranking.Asc} {
			for _, extreme := range []int64{math.MaxInt64, math.MinInt64} {
				w.start(ranking.Settings{Order: order, Segments: byClan(ranking.TeamRules{})})
				sign := extreme / max(extreme, -(extreme+1))
				for i, score := range []int64{extreme, extreme, 3 * sign} {
					w.submitIn("clan", "owls", fmt.Sprint("p", i), score)
				}
				w.assign("p0", "clan", "")
				w.requireRowsIn(clans, fmt.Sprint("1 owls ", extreme))
				w.assign("p1", "clan", "")
				w.requireRowsIn(clans, fmt.Sprint("1 owls ", 3*sign))
			}
		}
	})
}
