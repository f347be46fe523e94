package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (settingsInput) Segments(_ context.Context, settings *ranking.Settings, inputs []*ranking.Segment) (err error) {
	settings.Segments, err = segmentsOf(inputs)
	return err
}

// segmentsOf refuses the value that the store would take as asking for the default.
func segmentsOf(inputs []*ranking.Segment) ([]ranking.Segment, error) {
	for _, input := range inputs {
		if input.Teams != nil && input.Teams.Least == 0 {
			return nil, ranking.Errorf(ranking.InvalidInput, "segments.teams.least: must be at least 1")
		}
	}
	return valuesOf(inputs), nil
}

// segmentsToUpdate refuses them for a follower even if they are the ones that it has, which the store would let pass.
func (m mutations) segmentsToUpdate(
	ctx context.Context, board string, input graphql.Omittable[[]*ranking.Segment],
) (segments graphql.Omittable[[]ranking.Segment], _ error) {
	if !input.IsSet() {
		return segments, nil
	}
	switch table, err := m.Store.Table(ctx, board); {
	case err != nil:
		return segments, err
	case input.Value() == nil:
		return segments, ranking.Errorf(ranking.InvalidInput, "segments: must not be null; leave it out to keep them")
	case table.Settings.Source != nil:
		return segments, ranking.Errorf(ranking.InvalidInput, "segments: a follower has its source's; change them there")
	}
	list, err := segmentsOf(input.Value())
	return graphql.OmittableOf(list), err
}

func (m mutations) SetSegments(ctx context.Context, board, playerID string, segments []*ranking.SegmentValue) (*store.Table, error) {
	caller, values := auth.CallerFrom(ctx), valuesOf(segments)
	table, err := m.Store.SetSegments(ctx, store.SegmentChange{Board: board, PlayerID: playerID, Segments: values, Allow: settableBy(ctx, caller, playerID, values)})
	var names []string
	for i := 0; err == nil && i < len(values); i++ { // a refused name may be any text
		names = append(names, values[i].Name)
	}
	m.audit(ctx, err, onBoard(board), onPlayer(playerID), "segments", names)
	return table, err
}

func (f leaderboardFields) Segment(ctx context.Context, table *store.Table, name string, value, of *string) (*store.Table, error) {
	switch _, err := table.Settings.Segment(name); {
	case err != nil:
		return nil, ranking.InField("name", err)
	case (value == nil) == (of == nil):
		return nil, ranking.Errorf(ranking.InvalidInput, "segment: needs either value or of")
	case of != nil:
		listed, err := table.SegmentOf(ctx, name, *of, actsFor(auth.CallerFrom(ctx), table.Settings.Name, *of))
		if listed == "" {
			return nil, err
		}
		value = &listed
	}
	scope, err := scopeOfValue(name, value)
	if err != nil {
		return nil, err
	}
	return f.tableIn(ctx, table, scope)
}

func (f leaderboardFields) Teams(ctx context.Context, table *store.Table, segment string) (*store.Table, error) {
	scope, err := scopeOfTeams(segment)
	if err != nil {
		return nil, err
	}
	return f.tableIn(ctx, table, scope)
}

func (leaderboardFields) SegmentValues(ctx context.Context, table *store.Table, name string, first *int, after *string) ([]*store.SegmentCount, error) {
	counts, err := table.SegmentValues(ctx, name, orDefault(first, 100), orDefault(after, ""))
	pointers := make([]*store.SegmentCount, len(counts))
	for i := range counts {
		pointers[i] = &counts[i]
	}
	return pointers, err
}

// To the store an empty value would mean the teams, and an empty name the whole table.

func scopeOfValue(segment string, value *string) (ranking.Scope, error) {
	if orDefault(value, "") == "" {
		return ranking.Scope{}, ranking.Errorf(ranking.InvalidInput, "value: a segment's table needs one that is not empty")
	}
	return ranking.Scope{Segment: segment, Value: *value}, nil
}

func scopeOfTeams(segment string) (ranking.Scope, error) {
	if segment == "" {
		return ranking.Scope{}, ranking.Errorf(ranking.InvalidInput, "segment: the name is empty")
	}
	return ranking.Scope{Segment: segment}, nil
}
