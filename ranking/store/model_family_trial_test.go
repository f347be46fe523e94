package store

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const defaultTrials = 3

var trialSeeds = flag.Int("trial-seeds", defaultTrials, "how many random families with runs to test; each 3 have every aggregation")

func TestRandomRunsAndFinalPeriodsMatchAReplay(t *testing.T) {
	each(t, func(w *world) {
		exact := slices.DeleteFunc(everyCombination(), func(s ranking.Settings) bool { return s.Encoding != ranking.Exact })
		seen, finished, seeds, steps := map[string]int{}, 0, *trialSeeds, 150
		if redistest.LuaUnderRace(w.client) { // where the full size takes over a minute
			seeds, steps = 1, 30
		}
		for seed := range seeds {
			w.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				defer w.flush() // or the next family would start at this one's clock
				random := rand.New(rand.NewPCG(uint64(seed), 3))
				r := &trial{familyRun: &familyRun{modelRun: &modelRun{world: newWorld(t, w.client), random: random, seen: seen}, now: monday}}
				settings := exact[seed%3*12+random.IntN(12)]
				// Only a board without events is sure to meet the end of a period with no job having run.
				if settings.KeepRuns = seed%3 != seed/3%3; seed%2 == 0 {
					settings.Events = &ranking.EventRules{Kinds: modelEventKinds, Top: 1 + random.IntN(3)}
				}
				r.found(r.withDecimals(seed, settings))
				for _, b := range r.family {
					tiers, finalAfter := r.someTiers(b), pick(random, nil, new(1800), new(86_400))
					r.update(b, func(s *ranking.Settings) { s.Tiers, s.FinalAfter = tiers, finalAfter })
				}
				for step := range steps {
					r.where = fmt.Sprint("step ", step)
					r.step(step)
				}
				r.finish()
				finished++
			})
		}
		for _, rare := range []string{
			"judgement that moves an entry", "judgement in an ended period", "judgement that passes a final period by",
			"run before a fresh start", "granted claim", "write to a final period", "erasure from a final period",
		} {
			require.True(w, finished < defaultTrials || seen[rare] > 0, "no seed leads to a %s", rare)
		}
	})
}

// trial is a family's run in which runs are judged and periods become final.
type trial struct {
	*familyRun
	// runs are all but the erased ones, in order of arrival.
	runs []*modelAttempt
}

func (r *trial) step(step int) {
	// A clock that stands still would let runs, which take no version, arrive after later corrections.
	r.pass(time.Second)
	r.renotateSource()
	switch n := r.random.IntN(100); {
	case step >= 15 && !r.family[0].KeepRuns:
		r.keepRuns()
	case n < 7:
		r.pass(pick(r.random, time.Hour, day, day, day, 3*day))
	case n < 9:
		r.addFollower()
		r.settle(time.Time{}) // joining takes a minute
	case n < 10 && len(r.family) > 2:
		i := 1 + r.random.IntN(len(r.family)-1)
		must(r.Delete(r.Context(), r.family[i].Name))
		r.family = slices.Delete(r.family, i, i+1)
	default:
		before := r.tables()
		written, mayMove := r.writeAny()
		r.expectLeaders(true)
		r.recountTeams()
		r.checkChanges(before, written, mayMove)
	}
	r.compareAny()
	r.compareRuns()
	r.compareResults()
}

func (r *trial) pass(d time.Duration) {
	before := r.now
	r.familyRun.pass(d)
	r.settle(time.Time{})
	r.expectEnds(before)
}

// writeAny returns what [familyRun.writeAny] does.
func (r *trial) writeAny() (written *member, mayMove []*member) {
	source, b, player := r.family[0], r.turnTo(pick(r.random, r.family...)), r.runner()
	n := r.random.IntN(100)
	switch r.where += fmt.Sprintf(", write %d on %s", n, b.Name); {
	case n < 24:
		r.submitRuns()
		return source, nil
	case n < 32:
		r.proposeRun()
		return source, nil
	case n < 56:
		r.judgeRun()
		return source, nil
	case n < 59:
		r.setSegments(player)
		return source, nil
	case n < 65:
		r.correct()
	case n < 68:
		r.remove(player)
	case n < 71:
		r.equal(b.setBanned(player, true), must(r.Ban(r.Context(), r.name, player, nil)).Changed)
		b.named[player] = true
		r.spreadBans(player)
	case n < 75:
		r.spreadBans(r.unban(player))
	case n < 77:
		r.eraseRunner(player)
		return source, r.family
	case n < 78:
		r.reset(b)
		return b, []*member{b}
	case n < 81:
		r.moveClosesAt(b)
		return b, []*member{b}
	case n < 90:
		r.changeTerms(b)
		return b, []*member{b}
	case n < 93:
		r.finalize(b)
	default:
		r.claimReward(b)
	}
	return b, nil
}

// runner favours the players who have had a run.
func (r *trial) runner() string {
	if len(r.runs) == 0 || r.random.IntN(5) == 0 {
		return r.player()
	}
	return pick(r.random, r.runs...).player
}

func (r *trial) reset(b *member) {
	if _, err := r.Reset(r.Context(), r.name); !r.isRefusedAsFinal(b.ago(0), err) {
		require.NoError(r, err, r.where)
		if b.emptyPeriod(); len(r.family) == 1 {
			clear(b.receipts)
		}
	}
}

// update makes the same edit to the board and to its model.
func (r *trial) update(b *member, edit func(*ranking.Settings)) {
	must(r.Update(r.Context(), b.Name, edit))
	edit(&b.Settings)
	b.expire()
	r.settle(r.now)
}

// finish compares everything, and then looks for keys that are left behind.
func (r *trial) finish() {
	r.pass(time.Second)
	for _, b := range r.family {
		r.compareBoard(b, func(tableOf) bool { return true })
	}
	r.compareEvents()
	for _, b := range slices.Backward(r.family) {
		must(r.Delete(r.Context(), b.Name))
	}
	if len(r.strayKeys()) > 0 {
		r.resumeJobs() // a change of keep leaves one
	}
	r.requireTidy()
}
