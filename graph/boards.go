package graph

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func (m mutations) CreateLeaderboard(ctx context.Context, input ranking.Settings) (*store.Table, error) {
	table, err := m.Store.Create(ctx, input)
	m.audit(ctx, err, onBoard(input.Name))
	return table, err
}

type settingsInput struct{}

// Schedule refuses the values that the store would take as asking for the default.
func (settingsInput) Schedule(_ context.Context, settings *ranking.Settings, input *generated.ScheduleInput) error {
	switch {
	case input == nil:
		return nil
	case input.Length == 0:
		return ranking.Errorf(ranking.InvalidInput, "schedule.length: must be at least 1")
	case input.TimeZone == "":
		return ranking.Errorf(ranking.InvalidInput, `schedule.timeZone: is empty; use an IANA name such as "Europe/Paris"`)
	}
	settings.Schedule = &ranking.Schedule{
		Unit: input.Unit, Length: input.Length, TimeZone: input.TimeZone, Anchor: orDefault(input.Anchor, time.Time{}), Keep: input.Keep,
	}
	return nil
}

func (m mutations) UpdateLeaderboard(ctx context.Context, name string, input generated.UpdateLeaderboardInput) (*store.Table, error) {
	switch {
	case isNull(input.Visibility):
		return nil, ranking.Errorf(ranking.InvalidInput, "visibility: must not be null; leave it out to keep it")
	case isNull(input.PlayersCanSubmit):
		return nil, ranking.Errorf(ranking.InvalidInput, "playersCanSubmit: must not be null; leave it out to keep it")
	}
	segments, err := m.segmentsToUpdate(ctx, name, input.Segments)
	if err != nil {
		return nil, err
	}
	table, err := m.Store.Update(ctx, name, func(settings *ranking.Settings) {
		assign(&settings.Segments, segments)
		settings.Visibility = orDefault(input.Visibility.Value(), settings.Visibility)
		settings.PlayersCanSubmit = orDefault(input.PlayersCanSubmit.Value(), settings.PlayersCanSubmit)
		assign(&settings.Title, input.Title)
		assign(&settings.MinScore, input.MinScore)
		assign(&settings.MaxScore, input.MaxScore)
		assign(&settings.OpensAt, input.OpensAt)
		assign(&settings.ClosesAt, input.ClosesAt)
		assign(&settings.Metadata, input.Metadata)
	})
	given, _ := givenArguments(ctx)["input"].(map[string]any)
	m.audit(ctx, err, onBoard(name), "settings", slices.Sorted(maps.Keys(given)))
	return table, err
}

func isNull[T any](field graphql.Omittable[*T]) bool { return field.IsSet() && field.Value() == nil }

func assign[T any](setting *T, field graphql.Omittable[T]) {
	if field.IsSet() {
		*setting = field.Value()
	}
}

func (m mutations) ResetLeaderboard(ctx context.Context, name string) (*store.Table, error) {
	table, err := m.Store.Reset(ctx, name)
	m.audit(ctx, err, onBoard(name))
	return table, err
}

func (m mutations) DeleteLeaderboard(ctx context.Context, name string) (bool, error) {
	existed, err := m.Store.Delete(ctx, name)
	m.audit(ctx, err, onBoard(name), "changed", existed)
	return existed, err
}
