package boards

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"strconv"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// tombstoneLife outlasts any creation that is still under way at a deleted board's location.
const tombstoneLife = time.Hour

// Reserve gives the name a location with that tag, unless it has one. It returns what is there, and the store's time.
func (r *Registry) Reserve(ctx context.Context, settings *ranking.Settings, tag string) (*Board, int64, error) {
	reply, err := r.Clock.Write(ctx, &scripts.Reserve{
		Registry: r.Keys.Registry(), Listings: r.Keys.Listings(settings.Visibility), Name: settings.Name, Tag: tag, Format: keys.Format,
	})
	if err == nil {
		err = CheckFormat(reply.Text(0))
	}
	if err != nil {
		return nil, 0, err
	}
	return r.At(settings.Name, keys.Location(reply.Text(1))), reply.Int64(2), nil
}

// Creation is how giving a reserved location its settings went. If it is zero, another's settings stand.
type Creation struct {
	// Created is the board as it began.
	Created *Snapshot
	// IsVoid is set if the location is buried, or the source has changed since it was checked.
	IsVoid bool
	// Refusal says why the location cannot have these settings.
	Refusal error
}

// Create gives a reserved location its normalized settings, unless it has some. A follower comes with its source's rules.
func (b *Board) Create(ctx context.Context, settings *ranking.Settings, source *Rules, now int64) (Creation, error) {
	calendar, _ := calendarOf(settings) // Normalized has checked it
	create := &scripts.Create{
		State: b.opened.State, Owner: b.ownerKey(settings), Location: b.Keys.Location, Name: b.Name, Settings: encode(settings),
		Level: b.registry.Features.LevelOf(settings), Version: now, Period: periodAt(calendar, time.UnixMicro(now)),
	}
	state := State{
		Revision: 1, Version: now, Settings: create.Settings, storeTime: now, level: create.Level,
		termsSince: now, keptFrom: -Endless, finalThrough: -Endless, sealed: -Endless,
	}
	if source != nil {
		state.source = source.Board.Keys.Location
		create.Source = b.registry.sourceAt(state.source, source.state.Revision)
	}
	if err := b.expectEvents(ctx, settings, deadlineLead); err != nil {
		return Creation{}, err
	}
	reply, err := b.registry.Link.Write(ctx, scripts.For(create))
	switch {
	case reply.Text(0) == "owned":
		return Creation{Refusal: ranking.Errorf(ranking.InvalidInput,
			"redisKey: is already attached to the leaderboard %q; use that, or copy the set with `tiebreak import`", reply.Text(1))}, nil
	case reply.Text(0) == "ahead":
		return Creation{Refusal: ranking.Errorf(ranking.Unavailable,
			"source: new boards would start at %s, and a follower would take its source there; set the store's clock back as docs/clocks.md says",
			time.UnixMicro(now).UTC().Format(time.RFC3339))}, nil
	case reply.Text(1) != create.Settings:
		return Creation{IsVoid: reply.Text(0) == "deleted" || reply.Text(0) == "stale"}, err
	}
	_ = b.expectEvents(ctx, settings, 0) // else it is due a little later
	r, err := b.adopt(state)
	if err != nil {
		return Creation{}, err
	}
	return Creation{Created: &Snapshot{Table: r.Current, Version: now}}, nil
}

// ownerKey says that the board's redisKey is taken. It is nil if there is none.
func (b *Board) ownerKey(settings *ranking.Settings) *keys.Key {
	if settings.RedisKey == nil {
		return nil
	}
	return new(b.registry.Keys.Owner(b.Keys.Tag, *settings.RedisKey))
}

// Reset empties the current period, an attached key too. Its other tables' keys are left to [Rules.Sweep].
func (b *Board) Reset(ctx context.Context, seen *int64) (Snapshot, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		id := r.Current.ID
		return r.Current, &scripts.Reset{Scopes: b.Keys.Scopes(id), Discarded: b.Keys.Discarded(), Unlink: b.Keys.AllOfTable(id), Seen: b.seenAt(seen)}, nil
	})
	reset, err := moderated(done, err)
	return reset.Snapshot, err
}

// seenAt takes nil for a caller who sets no condition.
func (b *Board) seenAt(version *int64) *scripts.Seen {
	if version == nil {
		return nil
	}
	createdAt, _ := strconv.ParseInt(b.Keys.Incarnation(), 10, 64) // reserve.lua wrote it
	return &scripts.Seen{Version: *version, CreatedAt: createdAt}
}

// Bury makes the board gone for everyone, and leaves its tables and name. It does nothing if the board has changed since
// its state was read. It also reports whether this call ended a live board.
func (b *Board) Bury(ctx context.Context, state State, seen *int64) (buried, wasLive bool, err error) {
	// A bare reservation has no settings, and damaged ones must not make a board undeletable.
	var settings ranking.Settings
	_ = json.Unmarshal([]byte(state.Settings), &settings)
	bury := &scripts.Bury{
		Board: b.opened, Name: b.Name, Unlink: b.Keys.All(), Owner: b.ownerKey(&settings), Revision: state.Revision, Token: rand.Text(),
		Seen: b.seenAt(seen),
	}
	if state.source != "" {
		bury.Source = b.registry.sourceAt(state.source, 0)
	}
	reply, err := b.registry.Clock.Write(ctx, bury)
	if refusal := refusalIn(reply.Text(2)); refusal != 0 {
		err = conflict(refusal)
	}
	return reply.Bool(0), reply.Bool(1), err
}

// Release frees the name of a buried board whose tables have been dropped, ends its jobs for events, and leaves a tombstone.
func (b *Board) Release(ctx context.Context, last State) error {
	r := b.registry
	if last.level > plainLevel {
		if err := cmp.Or(r.Jobs().Cancel(ctx, AnnounceKind, b.Subject()), r.Jobs().Cancel(ctx, DeliverKind, b.Subject())); err != nil {
			return err
		}
	}
	_, err := r.Link.Write(ctx, scripts.For(&scripts.Release{
		Registry: r.Keys.Registry(), Listings: r.Keys.Listings(ranking.Public), Name: b.Name, Location: b.Keys.Location, LastVersion: last.Version,
	}))
	if err == nil {
		_, err = r.Link.Write(ctx, scripts.For(&scripts.Entomb{State: b.opened.State, Millis: tombstoneLife.Milliseconds()}))
	}
	return err
}
