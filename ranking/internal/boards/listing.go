package boards

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// A listing and a board's settings are in different slots. An update that shows a board lists it first and then writes
// the settings, so simply taking a hidden board out could undo that first half. It takes three steps instead:
//
//  1. Withdraw: move the name to a hash that every listing also reads.
//  2. Fence: change the board's revision. An update that had listed the board is now stale, and starts again.
//  3. Relist: drop the name from the hash, and put it back in whichever listings the fenced settings call for.
//
// Any server can finish the last two.

const (
	// tidyingPause spares listings the wait for a store that takes no writes.
	tidyingPause = time.Minute
	// A fence's revision is below this, and so is never a version, which other revisions are.
	fenceRevisions = 1 << 48
)

func newFenceRevision() int64 { return 2 + rand.Int64N(fenceRevisions) }

// Candidates is a page of a listing. Each name must be checked against its board's settings.
type Candidates struct {
	// Names are in order. There may be more than were asked for.
	Names  []string
	IsLast bool
	// Withdrawn is for [Registry.Tidy].
	Withdrawn Withdrawals
}

// Withdrawals maps the names of boards that are on their way out of a listing to their tickets.
type Withdrawals map[string]string

// Candidates returns about count of the range's first names. They include every board in their range that is within its reach.
func (r *Registry) Candidates(ctx context.Context, within NameRange, count int) (Candidates, error) {
	reply, err := r.Link.Read(ctx, scripts.For(&scripts.Names{
		Listing: r.Keys.Names(within.Reach), Withdrawn: r.Keys.Withdrawn(), Start: boundAfter(within.After), Stop: "(" + within.Before, Count: count,
	}))
	listed := reply.List(0).Texts()
	page := Candidates{Names: listed, IsLast: len(listed) < count, Withdrawn: scripts.Pairs[string](reply.List(1))}
	for name := range page.Withdrawn {
		if name > within.After && name < within.Before && (page.IsLast || name < listed[count-1]) {
			page.Names = append(page.Names, name)
		}
	}
	slices.Sort(page.Names)
	page.Names = slices.Compact(page.Names)
	return page, err
}

// list is the first half of showing a board.
func (b *Board) list(ctx context.Context, visibility ranking.Visibility) error {
	space := b.registry.Keys
	_, err := b.registry.Link.Write(ctx, scripts.For(&scripts.List{Registry: space.Registry(), Listings: space.Listings(visibility), Name: b.Name}))
	return err
}

// Tidy takes boards out of the listings that are too wide for the visibility seen on them, and finishes earlier withdrawals.
// Only one caller does so at a time. If it fails, listings are still right, and a later one tries again.
func (r *Registry) Tidy(ctx context.Context, hidden map[*Board]ranking.Visibility, earlier Withdrawals) {
	now, from := time.Now(), r.tidiesFrom.Load()
	if len(hidden)+len(earlier) == 0 || now.UnixMicro() < from || !r.tidiesFrom.CompareAndSwap(from, now.Add(tidyingPause).UnixMicro()) {
		return
	}
	ctx = context.WithoutCancel(ctx)
	if r.finishAll(ctx, earlier) == nil && (len(hidden) == 0 || r.withdraw(ctx, hidden) == nil) {
		r.tidiesFrom.Store(0)
	}
}

func (r *Registry) withdraw(ctx context.Context, hidden map[*Board]ranking.Visibility) error {
	script := &scripts.Withdraw{Registry: r.Keys.Registry(), Withdrawn: r.Keys.Withdrawn()}
	for b, visibility := range hidden {
		script.Boards = append(script.Boards, scripts.Hidden{Name: b.Name, Location: b.Keys.Location, Listings: r.Keys.ListingsBeyond(visibility)})
	}
	reply, err := r.Link.Write(ctx, scripts.For(script))
	if err != nil {
		return err
	}
	return r.finishAll(ctx, scripts.Pairs[string](reply))
}

func (r *Registry) finishAll(ctx context.Context, withdrawn Withdrawals) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(AtOnce)
	for name, ticket := range withdrawn {
		group.Go(panics.Caught(func() error {
			listings, err := r.fence(ctx, name)
			if err == nil {
				_, err = r.Link.Write(ctx, scripts.For(&scripts.Relist{
					Registry: r.Keys.Registry(), Withdrawn: r.Keys.Withdrawn(), Name: name, Ticket: ticket, Listings: listings,
				}))
			}
			return err
		}))
	}
	return group.Wait()
}

// fence returns the listings that the board belongs in, if it is live. No write that was planned before the call can change that.
func (r *Registry) fence(ctx context.Context, name string) ([]keys.Key, error) {
	location, err := r.Locate(ctx, name)
	if err != nil || location == "" {
		return nil, err
	}
	b := r.At(name, location)
	state, err := b.Describe(ctx)
	if err != nil {
		return nil, err
	}
	// If the revision changes before the script runs, that is as good a fence.
	reply, err := r.Link.Write(ctx, scripts.For(&scripts.Fence{State: b.opened.State, Seen: state.Revision, Revision: newFenceRevision()}))
	if len(reply) == 0 {
		return nil, err
	}
	var settings ranking.Settings
	if err := json.Unmarshal([]byte(reply.Text(0)), &settings); err != nil {
		return nil, records.Damaged(err)
	}
	return r.Keys.Listings(settings.Visibility), nil
}
