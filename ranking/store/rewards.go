package store

import (
	"cmp"
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// FinalAt returns when the table's period became final, or nil. From then on none of its tables changes,
// except that an erased player's row gets a random id.
func (t *Table) FinalAt(ctx context.Context) (*time.Time, error) { return t.table.FinalAt(ctx) }

// WasFinalAt is [Table.FinalAt] as of the call that returned the table. If it is set, the table's Total and
// all that is read from it are the final ones, in whatever order the calls are made.
func (t *Table) WasFinalAt(ctx context.Context) (*time.Time, error) {
	return boards.Snapshot{Table: t.table, Version: t.Version, Now: t.takenAt}.WasFinalAt(ctx)
}

// Finalize makes the ended period that contains periodAt final, and returns it. A board without a schedule
// needs no periodAt, and ends at its ClosesAt. Repeating the call changes nothing.
func (s *Store) Finalize(ctx context.Context, board string, periodAt *time.Time) (*Table, error) {
	return s.writeTo(ctx, board, func(b *boards.Board) (boards.Snapshot, error) { return b.Finalize(ctx, periodAt) })
}

// Tier returns the first tier whose bound the entry meets in the table that it was read from, or nil.
// It is shared, and must not be changed. A final period has the tiers that it had when it became so.
func (e *Entry) Tier(ctx context.Context) (*ranking.Tier, error) {
	tiers, err := e.table.Tiers(ctx)
	return e.tierAmong(tiers), err
}

func (e *Entry) tierAmong(tiers []ranking.Tier) *ranking.Tier {
	for i := range tiers {
		if tier := &tiers[i]; (tier.Division == nil || *tier.Division == e.table.Scope.Division) && e.meets(tier) {
			return tier
		}
	}
	return nil
}

func (e *Entry) meets(tier *ranking.Tier) bool {
	switch {
	case tier.Rank != nil:
		return e.Rank <= *tier.Rank
	case tier.Percent != nil:
		return e.TopPercent() <= *tier.Percent
	}
	bound, _ := e.table.Rules.Settings.Units(*tier.Score) // checked when it was set
	return e.table.Rules.Compare(e.columns[:1], []int64{bound}) <= 0
}

// Reward is a tier reached in a final period: in the player's league if the board has leagues, else in the whole table.
type Reward struct {
	// Period is nil without a schedule.
	Period    *ranking.Period
	Entry     *Entry
	Tier      *ranking.Tier
	ClaimedAt *time.Time
}

// rewardOf returns nil if the result reaches no tier.
func (s *Store) rewardOf(result boards.Outcome, playerID string) *Reward {
	row := result.Row
	entry := s.entryAfter(&row.Move, row.Table, playerID, row.Note)
	tier := entry.tierAmong(result.Tiers)
	if tier == nil {
		return nil
	}
	return &Reward{Period: row.Table.Period, Entry: entry, Tier: tier, ClaimedAt: row.ClaimedAt}
}

// Rewards returns up to first of the player's, the latest first. It looks at the board's last 1,000
// kept periods that start before the given time, or at the last 1,000 if that is nil.
func (t *Table) Rewards(ctx context.Context, playerID string, first int, before *time.Time) (rewards []*Reward, _ error) {
	if err := cmp.Or(ranking.ValidatePlayerID("playerId", playerID), checkCount("first", first, 0)); err != nil || first == 0 {
		return nil, err
	}
	current, _, err := t.table.Rules.Board.Current(ctx)
	if err != nil {
		return nil, err
	}
	players := &roster{ids: []string{playerID}}
	for result, err := range current.Rules.Results(ctx, playerID, before) {
		if err != nil {
			return nil, err
		}
		if reward := t.store.rewardOf(result, playerID); reward != nil {
			reward.Entry.roster = players
			if rewards = append(rewards, reward); len(rewards) == first {
				break
			}
		}
	}
	return rewards, nil
}

// ClaimRequest names a reward to pay.
type ClaimRequest struct {
	Board, PlayerID string
	// PeriodAt is any instant of the period. A board without a schedule needs none.
	PeriodAt *time.Time
	// IdempotencyKey is required, and remembered for as long as the period is kept.
	IdempotencyKey string
}

// Claim is the answer to a [ClaimRequest].
type Claim struct {
	// Granted is true for the first claim, and for any that repeats its key. Pay then, under that key.
	Granted bool
	Reward  *Reward
}

// Claim grants a reward once. It is [ranking.NotFound] if there is none, or not yet, and [ranking.PlayerBanned] while the player is.
func (s *Store) Claim(ctx context.Context, c ClaimRequest) (*Claim, error) {
	if c.IdempotencyKey == "" {
		return nil, ranking.Errorf(ranking.InvalidInput, "idempotencyKey: is empty")
	}
	if err := cmp.Or(ranking.ValidatePlayerID("playerId", c.PlayerID), ranking.ValidateText("idempotencyKey", c.IdempotencyKey, maxIdempotencyKeyBytes)); err != nil {
		return nil, err
	}
	return boards.On(ctx, s.boards, c.Board, func(b *boards.Board) (*Claim, error) {
		result, err := b.ResultToClaim(ctx, c.PlayerID, c.PeriodAt)
		if err != nil {
			return nil, err
		}
		claim := &Claim{Reward: s.rewardOf(result, c.PlayerID)}
		if claim.Reward == nil {
			return nil, boards.ErrNoReward
		}
		if claim.Reward.ClaimedAt, claim.Granted, err = b.Claim(ctx, result, c.PlayerID, c.IdempotencyKey); err != nil {
			return nil, err
		}
		return claim, nil
	})
}
