package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelFinal is what a final period keeps. Its times are whole seconds, as each step of a trial takes one.
type modelFinal struct {
	at     time.Time
	tiers  []ranking.Tier
	claims map[string]modelClaim // by player
}

type modelClaim struct {
	key string
	at  time.Time
}

// end is nil if the period has none yet.
func (m *model) end() *time.Time {
	if m.Schedule == nil {
		return m.ClosesAt
	}
	return new(m.startOf(len(m.periods) - 2 - slices.Index(m.periods, m)))
}

func (m *model) makeFinal(at time.Time) {
	if m.final == nil {
		m.final = &modelFinal{at: at, tiers: m.Tiers, claims: map[string]modelClaim{}}
	}
}

// tierOf names the tier of a player who has a row in one of the period's tables, or nothing.
func (m *model) tierOf(scope ranking.Scope, player string) string {
	tiers, table := m.Tiers, m.in(scope)
	if m.final != nil {
		tiers = m.final.tiers
	}
	e, rank := table.shown[player], *table.rank(player)
	percentRank := rank
	if m.Ranks == ranking.Dense {
		percentRank = table.rankOf(e.columns, 0, ranking.Shared)
	}
	for _, tier := range tiers {
		switch {
		case tier.Division != nil && *tier.Division != scope.Division:
		case tier.Rank != nil && rank <= *tier.Rank,
			tier.Percent != nil && float64(100*percentRank) <= *tier.Percent*float64(len(table.shown)),
			tier.Score != nil && m.compareColumns(e.columns, append([]int64{must(tier.Score.Units(m.Decimals))}, e.columns[1:]...)) <= 0:
			return tier.Name
		}
	}
	return ""
}

// reward prints what lineOfReward does, or nothing if the player has none.
func (m *model) reward(player string) string {
	scope, isSeated := m.seats[player]
	if m.final == nil || m.shown[player] == nil || m.League != nil && !isSeated || m.tierOf(scope, player) == "" {
		return ""
	}
	table := m.in(scope)
	row := slices.Index(table.sorted(), m.shown[player])
	return fmt.Sprintln(m.label(), table.lines()[row], m.tierOf(scope, player), m.final.claims[player].at.Unix())
}

func lineOfReward(reward *Reward) string {
	var claimedAt time.Time
	if reward.ClaimedAt != nil {
		claimedAt = *reward.ClaimedAt
	}
	return fmt.Sprintln(labelOf(reward.Period), linesOf(reward.Entry)[0], reward.Tier.Name, claimedAt.Unix())
}

// label tells the period from the board's others.
func (m *model) label() string {
	if m.Schedule == nil {
		return labelOf(nil)
	}
	return labelOf(&ranking.Period{End: *m.end()})
}

func labelOf(period *ranking.Period) string {
	if period == nil {
		return "ever"
	}
	return period.End.UTC().Format(time.DateOnly)
}

func (r *modelRun) isRefusedAsFinal(m *model, err error) bool {
	if m.final != nil {
		r.equal(ranking.Closed, ranking.CodeOf(err))
		r.seen["write to a final period"]++
	}
	return m.final != nil
}

// settle makes final what the clock has. It takes the time of the change that may have brought that about.
func (r *trial) settle(changedAt time.Time) {
	for _, b := range r.family {
		for _, m := range b.periods {
			if end := m.end(); end != nil && b.FinalAfter != nil {
				if due := end.Add(time.Duration(*b.FinalAfter) * time.Second); !due.After(r.now) {
					m.makeFinal(slices.MaxFunc([]time.Time{due, changedAt}, time.Time.Compare))
				}
			}
		}
	}
}

// changeTerms changes one of the settings about runs, results and keep.
func (r *trial) changeTerms(b *member) {
	switch n := r.random.IntN(9); {
	case n < 3 || len(b.Tiers) == 0:
		tiers := r.someTiers(b)
		r.update(b, func(s *ranking.Settings) { s.Tiers = tiers })
	case n < 6:
		seconds := pick(r.random, nil, new(0), new(1800), new(86_400), new(86_400))
		r.update(b, func(s *ranking.Settings) { s.FinalAfter = seconds })
	case b.KeepRuns && (n < 7 || b.Schedule == nil):
		limit := pick(r.random, nil, new(2), new(4))
		r.update(b, func(s *ranking.Settings) { s.MaxRuns = limit })
	case b.Schedule != nil:
		keep := pick(r.random, nil, new(0), new(1), new(3))
		r.update(b, func(s *ranking.Settings) { s.Schedule.Keep = keep })
	}
}

func (r *trial) someTiers(b *member) []ranking.Tier {
	tiers := make([]ranking.Tier, 1+r.random.IntN(3))
	for i := range tiers {
		tiers[i] = pick(r.random,
			ranking.Tier{Rank: new(1 + r.random.IntN(3))},
			ranking.Tier{Percent: new(pick(r.random, 25.0, 50, 100))},
			ranking.Tier{Score: new(ranking.ScoreFromUnits(r.random.Int64N(3)-1, b.Decimals))})
		if tiers[i].Name = fmt.Sprint("tier ", i, " at ", r.now.Unix()); b.League != nil && r.random.IntN(3) == 0 {
			tiers[i].Division = new(pick(r.random, "silver", "bronze"))
		}
	}
	return tiers
}

// moveClosesAt never closes the source, which would leave too few scores.
func (r *trial) moveClosesAt(b *member) {
	at := pick(r.random, nil, new(r.now), new(r.now.Add(day)))
	if b.source == nil || b.OpensAt != nil && !b.OpensAt.Before(r.now) || at == nil && b.ClosesAt == nil {
		return
	}
	edit := func(s *ranking.Settings) { s.ClosesAt = at }
	if m := b.ago(0); m.final != nil {
		r.isRefusedAsFinal(m, errOf(r.Update(r.Context(), b.Name, edit)))
	} else {
		r.update(b, edit)
	}
}

func (r *trial) finalize(b *member) {
	ago := r.random.IntN(b.kept())
	m := b.ago(ago)
	_, err := r.Finalize(r.Context(), b.Name, new(b.startOf(ago)))
	if end := m.end(); end == nil || end.After(r.now) {
		r.equal(ranking.InvalidInput, ranking.CodeOf(err))
		return
	}
	require.NoError(r, err, r.where)
	m.makeFinal(r.now)
}

// claimReward looks for a player and period that have one, but takes any in the end.
func (r *trial) claimReward(b *member) {
	var ago int
	var player string
	for range 12 {
		if ago, player = r.random.IntN(b.kept()), r.runner(); b.ago(ago).reward(player) != "" {
			break
		}
	}
	m, key := b.ago(ago), pick(r.random, "k", "other key")
	claim, err := r.claim(player, b.startOf(ago), key)
	switch hasReward := m.reward(player) != ""; {
	case !hasReward && (!b.isOut(player) || ranking.CodeOf(err) == ranking.NotFound):
		r.equal(ranking.NotFound, ranking.CodeOf(err))
	case b.isOut(player):
		r.equal(ranking.PlayerBanned, ranking.CodeOf(err))
	default:
		if _, isClaimed := m.final.claims[player]; !isClaimed {
			m.final.claims[player] = modelClaim{key, r.now}
			r.seen["granted claim"]++
		}
		require.NoError(r, err, r.where)
		r.equal([]any{m.final.claims[player].key == key, m.reward(player)}, []any{claim.Granted, lineOfReward(claim.Reward)})
	}
}

// eraseRunner learns from each final period's whole table the id that all its tables must have in the player's place.
func (r *trial) eraseRunner(player string) {
	var putBack []func()
	for _, b := range r.family {
		b.dropEventsOf(player)
		for ago := range b.kept() {
			m := b.ago(ago)
			e := m.shown[player]
			if m.final == nil || e == nil {
				continue
			}
			row, seat := slices.Index(m.sorted(), e), m.seats[player]
			putBack = append(putBack, func() {
				r.turnTo(b)
				entries := must(must(r.table().PeriodsAgo(r.Context(), ago)).Entries(r.Context(), Range{First: new(100)})).Entries
				require.Greater(r, len(entries), row, r.where)
				require.NotEqual(r, player, entries[row].PlayerID, r.where)
				e.player, e.metadata = entries[row].PlayerID, ""
				if m.shown[e.player] = e; seat.Division != "" {
					m.seats[e.player] = seat
				}
				delete(m.final.claims, player)
				r.equal(ranking.NotFound, codeOf(r.claim(e.player, b.startOf(ago), "k")))
				r.seen["erasure from a final period"]++
			})
		}
	}
	r.eraseFromAll(player)
	for _, put := range putBack {
		put()
	}
	r.runs = slices.DeleteFunc(r.runs, func(run *modelAttempt) bool {
		if run.player == player && r.random.IntN(4) == 0 {
			r.equal(ranking.NotFound, codeOf(r.Judge(r.Context(), Judgement{Board: r.family[0].Name, RunID: run.id, Status: ranking.Counted})))
		}
		return run.player == player
	})
	r.expectLeaders(false)
}

// compareResults checks when one period became final, the tiers in one of its tables, and one player's rewards.
func (r *trial) compareResults() {
	b, ctx, player := r.turnTo(pick(r.random, r.family...)), r.Context(), r.runner()
	ago := r.random.IntN(b.kept())
	m, whole := b.ago(ago), must(r.table().PeriodsAgo(ctx, ago))
	finalAt := must(whole.FinalAt(ctx))
	if r.equal(m.final != nil, finalAt != nil); finalAt != nil {
		r.equal(m.final.at, finalAt.Truncate(time.Second))
	}

	scope := pick(r.random, ranking.Scope{}, m.seats[player], pick(r.random, m.scopes()...))
	for _, e := range must(must(whole.AssumeIn(scope)).Entries(ctx, Range{First: new(100)})).Entries {
		var name string
		if tier := must(e.Tier(ctx)); tier != nil {
			name = tier.Name
		}
		r.equal(m.tierOf(scope, e.PlayerID), name)
	}

	var want, got []string
	first, before := 1+r.random.IntN(3), pick(r.random, nil, nil, new(b.startOf(ago)))
	for ago := range b.kept() {
		if line := b.ago(ago).reward(player); line != "" && len(want) < first && (before == nil || b.Schedule == nil || b.startOf(ago).Before(*before)) {
			want = append(want, line)
		}
	}
	for _, reward := range must(whole.Rewards(ctx, player, first, before)) {
		got = append(got, lineOfReward(reward))
	}
	r.equal(want, got)
}
