package boards

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Update stores what edit makes of a copy of the current settings, and calls it again if those change meanwhile.
func (b *Board) Update(ctx context.Context, edit func(*ranking.Settings)) (Snapshot, error) {
	var settings ranking.Settings
	var update *scripts.Update
	done, err := b.writeOnce(ctx, func(r *Rules) (_ *Table, _ scripts.Writer, err error) {
		if settings, err = r.edited(edit); err == nil {
			update, err = r.prepareUpdate(ctx, &settings)
		}
		return r.Current, update, err
	})
	if err != nil {
		return Snapshot{}, err
	}
	// If a call below fails, the job that is stored already, a listing or the next period's first score does its work.
	ctx = context.WithoutCancel(ctx)
	_ = b.expectEvents(ctx, &settings, 0)
	if done.refusal() != 0 {
		return Snapshot{}, done.Rules.explain(done.refusal())
	}
	if !settings.Visibility.AtLeast(done.Rules.Settings.Visibility) {
		_ = b.registry.withdraw(ctx, map[*Board]ranking.Visibility{b: settings.Visibility})
	}
	state := done.Rules.state
	if update.KeptFrom != nil {
		state.keptFrom = *update.KeptFrom
		_ = b.registry.Jobs().Leave(ctx, SweepKind, b.Name, 0)
	}
	if update.PastTerms != nil {
		state.finalThrough = update.PastTerms.Through
	}
	state.Settings, state.Revision, state.Version, state.level = update.Settings, done.Version, done.Version, max(state.level, update.Level)
	updated, err := newRules(b, state, done.Rules.readAt)
	if err != nil {
		return Snapshot{}, err
	}
	return Snapshot{Table: updated.Table(done.ID), Version: done.Version, Total: done.Total}, nil
}

// edited returns the normalized settings that edit makes, unless it changes what it may not.
func (r *Rules) edited(edit func(*ranking.Settings)) (settings ranking.Settings, err error) {
	_ = json.Unmarshal([]byte(r.state.Settings), &settings) // newRules has read the same
	edit(&settings)
	if r.Settings.KeepRuns && !settings.KeepRuns {
		return settings, ranking.Errorf(ranking.InvalidInput, "keepRuns: cannot be turned off")
	}
	if settings, err = settings.Normalized(); err != nil {
		return settings, err
	}
	if len(Differences(withoutEditable(settings), withoutEditable(*r.Settings))) > 0 {
		return settings, ranking.Errorf(ranking.InvalidInput, "a setting that affects order, the source or the league cannot be changed")
	}
	if r.Settings.Source != nil && settings.Format != r.Settings.Format {
		return settings, ranking.Errorf(ranking.InvalidInput, "format: a follower has its source's; change it there")
	}
	return settings, r.checkSegmentsEdit(&settings)
}

// prepareUpdate also does, in other slots, what must come before the write.
func (r *Rules) prepareUpdate(ctx context.Context, settings *ranking.Settings) (*scripts.Update, error) {
	b := r.Board
	update := &scripts.Update{
		Settings: r.storedWith(settings), FollowersSettings: r.followersWith(settings),
		Level: b.registry.Features.LevelOf(settings), Grows: textBytes(settings) > textBytes(r.Settings),
	}
	if encode(settings.Schedule) != encode(r.Settings.Schedule) {
		oldest, _ := r.oldestKept()
		update.KeptFrom, update.Level = &oldest, max(update.Level, finalsLevel)
	}
	if settings.Events != nil && !r.Settings.Reports(ranking.PeriodEnded) && r.calendar == nil && !r.movesEnd(settings) {
		update.PassedEnd = new(r.endOf(0))
	}
	if !r.Settings.Visibility.AtLeast(settings.Visibility) {
		if err := b.list(ctx, settings.Visibility); err != nil {
			return nil, err
		}
	}
	if err := b.expectEvents(ctx, settings, deadlineLead); err != nil {
		return nil, err
	}
	return update, r.endTerms(ctx, settings, update)
}

// textBytes measures the editable settings that can be long. A full Redis must still let an operator hide or close a board.
func textBytes(s *ranking.Settings) int {
	size := len(s.Metadata)
	if s.Title != nil {
		size += len(*s.Title)
	}
	for _, segment := range s.Segments {
		size += len(segment.Name) + len(strings.Join(segment.Values, ","))
	}
	for _, tier := range s.Tiers {
		size += len(tier.Name) + len(tier.Reward)
	}
	return size
}

// followersWith returns each follower's stored settings with the source's new segments and format, or nothing if they have those.
func (r *Rules) followersWith(source *ranking.Settings) (stored []string) {
	if source.Format == r.Settings.Format && encode(source.Segments) == encode(r.Settings.Segments) {
		return nil
	}
	for _, follower := range r.followers {
		edited := *follower.Settings
		edited.Segments, edited.Format = source.Segments, source.Format
		stored = append(stored, follower.storedWith(&edited))
	}
	return stored
}

func withoutEditable(s ranking.Settings) *ranking.Settings {
	s.Title, s.Visibility, s.PlayersCanSubmit, s.Metadata = nil, "", false, nil
	s.MinScore, s.MaxScore, s.OpensAt, s.ClosesAt, s.Segments = nil, nil, nil, nil, nil
	s.KeepRuns, s.MaxRuns, s.PlayersCanPropose, s.Tiers, s.FinalAfter, s.Events = false, nil, false, nil, nil, nil
	s.Format, s.Rounding = ranking.Number, ranking.NoRounding
	if s.Schedule != nil {
		s.Schedule = new(*s.Schedule)
		s.Schedule.Keep = nil
	}
	return &s
}

// storedWith returns the stored settings with only the edited fields replaced, so that those of a newer release stay.
func (r *Rules) storedWith(edited *ranking.Settings) string {
	stored, before, after := fieldsOf(r.state.Settings), fieldsOf(encode(r.Settings)), fieldsOf(encode(edited))
	for name := range before {
		if after[name] == nil {
			delete(stored, name)
		}
	}
	for name, value := range after {
		if !bytes.Equal(before[name], value) {
			stored[name] = value
		}
	}
	return encode(stored)
}

func fieldsOf(encoded string) map[string]json.RawMessage {
	fields := make(map[string]json.RawMessage)
	_ = json.Unmarshal([]byte(encoded), &fields) // it has been read or written as settings
	return fields
}

// encode returns the stored form of normalized settings, which always encode.
func encode(settings any) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false) // which would lengthen metadata, perhaps past its limit
	_ = encoder.Encode(settings)
	return encoded.String()
}
