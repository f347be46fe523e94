package apply

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func inputs(t *testing.T, text string) (all []map[string]any) {
	t.Helper()
	boards, err := readFile(save(t, text))
	require.NoError(t, err, text)
	for _, b := range boards {
		all = append(all, b.input)
	}
	return all
}

func TestValuesAreReadAsTheirSettingsType(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"title: 2024":                        `"2024"`,
		"title: 007":                         `"007"`,
		"title: 1.10":                        `"1.10"`,
		"title: true":                        `"true"`,
		"title: 2026-03-01":                  `"2026-03-01"`,
		"title: 'null'":                      `"null"`,
		"title: null":                        `null`,
		"order: asc":                         `"ASC"`,
		"keepRuns: yes":                      `true`,
		"keepRuns: 'false'":                  `false`,
		"finalAfter: 010":                    `10`,
		"maxScore: 9223372036854775807":      `9223372036854775807`,
		"maxScore: '9007199254740993'":       `9007199254740993`,
		"maxScore: 1_000_000":                `1000000`,
		"maxScore: 1e6":                      `1000000`,
		"opensAt: 2026-03-01 18:30:00+02:00": `"2026-03-01T16:30:00Z"`,
		"opensAt: 2026-03-01T18:30:00-0100":  `"2026-03-01T19:30:00Z"`,
		"segments: [{name: 1, values: [NO, on, 01]}]":                               `[{"name":"1","playersCanSet":false,"teams":null,"values":["NO","on","01"]}]`,
		"metadata: {1: NO, a: '1', b: !!str 007, c: 1e400, d: 2026-03-01, e: True}": `{"1":"NO","a":"1","b":"007","c":1e400,"d":"2026-03-01","e":true}`,
	} {
		assert.Equal(t, want, show(inputs(t, list("name: a, "+typed))[0][settingOf(typed)]), typed)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	const clean = "leaderboards:\n  - name: a\n    title: é/🏆\n    order: ASC\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{
		strings.ReplaceAll(clean, "\n", " # note\r\n"), "\ufeff" + clean, utf16, "---\n" + clean + "---\n# nothing\n",
		"{\n\t\"leaderboards\": [\n\t\t{\"name\":\"a\", \"title\":\"\\u00e9\\/\\ud83c\\udfc6\", \"order\":\"ASC\"}\n\t]\n}",
		"x-a: &a {order: ASC, name: b}\nx-b: &b {order: DESC, <<: {title: é/🏆}}\nleaderboards:\n- <<: [*a, *b]\n  name: a\n",
	} {
		assert.Equal(t, inputs(t, clean), inputs(t, text), text)
	}
	assert.Empty(t, inputs(t, "leaderboards: []"))
}

func TestADashIsStandardInput(t *testing.T) {
	file, err := os.Open(save(t, list("name: piped")))
	require.NoError(t, err)
	defer file.Close()
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	os.Stdin = file
	boards, err := readFile("-")
	require.NoError(t, err)
	assert.Equal(t, "piped", boards[0].settings.Name)
}

func TestAMistakeInABoardIsNamedWithItsLineAndFix(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"titel: A":                              `"titel" is not a setting; did you mean title?`,
		`"\e[2J": A`:                            `"\x1b[2J" is not a setting; use one of name, title, `,
		"schedule: {unit: DAY, timezone: UTC}":  `schedule: "timezone" is not a setting; did you mean timeZone?`,
		"name: b":                               `"name" is on line 2 too; keep one`,
		"order: ascending":                      `order: "ascending" is not one of DESC, ASC`,
		"visibility:":                           `visibility: has no value; give one or leave it out`,
		"opensAt: 2026-03-01":                   `opensAt: must be an RFC 3339 time with an offset, such as "2026-03-01T18:30:00Z", not "2026-03-01"`,
		"opensAt: 2026-03-01 18:30:00":          `opensAt: must be an RFC 3339 time with an offset, such as "2026-03-01T18:30:00Z", not "2026-03-01 18:30:00"`,
		"maxScore: 9223372036854775808":         `maxScore: 9223372036854775808 does not fit in 64 bits`,
		"maxScore: 1,000":                       `maxScore: must be a number in plain digits, not "1,000"`,
		"maxScore: 1.5":                         `maxScore: 1.5 has more than the 0 decimals allowed`,
		"decimals: two":                         `decimals: must be a number in plain digits, not "two"`,
		"keepRuns: 1":                           `keepRuns: must be true or false`,
		"title: [beta]":                         `title: must be one value, not a list; if it is text, quote it`,
		"schedule: WEEK":                        `schedule: must be "key: value" pairs, not "WEEK"`,
		"schedule: {keep: 1}":                   `schedule.unit: is missing; add it`,
		"schedule: {unit: DAY, length: 0}":      `schedule.length: cannot be 0; leave it out for 1`,
		"schedule: {unit: DAY, timeZone: ''}":   `schedule.timeZone: cannot be ""; leave it out for "UTC"`,
		"schedule: {unit: DAY, timeZone: Mars}": `schedule.timeZone: "Mars" is not an IANA name`,
		"segments: [{name: c, values: NO SE}]":  `segments[0].values: must be a list such as [a, b], not "NO SE"`,
		"tiers: [{name: t, percent: NaN}]":      `tiers[0].percent: must be a number`,
		"metadata: {agent: 007}":                `metadata: "007" could be text or a number; quote it`,
		"metadata: [1]":                         `metadata: must be a JSON object, not a list`,
	} {
		_, err := readFile(save(t, "leaderboards:\n- name: a\n  "+typed))
		assert.ErrorContains(t, err, `line 3, board "a": `+want)
	}
}

func TestAMistakeInTheFileIsNamed(t *testing.T) {
	t.Parallel()
	laughs := "x-0: &0 [a, a]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("x-%d: &%[1]d [*%d, *%[2]d]\n", i+1, i)
	}
	const shared = ", encoding: COMPOSITE, redisKey: k"
	for text, want := range map[string]string{
		"":                                 `the file is empty`,
		"---\n# to do\n":                   `the file is empty`,
		"- name: a":                        `line 1: the file needs "leaderboards:"`,
		"leaderboards:\n  name: a":         `line 2: the file needs "leaderboards:" and under it a list`,
		"leaderboard: []":                  `line 1: "leaderboard" is not "leaderboards"`,
		"leaderboards:\n- title: A":        `line 2: name: is missing`,
		"leaderboards:\n\t- name: a":       `line 2: found character that cannot start any token; indent with spaces, not tabs`,
		"leaderboards:\n- name: caf\xe9\n": `save the file as UTF-8`,
		"leaderboards: []\n---\nleaderboards: []":     `line 2: a second document starts here`,
		"leaderboards:\n- !include a.yaml":            `line 2: the tag "!include" is not supported`,
		"leaderboards: &a [*a]":                       `line 1: aliases expand the file past 32 MiB, or one is inside its own anchor`,
		laughs:                                        `aliases expand the file past 32 MiB`,
		strings.Repeat("#", maxFileBytes+1):           `the file is over the limit of 1 MiB`,
		list("name: a", "name: a"):                    `line 3, board "a": name: the board on line 2 has it too`,
		list("name: a"+shared, "name: b"+shared):      `line 3, board "b": redisKey: the board on line 2 has it too`,
		"leaderboards:" + strings.Repeat("\n- a", 12): "line 11: must be \"key: value\" pairs, not \"a\"\nand 2 more",
	} {
		_, err := readFile(save(t, text))
		assert.ErrorContains(t, err, want)
	}
}
