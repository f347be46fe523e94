package boards

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const maxFollowers = 8

// IsFollowed reports whether other boards take this one's scores.
func (r *Rules) IsFollowed() bool { return len(r.state.followers) > 0 }

// FollowerNames returns them in order.
func (r *Rules) FollowerNames() []string { return slices.Sorted(maps.Keys(r.state.followers)) }

// isComplete reports whether a write can be planned with the rules, which must then have those of the followers.
func (r *Rules) isComplete() bool { return len(r.followers) == len(r.state.followers) }

// writingRules returns the rules that the next write is likely to find.
func (b *Board) writingRules() *Rules {
	r := b.Rules()
	if family := b.family.Load(); family != nil && r.IsFollowed() {
		return family
	}
	return r
}

// refreshToWrite reads the board's rules, with its followers'. Only writes need those, and the clock that they share.
func (b *Board) refreshToWrite(ctx context.Context) (*Rules, error) {
	for range MaxRounds {
		r, err := b.refresh(ctx)
		if err != nil || !r.IsFollowed() {
			return r, err
		}
		if r, err = r.withFollowers(ctx); !errors.Is(err, errFollowerLeft) {
			return r, err
		}
	}
	return nil, ErrContended
}

var errFollowerLeft = errors.New("a follower was deleted meanwhile")

func (r *Rules) withFollowers(ctx context.Context) (_ *Rules, err error) {
	registry, own, names := r.Board.registry, r.state, r.FollowerNames()
	boards, states, followers := make([]*Board, len(names)), make([]State, len(names)), make([]*Rules, len(names))
	for i, name := range names {
		boards[i] = registry.At(name, r.state.followers[name])
		switch states[i], err = boards[i].Describe(ctx); {
		case errors.Is(err, ErrAboveLevel): // not by its name, which the caller may have no right to know
			return nil, registry.Features.check(r.Board.Name, states[i].level)
		case err != nil:
			return nil, err
		case states[i].Revision == 0:
			return nil, errFollowerLeft
		}
		own.Version, own.storeTime = max(own.Version, states[i].Version), states[i].storeTime
	}
	readAt := time.Now()
	// All take the same clock, so that their periods are those of one instant.
	for i, state := range states {
		state.Version, state.storeTime = own.Version, own.storeTime
		if followers[i], err = boards[i].adopt(state); err != nil {
			return nil, err
		}
	}
	family, err := newRules(r.Board, own, readAt, followers...)
	if err == nil {
		r.Board.family.Store(family)
	}
	return family, err
}

// Inherit checks a new follower's normalized settings against these, its source's, and fills in what it takes from them.
func (r *Rules) Inherit(follower *ranking.Settings) error {
	var field string
	source := r.Settings
	switch {
	case source.Source != nil:
		return ranking.Errorf(ranking.InvalidInput, "source: %q is a follower itself", source.Name)
	case source.Encoding != ranking.Exact:
		return ranking.Errorf(ranking.InvalidInput, "source: %q has encoding COMPOSITE, and only an EXACT board can be followed", source.Name)
	case follower.Order != ranking.Desc && follower.Order != source.Order:
		field = "order"
	case follower.Decimals != 0 && follower.Decimals != source.Decimals:
		field = "decimals"
	case follower.Format != ranking.Number && follower.Format != source.Format:
		field = "format"
	case len(follower.Tiebreakers) > 0 && !slices.Equal(follower.Tiebreakers, source.Tiebreakers):
		field = "tiebreakers"
	case len(follower.Segments) > 0 && !reflect.DeepEqual(follower.Segments, source.Segments):
		field = "segments"
	default:
		follower.Order, follower.Decimals, follower.Format = source.Order, source.Decimals, source.Format
		follower.Tiebreakers, follower.Segments = source.Tiebreakers, source.Segments
		return nil
	}
	return ranking.Errorf(ranking.InvalidInput, "%s: a follower has its source's; leave it out", field)
}

// CheckRoomForFollower refuses one too many.
func (r *Rules) CheckRoomForFollower(name string) error {
	if _, follows := r.state.followers[name]; !follows && len(r.state.followers) >= maxFollowers {
		return ranking.Errorf(ranking.InvalidInput, "source: %q has %d followers, which is the limit", r.Settings.Name, maxFollowers)
	}
	return nil
}

// CheckDeletable refuses a board that others follow.
func (s State) CheckDeletable() error {
	if len(s.followers) > 0 {
		return ranking.Errorf(ranking.InvalidInput, "name: the leaderboard has followers; delete them first")
	}
	return nil
}

// refuseOnFollower refuses what only a source may be sent. It does not name that, which the caller may have no right to know of.
func (r *Rules) refuseOnFollower(what string) error {
	if r.Settings.Source != nil {
		return ranking.Errorf(ranking.InvalidInput, "leaderboard: %q is a follower, and takes %s only through its source", r.Settings.Name, what)
	}
	return nil
}

// sourceAt returns a source for a follower to join or leave.
func (r *Registry) sourceAt(location keys.Location, seen int64) *scripts.Source {
	k := r.Keys.Board(location)
	return &scripts.Source{State: k.State(), Followers: k.Followers(), Location: location, Seen: seen, Revision: newFenceRevision()}
}

// follower returns the place among the rules' followers of the one with that incarnation, or -1.
func (r *Rules) follower(incarnation string) int {
	return slices.IndexFunc(r.followers, func(f *Rules) bool { return f.Board.Keys.Incarnation() == incarnation })
}
