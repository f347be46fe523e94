package boards

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Ban is a player whose scores a board refuses.
type Ban struct {
	PlayerID string
	Reason   *string
	At       time.Time
}

// Ban bans the player, and hides their entries in the current period of the board and of each follower.
func (b *Board) Ban(ctx context.Context, playerID string, reason *string) (Moderated, error) {
	script := b.banScript(playerID, scripts.SetBan)
	reasonJSON, _ := json.Marshal(reason) // a string always encodes
	script.Reason = string(reasonJSON)
	return moderated(b.writeOnce(ctx, inCurrent(script)))
}

// Unban lifts the player's ban, and restores those entries where no other ban hides them.
func (b *Board) Unban(ctx context.Context, playerID string) (Moderated, error) {
	return moderated(b.writeOnce(ctx, inCurrent(b.banScript(playerID, scripts.LiftBan))))
}

// EraseBan lifts the ban of a player whose entries on the board are gone.
func (b *Board) EraseBan(ctx context.Context, playerID string) (Moderated, error) {
	return moderated(b.writeOnce(ctx, inCurrent(b.banScript(playerID, scripts.EraseBan))))
}

// MatchBan hides or restores the player's entries in those tables. Each follows the ban as it stands by then,
// so a ban and an unban that race still agree. It returns how many changed, and the last version.
func (b *Board) MatchBan(ctx context.Context, tables []keys.TableID, playerID string) (changed int, version int64, _ error) {
	return b.writeEach(ctx, tables, b.banScript(playerID, scripts.LeaveBan))
}

func (b *Board) banScript(playerID string, action scripts.BanAction) *scripts.Ban {
	return &scripts.Ban{Banned: b.Keys.BannedIDs(), Player: playerID, Action: action}
}

// IsBanned reports whether the board, or its source, bans the player.
func (b *Board) IsBanned(ctx context.Context, playerID string) (bool, error) {
	found, err := ownersWith(ctx, b.registry, playerID, appendHashes(nil, b, b.Rules().banHashes()))
	return len(found) > 0, err
}

func (r *Rules) banHashes() []keys.Key {
	if r.layout != nil && r.layout.SourceBans != nil {
		return []keys.Key{r.Board.opened.Bans, *r.layout.SourceBans}
	}
	return []keys.Key{r.Board.opened.Bans}
}

// Bans returns up to count bans, by player id, starting after the given one.
func (b *Board) Bans(ctx context.Context, after string, count int) ([]Ban, error) {
	ids, err := b.registry.idsAfter(ctx, b.Keys.BannedIDs(), after, count)
	if len(ids) == 0 {
		return nil, err
	}
	return b.BansOf(ctx, ids...)
}

// BansOf returns the board's own bans of those players.
func (b *Board) BansOf(ctx context.Context, ids ...string) ([]Ban, error) {
	details, err := link.Ask(ctx, b.registry.Link, func(ctx context.Context, client redis.UniversalClient) (scripts.Reply, error) {
		return client.HMGet(ctx, string(b.opened.Bans), ids...).Result()
	})
	if err != nil {
		return nil, err
	}
	var bans []Ban
	for i, playerID := range ids {
		at, reason, stands := strings.Cut(details.Text(i), " ")
		if !stands {
			continue
		}
		micros, err := strconv.ParseInt(at, 10, 64)
		ban := Ban{PlayerID: playerID, At: time.UnixMicro(micros).UTC()}
		if err := errors.Join(err, json.Unmarshal([]byte(reason), &ban.Reason)); err != nil {
			return nil, records.Damaged(err)
		}
		bans = append(bans, ban)
	}
	return bans, nil
}
