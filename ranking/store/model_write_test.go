package store

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func everyCombination() (all []ranking.Settings) {
	for _, aggregation := range []ranking.Aggregation{ranking.Best, ranking.Latest, ranking.Sum} {
		for _, style := range []ranking.RankStyle{ranking.Unique, ranking.Shared, ranking.Dense} {
			base := ranking.Settings{Order: ranking.Desc, Aggregation: aggregation, Ranks: style, Encoding: ranking.Composite}
			if style != ranking.Dense {
				all = append(all, base)
			}
			for _, order := range []ranking.Order{ranking.Desc, ranking.Asc} {
				base.Order, base.Encoding, base.Tiebreakers = order, ranking.Exact, nil
				all = append(all, base)
				base.Tiebreakers = []ranking.Tiebreaker{{Name: "a", Order: ranking.Asc}, {Name: "b", Order: ranking.Desc}}
				all = append(all, base)
			}
		}
	}
	return all
}

func TestRandomOperationsMatchAPlainSort(t *testing.T) {
	each(t, func(w *world) {
		seen := map[string]int{}
		for seed, settings := range everyCombination() {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			if settings.Encoding == ranking.Exact {
				settings.Schedule = pick(random, nil, daily, &ranking.Schedule{Unit: ranking.Day, Keep: new(1)})
			}
			run := &modelRun{world: w, random: random, seen: seen}
			if seed%3 == 0 { // the others stay at the plain level
				settings = run.withDecimals(seed, settings)
			}
			w.start(settings)
			settings.Name = w.name
			run.model = newModelBoard(settings)
			if settings.Schedule != nil {
				w.travel(run.today().Add(time.Hour))
			}
			for step := range 45 {
				run.where = fmt.Sprintf("seed %d, step %d, %+v", seed, step, settings)
				run.renotate(run.model)
				run.write()
				run.read()
			}
			must(w.Delete(w.Context(), w.name))
			w.requireTidy()
			w.flush() // or the next board would start at this one's clock
		}
		for _, rare := range []string{"replay", "replay in a later period", "conflict", "erased entry", "write to an ended period", "replay of a rounded score"} {
			require.Positive(w, seen[rare], "no seed leads to a %s", rare)
		}
	})
}

func (w *world) flush() {
	for key := range w.contents() {
		w.client.Del(w.Context(), key)
	}
}

type modelRun struct {
	*world
	model  *modelBoard
	random *rand.Rand
	// notation picks formats, roundings and stray digits, or is nil. It is apart, so that they change no other choice.
	notation *rand.Rand
	where    string
	seen     map[string]int
	// keyed are the submissions so far that had an idempotency key.
	keyed []Submission
	// outdated is a version from before the board's last reset or new period.
	outdated int64
	names    modelNames
}

func (r *modelRun) today() time.Time { return r.model.startOf(0) }

// period picks a kept period, mostly the current one, and returns it with its start.
func (r *modelRun) period() (*model, time.Time) {
	ago := pick(r.random, 0, r.random.IntN(r.model.kept()))
	return r.model.ago(ago), r.model.startOf(ago)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (r *modelRun) equal(want, got any) {
	r.Helper()
	require.Equal(r, want, got, r.where)
}

func (r *modelRun) player() string {
	return pick(r.random, "a", "ab", "b", "Z", "é", "007", "a b", "{x}", "%d", "😀")
}

func (r *modelRun) columns() []int64 {
	columns := make([]int64, len(r.model.Orders()))
	for i := range columns {
		switch {
		case r.random.IntN(8) > 0:
			columns[i] = r.random.Int64N(3) - 1
		case r.model.Encoding == ranking.Composite:
			columns[i] = pick[int64](r.random, -900_719, 900_719)
		default:
			columns[i] = pick[int64](r.random, -1<<63, 1<<63-1, 1<<53+1, 1<<32, 1-1<<32, 255)
		}
	}
	return columns
}

func (r *modelRun) candidate(periodStart time.Time) Submission {
	score, tiebreakers := r.withStrayDigits(r.columns())
	s := Submission{
		Board: r.name, PlayerID: r.player(), Score: score, Tiebreakers: tiebreakers,
		Metadata: []byte(pick(r.random, "", `{"n":1}`, `{"n":9007199254740993}`)),
	}
	if r.random.IntN(3) == 0 || !periodStart.Equal(r.today()) {
		s.AchievedAt = new(periodStart.Add(time.Duration(r.random.IntN(3)) * time.Second))
	}
	return s
}

func timeOf(s Submission) time.Time { return *cmp.Or(s.AchievedAt, &time.Time{}) }

func (b *modelBoard) entryOf(s Submission) modelEntry {
	columns, _ := b.columnsOf(s)
	return modelEntry{player: s.PlayerID, columns: columns, metadata: string(s.Metadata), at: timeOf(s)}
}

func (r *modelRun) write() {
	b, ctx, player := r.model, r.Context(), r.player()
	switch n := r.random.IntN(46); {
	case n < 28:
		r.submitSome()
	case n < 32:
		r.correct()
	case n < 35:
		r.remove(player)
	case n < 37:
		r.equal(b.setBanned(player, true), must(r.Ban(ctx, r.name, player, nil)).Changed)
	case n < 40:
		r.unban(player)
	case n < 41:
		r.erase(player, b)
	case n < 42:
		r.resetAsSeen()
		b.emptyPeriod()
		clear(b.receipts)
	case b.Schedule != nil:
		r.outdated = r.table().Version
		b.startPeriod()
		r.travel(r.today().Add(time.Hour))
	}
}

func (r *modelRun) remove(player string) {
	m, periodAt := r.period()
	if removal, err := r.Remove(r.Context(), Removal{Board: r.name, PlayerID: player, PeriodAt: &periodAt}); !r.isRefusedAsFinal(m, err) {
		r.equal(m.remove(player), must(removal, err).Changed)
	}
}

// unban prefers a player who is banned, and returns the one that it took.
func (r *modelRun) unban(player string) string {
	for _, banned := range must(r.table().Bans(r.Context(), 1, "")) {
		player = banned.PlayerID
	}
	r.equal(r.model.setBanned(player, false), must(r.Unban(r.Context(), r.name, player)).Changed)
	return player
}

func (r *modelRun) erase(player string, from ...*modelBoard) {
	kept, stored := 0, 0
	for _, b := range from {
		keptThere, storedThere := b.erase(player)
		kept, stored = kept+keptThere, stored+storedThere
	}
	delete(r.names.plain, player)
	removed := must(r.Erase(r.Context(), player))
	require.True(r, kept <= removed && removed <= stored, "an expired period counts until a score drops it: %s", r.where)
	r.seen["erased entry"] += removed
}

func (r *modelRun) correct() {
	m, periodAt := r.period()
	s := r.candidate(periodAt)
	e := m.entryOf(s)
	correction := Correction{
		Board: r.name, PlayerID: e.player, Score: s.Score, Tiebreakers: s.Tiebreakers, Metadata: []byte(cmp.Or(e.metadata, "null")),
		AchievedAt: s.AchievedAt, PeriodAt: &periodAt,
	}
	correction.IfAchievedAt = r.timeToConfirm(m, correction)
	result, err := r.SetScore(r.Context(), correction)
	if r.isRefusedAsFinal(m, err) {
		return
	}
	if r.equal(map[bool]ranking.Code{true: ranking.PlayerBanned}[m.isOut(e.player)], ranking.CodeOf(err)); err != nil {
		return
	}
	if m != m.ago(0) {
		r.seen["write to an ended period"]++
	}
	old := m.shown[e.player]
	if s.AchievedAt == nil {
		if e.at = result.Entry.AchievedAt; old != nil {
			e.at = old.at
		}
	}
	if old != nil && slices.Equal(old.columns, e.columns) && old.at.Equal(e.at) {
		r.equal(old.metadata != e.metadata, result.Changed)
		old.metadata = e.metadata
	} else {
		m.put(e)
	}
	m.startAfresh(e.player)
	r.equal(m.rank(e.player), &result.Entry.Rank)
}

func (r *modelRun) submitSome() {
	submissions := r.list(func() Submission { return r.candidate(r.today()) })
	before := r.table().Version
	for i, outcome := range r.SubmitAll(r.Context(), submissions) {
		s := submissions[i]
		id := [2]string{s.PlayerID, s.IdempotencyKey}
		if receipt := r.model.receipts[id]; receipt != nil {
			r.checkRepeat(receipt, s, outcome)
		} else if r.checkFirst(s, outcome, before); outcome.Err == nil && s.IdempotencyKey != "" {
			r.model.receipts[id] = &modelReceipt{submission: s, result: summaryOf(outcome.Result)}
		}
	}
}

// list gives some candidates an idempotency key, and swaps some for repeats.
func (r *modelRun) list(candidate func() Submission) (submissions []Submission) {
	for range 1 + r.random.IntN(4) {
		s := candidate()
		switch n := r.random.IntN(8); {
		case n == 0 && len(r.keyed) > 0:
			s = pick(r.random, r.keyed...)
		case n < 3:
			s.IdempotencyKey = pick(r.random, "k", "other key")
			r.keyed = append(r.keyed, s)
		}
		submissions = append(submissions, s)
	}
	return submissions
}

// summaryOf is what a replay must repeat. A receipt holds no metadata.
func summaryOf(result *Result) string {
	entry := result.Entry.Clone()
	entry.Metadata = nil
	return fmt.Sprint(linesOf(entry), result.Changed, *cmp.Or(result.PreviousRank, new(0)), result.Version, result.Table.ID())
}

func (r *modelRun) checkRepeat(receipt *modelReceipt, s Submission, outcome Outcome) {
	if !isRepeat(receipt.submission, s) {
		r.equal(ranking.IdempotencyConflict, ranking.CodeOf(outcome.Err))
		r.seen["conflict"]++
		return
	}
	require.NoError(r, outcome.Err, r.where)
	r.equal([]any{true, receipt.result}, []any{outcome.Result.Replayed, summaryOf(outcome.Result)})
	if columns, code := r.model.columnsOf(s); code != "" || r.model.scoresOf(columns)[0] != s.Score {
		r.seen["replay of a rounded score"]++
	}
	if r.seen["replay"]++; outcome.Result.Table.ID() != r.table().ID() {
		r.seen["replay in a later period"]++
	}
}

// checkFirst takes the board's version before the score.
func (r *modelRun) checkFirst(s Submission, outcome Outcome, before int64) {
	m, e, timeIsGiven := r.model.ago(0), r.model.entryOf(s), s.AchievedAt != nil
	if _, code := m.columnsOf(s); code != "" {
		r.equal(code, ranking.CodeOf(outcome.Err))
		return
	}
	if timeIsGiven && e.at.Before(r.today()) {
		r.equal(ranking.Closed, ranking.CodeOf(outcome.Err))
		return
	}
	if !timeIsGiven && outcome.Err == nil {
		e.at = outcome.Result.Entry.AchievedAt // the store's clock, checked below
	}
	previous := m.rank(e.player)
	changed, code := m.submit(e, timeIsGiven)
	if r.equal(code, ranking.CodeOf(outcome.Err)); code != "" {
		return
	}
	r.equal([]any{changed, previous, false}, []any{outcome.Result.Changed, outcome.Result.PreviousRank, outcome.Result.Replayed})
	require.Contains(r, m.lines(), linesOf(outcome.Result.Entry)[0], r.where)
	if !changed || timeIsGiven {
		return
	}
	if arrival := time.UnixMicro(outcome.Result.Version); m.Encoding == ranking.Exact {
		require.True(r, outcome.Result.Version > before && e.at.Equal(arrival), r.where)
	} else {
		require.WithinRange(r, e.at, arrival.Add(-2*time.Second), arrival.Add(time.Minute), r.where)
	}
	for _, other := range m.shown {
		if other.player != e.player && slices.Equal(other.columns, m.shown[e.player].columns) {
			require.True(r, other.at.Before(e.at), "a newcomer passed a tie: %s", r.where)
		}
	}
}
