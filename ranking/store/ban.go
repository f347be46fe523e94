package store

import (
	"context"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

const maxReasonBytes = 1024

// Ban is a player whose scores a board refuses.
type Ban struct {
	PlayerID string
	Reason   *string
	At       time.Time

	store  *Store
	roster *roster
}

// Player returns the banned player's profile. The first call on a list reads all of its profiles at once.
func (b *Ban) Player(ctx context.Context) (*Player, error) {
	return b.roster.player(ctx, b.store, b.PlayerID)
}

// Ban refuses the player's scores and hides their entries, also on the board's followers, in the current period first.
// Final periods stay as they are.
// Success means finished. An interrupted ban goes on from where it stopped; see [Store.ResumeJobs].
func (s *Store) Ban(ctx context.Context, board, playerID string, reason *string) (*Moderation, error) {
	if err := checkReason(reason); err != nil {
		return nil, err
	}
	return s.moderate(playerID, func() (boards.Moderated, error) { return s.admin.Ban(ctx, board, playerID, reason) })
}

func checkReason(reason *string) error {
	if reason != nil && len(*reason) > maxReasonBytes {
		return ranking.Errorf(ranking.LimitExceeded, "reason: is %d bytes, and the limit is %d", len(*reason), maxReasonBytes)
	}
	return nil
}

// Unban lifts a ban, and puts back the entries that were not removed or reset meanwhile, where they stood.
func (s *Store) Unban(ctx context.Context, board, playerID string) (*Moderation, error) {
	return s.moderate(playerID, func() (boards.Moderated, error) { return s.admin.Unban(ctx, board, playerID) })
}

// Bans returns up to first of the board's bans, by player id, starting after the given one.
func (t *Table) Bans(ctx context.Context, first int, after string) ([]*Ban, error) {
	if err := checkCount("first", first, 0); err != nil || first == 0 {
		return nil, err
	}
	stored, err := t.table.Rules.Board.Bans(ctx, after, first)
	return t.bansOf(stored), err
}

// Ban returns the board's own ban of the player, or nil.
func (t *Table) Ban(ctx context.Context, playerID string) (*Ban, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return nil, err
	}
	stored, err := t.table.Rules.Board.BansOf(ctx, playerID)
	if len(stored) == 0 {
		return nil, err
	}
	return t.bansOf(stored)[0], nil
}

func (t *Table) bansOf(stored []boards.Ban) (bans []*Ban) {
	players := &roster{}
	for _, ban := range stored {
		bans = append(bans, &Ban{PlayerID: ban.PlayerID, Reason: ban.Reason, At: ban.At, store: t.store, roster: players})
		players.ids = append(players.ids, ban.PlayerID)
	}
	return bans
}
