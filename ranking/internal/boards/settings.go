package boards

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Update stores what edit makes of a copy of the current settings, and calls it again if those change meanwhile.
// It returns the new settings, as the snapshot has the old.
func (b *Board) Update(ctx context.Context, edit func(*ranking.Settings)) (Snapshot, *ranking.Settings, error) {
	var settings ranking.Settings
	done, err := b.writeOnce(ctx, func(r *Rules) (_ *Table, _ scripts.Writer, err error) {
		settings = ranking.Settings{}
		_ = json.Unmarshal([]byte(r.state.Settings), &settings) // newRules has read the same
		edit(&settings)
		if settings, err = settings.Normalized(); err != nil {
			return nil, nil, err
		}
		if !SameSettings(withoutEditable(settings), withoutEditable(*r.Settings)) {
			return nil, nil, ranking.Errorf(ranking.InvalidInput, "a setting that affects order cannot be changed")
		}
		if !r.Settings.Visibility.AtLeast(settings.Visibility) {
			err = b.list(ctx, settings.Visibility)
		}
		// The level never falls, as what a feature stored may outlast its setting.
		level := max(r.state.level, b.registry.Features.LevelOf(&settings))
		return r.Current, &scripts.Update{Settings: r.storedWith(&settings), Level: level, Grows: textBytes(&settings) > textBytes(r.Settings)}, err
	})
	if err == nil && !settings.Visibility.AtLeast(done.Rules.Settings.Visibility) {
		_ = b.registry.withdraw(context.WithoutCancel(ctx), map[*Board]ranking.Visibility{b: settings.Visibility}) // else a listing will
	}
	return done.Snapshot, &settings, err
}

// textBytes measures the editable settings that can be long. A full Redis must still let an operator hide or close a board.
func textBytes(s *ranking.Settings) int {
	if s.Title == nil {
		return len(s.Metadata)
	}
	return len(*s.Title) + len(s.Metadata)
}

func withoutEditable(s ranking.Settings) *ranking.Settings {
	s.Title, s.Visibility, s.PlayersCanSubmit, s.Metadata = nil, "", false, nil
	s.MinScore, s.MaxScore, s.OpensAt, s.ClosesAt = nil, nil, nil, nil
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

// SameSettings ignores the order of the metadata's fields.
func SameSettings(a, b *ranking.Settings) bool {
	var values [2]any
	for i, settings := range [...]*ranking.Settings{a, b} {
		decoder := json.NewDecoder(strings.NewReader(encode(settings)))
		decoder.UseNumber()
		_ = decoder.Decode(&values[i])
	}
	return reflect.DeepEqual(values[0], values[1])
}
