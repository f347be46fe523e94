package store

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// Followers returns the current period of each board that follows this one, by name.
func (t *Table) Followers(ctx context.Context) ([]*Table, error) {
	tables, err := t.store.tablesNamed(ctx, t.table.Rules.FollowerNames())
	// A name may have gone to another board since this table was read.
	return slices.DeleteFunc(tables, func(f *Table) bool {
		return f.Settings.Source == nil || *f.Settings.Source != t.Settings.Name
	}), err
}

// Followers returns a score's result on each follower that took it, by name.
// A replay has the first results, of the followers that still exist.
func (r *Result) Followers() []*Result {
	if r.followers == nil {
		return nil
	}
	return *r.followers
}

// inherit fills in what a follower's normalized settings take from its source, and returns the rules of that.
// It returns nil for any other board.
func (s *Store) inherit(ctx context.Context, settings *ranking.Settings) (*boards.Rules, error) {
	if settings.Source == nil {
		return nil, nil
	}
	source, err := s.boards.CurrentRules(ctx, *settings.Source)
	if ranking.CodeOf(err) == ranking.NotFound {
		return nil, ranking.Errorf(ranking.NotFound, "source: there is no leaderboard named %q", *settings.Source)
	} else if err != nil {
		return nil, err
	}
	return source, source.Inherit(settings)
}
