package graph

import (
	"cmp"
	"context"
	"log/slog"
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
	m.audit(ctx, err, onBoard(input.Name), changed(nil, settingsOf(table).unlike(nil)))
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

func (settingsInput) Events(_ context.Context, settings *ranking.Settings, input *ranking.EventRules) error {
	settings.Events = input
	return checkEvents(input)
}

// checkEvents refuses the value that the store would take as asking for the default.
func checkEvents(input *ranking.EventRules) error {
	if input != nil && input.Top == 0 {
		return ranking.Errorf(ranking.InvalidInput, "events.top: must be from 1 to 100")
	}
	return nil
}

func (m mutations) UpdateLeaderboard(ctx context.Context, name string, input generated.UpdateLeaderboardInput) (*store.Table, error) {
	var before loggedSettings
	var table *store.Table
	edit, err := m.editOf(ctx, name, input)
	if err == nil {
		table, err = m.Store.Update(ctx, name, func(settings *ranking.Settings) {
			before = settingsToLog(*settings)
			edit(settings)
		})
	}
	var values slog.Attr
	if after := settingsOf(table); err == nil {
		values = changed(before.unlike(after), after.unlike(before))
	}
	given, _ := givenArguments(ctx)["input"].(map[string]any)
	m.audit(ctx, err, onBoard(name), "settings", slices.Sorted(maps.Keys(given)), values)
	return table, err
}

func (m mutations) editOf(ctx context.Context, name string, input generated.UpdateLeaderboardInput) (func(*ranking.Settings), error) {
	err := cmp.Or(
		refuseNull("visibility", input.Visibility), refuseNull("playersCanSubmit", input.PlayersCanSubmit),
		refuseNull("format", input.Format), refuseNull("rounding", input.Rounding),
		refuseNull("keepRuns", input.KeepRuns), refuseNull("playersCanPropose", input.PlayersCanPropose), checkEvents(input.Events.Value()),
	)
	if err == nil && input.Keep.IsSet() {
		err = m.needSchedule(ctx, name)
	}
	if err != nil {
		return nil, err
	}
	segments, err := m.segmentsToUpdate(ctx, name, input.Segments)
	return func(settings *ranking.Settings) {
		assign(&settings.Segments, segments)
		settings.Visibility = orDefault(input.Visibility.Value(), settings.Visibility)
		settings.PlayersCanSubmit = orDefault(input.PlayersCanSubmit.Value(), settings.PlayersCanSubmit)
		settings.Format = orDefault(input.Format.Value(), settings.Format)
		settings.Rounding = orDefault(input.Rounding.Value(), settings.Rounding)
		assign(&settings.Title, input.Title)
		assign(&settings.MinScore, input.MinScore)
		assign(&settings.MaxScore, input.MaxScore)
		assign(&settings.OpensAt, input.OpensAt)
		assign(&settings.ClosesAt, input.ClosesAt)
		assign(&settings.Metadata, input.Metadata)
		settings.KeepRuns = orDefault(input.KeepRuns.Value(), settings.KeepRuns)
		settings.PlayersCanPropose = orDefault(input.PlayersCanPropose.Value(), settings.PlayersCanPropose)
		assign(&settings.MaxRuns, input.MaxRuns)
		assign(&settings.FinalAfter, input.FinalAfter)
		assign(&settings.Events, input.Events)
		if input.Tiers.IsSet() {
			settings.Tiers = valuesOf(input.Tiers.Value())
		}
		if settings.Schedule != nil {
			assign(&settings.Schedule.Keep, input.Keep)
		}
	}, err
}

func (m mutations) needSchedule(ctx context.Context, board string) error {
	table, err := m.Store.Table(ctx, board)
	if err == nil && table.Settings.Schedule == nil {
		return ranking.Errorf(ranking.InvalidInput, "keep: the leaderboard has no schedule, so only one period")
	}
	return err
}

func refuseNull[T any](name string, field graphql.Omittable[*T]) error {
	if field.IsSet() && field.Value() == nil {
		return ranking.Errorf(ranking.InvalidInput, "%s: must not be null; leave it out to keep it", name)
	}
	return nil
}

func assign[T any](setting *T, field graphql.Omittable[T]) {
	if field.IsSet() {
		*setting = field.Value()
	}
}

func (m mutations) ResetLeaderboard(ctx context.Context, name string, seen *int64) (*store.Table, error) {
	before := beforehand(ctx, func(ctx context.Context) (*store.Table, error) { return m.Store.Table(ctx, name) })
	table, err := m.Store.ResetAsSeen(ctx, name, seen)
	m.audit(ctx, err, onBoard(name), changed(valuesOfTable(before), valuesOfTable(table)))
	return table, err
}

func (m mutations) DeleteLeaderboard(ctx context.Context, name string, seen *int64) (bool, error) {
	before := beforehand(ctx, func(ctx context.Context) (*store.Table, error) { return m.Store.Table(ctx, name) })
	existed, err := m.Store.DeleteAsSeen(ctx, name, seen)
	m.audit(ctx, err, onBoard(name), "changed", existed, changed(append(valuesOfTable(before), settingsOf(before).unlike(nil)...), nil))
	return existed, err
}
