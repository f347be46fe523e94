package apply

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
)

const everySetting = "testdata/every-setting.yaml"

func readEverySetting(t *testing.T) (string, []*board) {
	text, err := os.ReadFile(everySetting)
	require.NoError(t, err)
	boards, err := readFile(everySetting)
	require.NoError(t, err)
	return string(text), boards
}

// noteUse sets used for every field under definition, to whether some value for it is not the default.
func noteUse(used map[string]bool, definition *ast.Definition, value any) {
	if items, isList := value.([]any); isList {
		for _, item := range items {
			noteUse(used, definition, item)
		}
	}
	object, _ := value.(map[string]any)
	for _, field := range definition.Fields {
		name := definition.Name + "." + field.Name
		used[name] = used[name] || object != nil && show(object[field.Name]) != show(defaultOf(field))
		noteUse(used, types()[field.Type.Name()], object[field.Name])
	}
}

func exactly(t *testing.T, text []byte) (object map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&object))
	return object
}

// assertStored compares the API's answer with the file's input, and so does not rest on ranking.Settings.
func (r rig) assertStored(boards []*board) {
	for _, b := range boards {
		for name, want := range exactly(r.t, encode(b.input)) {
			field := createInput().Fields.ForName(name)
			if name == "name" || b.settings.Source != nil && show(want) == show(defaultOf(field)) { // it may be inherited
				continue
			}
			got := exactly(r.t, []byte(r.settings(b.settings.Name, selection(ast.FieldList{field}))))
			assert.Equal(r.t, want, got[name], "%s of %s", name, b.settings.Name)
		}
	}
}

func TestEverySettingIsCreatedAndCompared(t *testing.T) {
	r := start(t)
	text, boards := readEverySetting(t)
	used := map[string]bool{}
	for _, b := range boards {
		noteUse(used, createInput(), b.input)
		// A setting that ranking.Settings drops would never show as a difference.
		for name, value := range b.input {
			assert.Equal(t, value == nil, valuesOf(b.settings)[name] == nil, name)
			assert.Equal(t, show(value) == show(defaultOf(createInput().Fields.ForName(name))),
				show(valuesOf(b.settings)[name]) == show(defaultOf(createInput().Fields.ForName(name))), name)
		}
	}
	for name, isUsed := range used {
		assert.True(t, isUsed, "give %s a value in %s", name, everySetting)
	}

	assert.Contains(t, r.converge(text), "Done: 3 created, 0 updated, 0 unchanged.")
	r.assertStored(boards)
	assert.Equal(t,
		`{"minScore":-9223372036854775.808,"maxScore":9223372036854775.807,"metadata":{"a":[1.50,{"b":null}],"tag":"<b>","z":123456789012345678901234567890}}`,
		r.settings("laps", "{ minScore maxScore metadata }"))
}

func TestEverySettingThatCanChangeIsSetAndCleared(t *testing.T) {
	r := start(t)
	text, boards := readEverySetting(t)
	// bare returns the file as JSON, without the settings that can change, other than those named.
	bare := func(kept ...string) string {
		var inputs []map[string]any
		for _, b := range boards {
			input := exactly(t, encode(b.input))
			maps.DeleteFunc(input, func(name string, _ any) bool { return updateField(name) != "" })
			for _, name := range kept {
				input[name] = b.input[name]
			}
			if schedule, ok := input["schedule"].(map[string]any); ok {
				delete(schedule, "keep")
			}
			inputs = append(inputs, input)
		}
		return fmt.Sprintf(`{"leaderboards": %s}`, encode(inputs))
	}
	r.converge(bare())

	changed := r.converge(text)
	r.assertStored(boards)
	for _, field := range types()["UpdateLeaderboardInput"].Fields {
		assert.Regexp(t, `\n  (schedule\.)?`+field.Name+`: `, changed)
	}

	r.converge(bare("keepRuns", "segments")) // these two cannot be undone
	assert.Equal(t, `{"title":null,"format":"NUMBER","rounding":"NONE","visibility":"PUBLIC","maxScore":null,"metadata":null,"maxRuns":null}`,
		r.settings("laps", "{ title format rounding visibility maxScore metadata maxRuns }"))
	assert.Equal(t, `{"schedule":{"keep":null},"tiers":[],"events":null}`, r.settings("weekly", "{ schedule { keep } tiers { name } events { top } }"))
}

func TestOtherSpellingsOfASettingAreNoDifference(t *testing.T) {
	r := start(t)
	r.Must(`mutation { createLeaderboard(input: {name: "a", decimals: 2, minScore: 61.5, opensAt: "2026-03-01T16:30:00Z",
		metadata: {b: 1, a: {d: 2, c: 3}}, schedule: {unit: DAY, timeZone: "Asia/Seoul"},
		tiers: [{name: "t", percent: 10}], events: {kinds: [PERIOD_ENDED]}}) { name } }`, nil)
	const same = `name: a, decimals: 2, minScore: 61.50, opensAt: 2026-03-01T18:30:00.0000001+02:00, metadata: {a: {c: 3, d: 2}, b: 1},
  tiers: [{name: t, percent: 10.0}], events: {kinds: [PERIOD_ENDED, PERIOD_ENDED], top: 10}, tiebreakers: [], segments: , title: ~,
  format: NUMBER, rounding: NONE, schedule: {unit: DAY, timeZone: Asia/Seoul`
	for _, anchor := range []string{"", ", anchor: 2001-01-01T00:00:00+09:00"} {
		assert.Equal(t, "Done: 0 created, 0 updated, 1 unchanged.\n", r.converge(list(same+anchor+"}")))
	}
}
