package store

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

var familySeeds = flag.Int("family-seeds", 9, "how many random families to test; each 9 have every aggregation in every rank style")

// The names start and end alike, and the values have the signs that scopes are made of.
var (
	modelSegmentNames = []string{"clan", "an", "clan-2"}
	modelValueChoices = []string{"a", "ab", "Z", "%d=#1./é"}
)

func TestRandomOperationsOnAFamilyMatchARecomputation(t *testing.T) {
	each(t, func(w *world) {
		exact := slices.DeleteFunc(everyCombination(), func(s ranking.Settings) bool { return s.Encoding != ranking.Exact })
		seen, finished := map[string]int{}, 0
		for seed := range *familySeeds {
			// Under the race detector the embedded store takes several seconds for each.
			if redistest.LuaUnderRace(w.client) && seed%9 != 7 {
				continue
			}
			w.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				defer w.flush() // or the next family would start at this one's clock
				random := rand.New(rand.NewPCG(uint64(seed), 2))
				r := &familyRun{modelRun: &modelRun{world: newWorld(t, w.client), random: random, seen: seen}, now: monday}
				r.found(r.withDecimals(seed, exact[seed%9*4+seed%4]))
				for step := range 100 {
					r.where = fmt.Sprint("step ", step)
					r.step()
				}
				r.finish()
				finished++
			})
		}
		for _, rare := range []string{
			"replay with followers", "score that a follower skips", "sum that only a follower refuses", "write to an ended period",
			"change of values that a closed board misses", "result that outlasts its table", "clamped team", "tie between teams",
		} {
			require.True(w, finished < 9 || seen[rare] > 0, "no seed leads to a %s", rare)
		}
	})
}

// familyRun is a run on a source and its followers. It turns the run of one board to each in turn.
type familyRun struct {
	*modelRun
	// family has the source first, and then its followers by name.
	family []*member
	// now is the clock, but for the microseconds that writes take.
	now time.Time
}

// member is a board's model, and what the run has last seen of the board itself.
type member struct {
	*modelBoard
	version int64
	// owesReset is set while the board may not have announced its period, which takes a version.
	owesReset bool
	// named are the players who have had a row or a ban, and whose erasure may so take a version.
	named map[string]bool
	// events are those that wait, and endedAt the last ClosesAt that one told of.
	events  []modelEvent
	endedAt *time.Time
}

func (r *familyRun) turnTo(b *member) *member {
	r.model, r.name = b.modelBoard, b.Name
	return b
}

func (r *familyRun) isClosed(b *member) bool { return b.ClosesAt != nil && !r.now.Before(*b.ClosesAt) }

// found creates a source with segments and two followers.
func (r *familyRun) found(settings ranking.Settings) {
	settings.Name, settings.Segments = "source", []ranking.Segment{r.segment(0), r.segment(1)}
	r.join(settings)
	r.addFollower()
	r.addFollower()
}

func (r *familyRun) segment(n int) ranking.Segment {
	segment := ranking.Segment{Name: modelSegmentNames[n]}
	if n == 0 || r.random.IntN(2) == 0 {
		segment.Teams = &ranking.TeamRules{Best: pick(r.random, nil, new(1), new(2), new(3)), Least: pick(r.random, 1, 1, 2, 3)}
	}
	return segment
}

// addFollower may take the name of one that was deleted.
func (r *familyRun) addFollower() {
	settings := r.family[0].Settings
	settings.Source, settings.Name, settings.ClosesAt = new(settings.Name), "to-"+pick(r.random, "a", "b", "c"), nil
	settings.KeepRuns, settings.MaxRuns, settings.Tiers, settings.FinalAfter = false, nil, nil, nil
	settings.Rounding = ranking.NoRounding
	settings.Aggregation = pick(r.random, ranking.Best, ranking.Latest, ranking.Sum)
	settings.Ranks = pick(r.random, ranking.Unique, ranking.Shared, ranking.Dense)
	settings.OpensAt = pick(r.random, nil, nil, nil, new(r.now.Add(day)))
	if !slices.ContainsFunc(r.family, func(b *member) bool { return b.Name == settings.Name }) {
		r.join(settings)
	}
}

// join creates the board, with a schedule and a league of its own.
func (r *familyRun) join(settings ranking.Settings) {
	settings.Schedule, settings.League = nil, nil
	if r.random.IntN(4) > 0 {
		keep, size := pick(r.random, nil, new(0), new(1), new(2)), 2+r.random.IntN(3)
		promote := r.random.IntN(size)
		settings.Schedule = &ranking.Schedule{Unit: ranking.Day, Length: pick(r.random, 1, 1, 2, 3), Anchor: monday, Keep: keep}
		rules := ladder(size, promote, r.random.IntN(size-promote+1), nil).League
		rules.Divisions[2].Promote, rules.Divisions[2].Demote = 1, r.random.IntN(2)
		settings.League = pick(r.random, nil, rules, rules, rules)
	}
	must(r.Create(r.Context(), settings))
	b := &member{modelBoard: newModelBoard(settings), owesReset: settings.Schedule != nil, named: map[string]bool{}}
	if settings.Source != nil {
		b.source, b.values = r.family[0].modelBoard, r.family[0].values
	}
	r.family = append(r.family, b)
	slices.SortFunc(r.family, func(a, b *member) int { return strings.Compare(a.Name, b.Name) })
	r.pass(time.Minute)
}

// pass moves every board's clock on.
func (r *familyRun) pass(d time.Duration) {
	r.now = r.now.Add(d)
	for _, b := range r.family {
		r.turnTo(b).version = r.now.UnixMicro()
		r.travel(r.now)
		for b.Schedule != nil && !r.now.Before(b.startOf(-1)) {
			b.startPeriod()
			b.owesReset = true
		}
	}
}

// finish compares everything, and then looks for keys that are left behind.
func (r *familyRun) finish() {
	for _, b := range r.family {
		r.compareBoard(b, func(tableOf) bool { return true })
		r.setClosesAt(nil)
	}
	// Expired periods are dropped by the first score of a later one.
	r.pass(3 * day)
	r.turnTo(r.family[0])
	r.submit("last", 0, make([]int64, len(r.model.Tiebreakers))...)
	r.requireTidy()
	for _, b := range slices.Backward(r.family) {
		must(r.Delete(r.Context(), b.Name))
	}
	r.requireTidy()
}
