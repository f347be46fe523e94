package profiles

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const (
	// editLife is how long an edit stays valid in store time. The stamps of later ones are kept for much longer.
	editLife     = 10 * time.Second
	editsPerCall = 100
	callsAtOnce  = 8
)

// Edit stores a name as JSON, and metadata. One that is nil stays, and one that is empty is cleared.
type Edit struct {
	PlayerID       string
	Name, Metadata *string
}

// Update applies edits, those of one player in order, and returns the profiles afterwards. If it fails, it can be repeated.
func (p *Profiles) Update(ctx context.Context, edits []Edit) (map[string]*Profile, error) {
	perCall := editsPerCall
	if p.link.IsCluster() {
		perCall = 1
	}
	chunks := slices.Collect(slices.Chunk(merged(edits), perCall))
	replies, err := p.editAll(ctx, chunks)
	if err != nil {
		return nil, err
	}
	profiles := make(map[string]*Profile, len(edits))
	for n, chunk := range chunks {
		for i, edit := range chunk {
			if profiles[edit.PlayerID], err = Parse(edit.PlayerID, replies[n].Text(i+1)); err != nil {
				return nil, err
			}
		}
	}
	return profiles, nil
}

// Erase removes a profile.
func (p *Profiles) Erase(ctx context.Context, playerID string) error {
	// The head start puts it after an update that read the same microsecond.
	_, err := p.edit(ctx, []Edit{{playerID, new(""), new("")}}, 1)
	return err
}

// merged returns one edit for each player, as two in one call would have the same stamp.
func merged(edits []Edit) (distinct []Edit) {
	places := make(map[string]int, len(edits))
	for _, edit := range edits {
		if at, isKnown := places[edit.PlayerID]; isKnown {
			distinct[at].Name, distinct[at].Metadata = cmp.Or(edit.Name, distinct[at].Name), cmp.Or(edit.Metadata, distinct[at].Metadata)
		} else {
			places[edit.PlayerID], distinct = len(distinct), append(distinct, edit)
		}
	}
	return distinct
}

// editAll starts no more calls after a failure, which is [ranking.Unavailable] only if none of them can have written.
func (p *Profiles) editAll(ctx context.Context, chunks [][]Edit) ([]scripts.Reply, error) {
	replies := make([]scripts.Reply, len(chunks))
	var mayHaveWritten atomic.Bool
	calls, untilFailure := errgroup.WithContext(context.Background())
	calls.SetLimit(callsAtOnce)
	for n, chunk := range chunks {
		calls.Go(func() error {
			if untilFailure.Err() != nil {
				return nil
			}
			err := panics.Catch(func() (err error) {
				replies[n], err = p.edit(ctx, chunk, 0)
				return err
			})
			if ranking.CodeOf(err) != ranking.Unavailable {
				mayHaveWritten.Store(true)
			}
			return err
		})
	}
	err := calls.Wait()
	if mayHaveWritten.Load() {
		err = link.Unfinished(err)
	}
	return replies, err
}

// edit first takes each edit's place among those of its profile, so that no delayed copy of it can undo a later one.
func (p *Profiles) edit(ctx context.Context, edits []Edit, headStart int64) (scripts.Reply, error) {
	stamps := make([]keys.Key, len(edits))
	for i, edit := range edits {
		stamps[i] = p.keys.Stamps(edit.PlayerID)
	}
	places, err := p.link.Read(ctx, scripts.For(&scripts.Stamp{Stamps: stamps}))
	if err != nil {
		return nil, err
	}
	script := &scripts.Profile{Edits: make([]scripts.ProfileEdit, len(edits))}
	for i, edit := range edits {
		script.Edits[i] = scripts.ProfileEdit{
			Key: p.keys.Profile(edit.PlayerID), Stamps: stamps[i], Stamp: places.Int64(i+1) + headStart, Name: edit.Name, Metadata: edit.Metadata,
		}
	}
	return p.clock.WriteWithin(ctx, editLife, places.Int64(0), script)
}
