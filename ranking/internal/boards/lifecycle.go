package boards

import (
	"context"
	"crypto/rand"
	"encoding/json"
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
	Created  *Snapshot
	IsBuried bool
	// Owner is the board that is attached to the redisKey already.
	Owner string
}

// Create gives a reserved location its normalized settings, unless it has some.
func (b *Board) Create(ctx context.Context, settings *ranking.Settings, now int64) (Creation, error) {
	calendar, _ := calendarOf(settings) // Normalized has checked it
	create := &scripts.Create{
		State: b.opened.State, Owner: b.ownerKey(settings), Name: b.Name, Settings: encode(settings),
		Level: b.registry.Features.LevelOf(settings), Version: now, Period: periodAt(calendar, time.UnixMicro(now)),
	}
	reply, err := b.registry.Link.Write(ctx, scripts.For(create))
	switch {
	case reply.Text(0) == "owned":
		return Creation{Owner: reply.Text(1)}, nil
	case reply.Text(1) != create.Settings:
		return Creation{IsBuried: reply.Text(0) == "deleted"}, err
	}
	r, err := b.adopt(State{Revision: 1, Version: now, Settings: create.Settings, storeTime: now, level: create.Level})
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

// Reset empties the current period, an attached key too, and forgets idempotency keys.
func (b *Board) Reset(ctx context.Context) (Snapshot, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		return r.Current, &scripts.Reset{Unlink: b.Keys.AllOfTable(r.Current.ID)}, nil
	})
	return done.Snapshot, err
}

// Bury makes the board gone for everyone, and leaves its tables and name. It does nothing if the board has changed since
// its state was seen. It also reports whether this call ended a live board.
func (b *Board) Bury(ctx context.Context, seen State) (buried, wasLive bool, err error) {
	// A bare reservation has no settings, and damaged ones must not make a board undeletable.
	var settings ranking.Settings
	_ = json.Unmarshal([]byte(seen.Settings), &settings)
	reply, err := b.registry.Clock.Write(ctx, &scripts.Bury{
		Board: b.opened, Unlink: b.Keys.All(), Owner: b.ownerKey(&settings), Revision: seen.Revision, Token: rand.Text(),
	})
	return reply.Bool(0), reply.Bool(1), err
}

// Release frees the name of a buried board whose tables have been dropped, and leaves a tombstone.
func (b *Board) Release(ctx context.Context, lastVersion int64) error {
	r := b.registry
	_, err := r.Link.Write(ctx, scripts.For(&scripts.Release{
		Registry: r.Keys.Registry(), Listings: r.Keys.Listings(ranking.Public), Name: b.Name, Location: b.Keys.Location, LastVersion: lastVersion,
	}))
	if err == nil {
		_, err = r.Link.Write(ctx, scripts.For(&scripts.Entomb{State: b.opened.State, Millis: tombstoneLife.Milliseconds()}))
	}
	return err
}
