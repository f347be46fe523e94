package apply

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestItPrintsWhatDiffersAndADryRunStopsThere(t *testing.T) {
	r := start(t)
	r.converge(list("name: absent", "name: same",
		"name: a, title: Old, maxScore: 9, schedule: {unit: DAY, keep: 2}, metadata: {x: 1}, segments: [{name: c, values: [DK, SE]}]"))
	file := list("name: same", "name: b, order: ASC",
		`name: a, title: "New\u202e", schedule: {unit: DAY}, metadata: {x: 1, "\e[2J": "\x9b"}, segments: [{name: c, values: [DK, NO, SE]}]`)
	const differences = `create b
  order: "ASC"
update a
  title: "Old" -> "New\u202e"
  schedule.keep: 2 -> null
  maxScore: 9 -> null
  metadata."\u001b[2J": null -> "\u009b"
  segments[0].values: adds ["NO"]
`
	before := r.versions()
	out, err := r.apply(file, "--dry-run")
	require.NoError(t, err)
	assert.Equal(t, differences+"Would be: 1 created, 1 updated, 1 unchanged; nothing was written.\n", out)
	assert.Equal(t, before, r.versions())

	assert.Equal(t, differences+"Done: 1 created, 1 updated, 1 unchanged.\n", r.converge(file))
	assert.Contains(t, r.versions(), "absent")
}

func TestFollowersGetWhatTheirSourceDoes(t *testing.T) {
	r := start(t)
	const source, follower = "name: all, order: ASC, decimals: 1, tiebreakers: [{name: t}]", "name: day, source: all, tiers: [{name: g, score: 1.5}]"
	r.converge(list(follower, source))

	const added = ", format: DURATION, segments: [{name: c}]"
	assert.Equal(t, `update all
  format: "NUMBER" -> "DURATION"
  segments: adds [{"name":"c","playersCanSet":false}]
update day
  title: null -> "Day"
Done: 0 created, 2 updated, 0 unchanged.
`, r.converge(list(follower+added+", title: Day", source+added)))

	r.converge(list("name: week, source: all"))
	for _, name := range []string{"day", "week"} {
		assert.Equal(t, `{"order":"ASC","format":"DURATION","segments":[{"name":"c"}]}`, r.settings(name, "{ order format segments { name } }"))
	}
}

func TestTheServerRefusesWhatThePlanDoes(t *testing.T) {
	r := start(t)
	boards := []string{
		"name: runs, keepRuns: true", "name: clans, segments: [{name: clan, teams: {best: 3}}]", "name: plain, encoding: COMPOSITE",
		"name: over, closesAt: 2020-01-01T00:00:00Z, finalAfter: 0", "name: full", "name: laps, decimals: 2",
	}
	for i := range maxFollowers {
		boards = append(boards, fmt.Sprintf("name: f%d, source: full", i))
	}
	r.converge(list(boards...))
	before := r.versions()

	for board, want := range map[string]string{
		"name: runs":                                             `"runs": keepRuns: cannot be turned off`,
		"name: clans":                                            `"clans": segments: "clan" cannot be removed`,
		"name: clans, segments: [{name: clan}]":                  `"clans": segments: the teams of "clan" are fixed; set them to {"best":3,"least":1}`,
		"name: over, finalAfter: 0":                              `"over": closesAt: cannot be changed, as the board is final; set it to "2020-01-01T00:00:00Z"`,
		"name: b, source: full":                                  `"b": source: "full" would have 9 followers`,
		"name: b, source: f0":                                    `"b": source: "f0" is a follower itself; follow its source, "full"`,
		"name: b, source: plain":                                 `"b": source: "plain" has encoding COMPOSITE`,
		"name: b, source: none":                                  `"b": source: there is no board "none"`,
		"name: b, source: laps, decimals: 1":                     `"b": decimals: differs from that of its source, "laps"; leave it out`,
		"name: b, source: laps, order: ASC":                      `"b": order: differs`,
		"name: b, source: laps, format: DURATION":                `"b": format: differs`,
		"name: b, source: laps, tiebreakers: [{name: t}]":        `"b": tiebreakers: differs`,
		"name: b, source: clans, segments: [{name: clan}]":       `"b": segments: differs`,
		"name: b, source: laps, tiers: [{name: t, score: .001}]": `"b": tiers.score: 0.001 has more than the 2 decimals`,
	} {
		_, err := r.apply(list("name: first", board))
		assert.ErrorContains(t, err, "line 3, board "+want)
		assert.ErrorContains(t, err, "; nothing was written")

		parsed, err := readFile(save(t, list(board)))
		require.NoError(t, err)
		b, mutation := parsed[0], createMutation
		variables := servertest.Vars{"input": b.input}
		if b.settings.Source == nil {
			setting := settingOf(strings.Fields(want)[1])
			mutation, variables = updateMutation, servertest.Vars{"name": b.settings.Name, "input": servertest.Vars{setting: b.input[setting]}}
		}
		assert.Contains(t, []ranking.Code{ranking.InvalidInput, ranking.NotFound, ranking.Closed}, r.Post(mutation, variables).Code(), board)
	}
	assert.Equal(t, before, r.versions())
}

func TestEachFixedSettingThatDiffersIsNamed(t *testing.T) {
	r := start(t)
	r.converge(list("name: a, schedule: {unit: DAY}", "name: b, source: a", "name: c, source: a", "name: d, schedule: {unit: DAY, keep: 1}"))
	before := r.versions()
	out, err := r.apply(`leaderboards:
- name: new
- name: a
  order: ASC
  schedule: {unit: WEEK, keep: 3}
- {name: b, source: a}
- {name: c}
- {name: d}
`)
	const fix = "; keep the server's value, or use a new board"
	assert.EqualError(t, err, `line 4, board "a": order: is fixed, but differs ("DESC" -> "ASC")`+fix+`
line 5, board "a": schedule.unit: is fixed, but differs ("DAY" -> "WEEK")`+fix+`
line 7, board "c": source: is fixed, but differs ("a" -> null)`+fix+`
line 8, board "d": schedule: is fixed, but differs ({"anchor":"2001-01-01T00:00:00Z","keep":1,"length":1,"timeZone":"UTC","unit":"DAY"} -> null)`+
		fix+"; nothing was written")
	assert.Contains(t, out, "schedule.keep: null -> 3")
	assert.Equal(t, before, r.versions())
}

func TestItNeedsAnAdminKeyEvenForADryRun(t *testing.T) {
	r := start(t, servertest.WithNamedKeys(t)...)
	for _, key := range []string{"", "wrong", servertest.ServerKey, servertest.ModeratorKey, servertest.Token(t, "kim", time.Hour)} {
		out, err := r.apply(list("name: a"), "--dry-run", "--api-key", key)
		assert.EqualError(t, err, "apply needs an admin key: pass one as --api-key; nothing was written")
		assert.Empty(t, out)
	}
	_, err := r.apply(list("name: a"), "--dry-run", "--api-key", servertest.AdminKey)
	require.NoError(t, err)
	assert.NotContains(t, r.Log(), "updateLeaderboard", "a dry run is not in the audit log")
	_, err = r.apply(list("name: a"), "--api-key", servertest.AdminKey)
	require.NoError(t, err)
	assert.Contains(t, r.Log(), "createLeaderboard")
}

func TestOnRedisAFailedWriteSaysWhatWasDoneAndCanBeRepeated(t *testing.T) {
	redis := redistest.Start(t)
	r, client := start(t, "--redis-url", redis.URL()), redis.Client()
	require.NoError(t, client.Set(t.Context(), "taken", "text", 0).Err())
	text, boards := readEverySetting(t)
	text += "  - {name: last, encoding: COMPOSITE, redisKey: taken}\n"

	_, err := r.apply(text)
	assert.ErrorContains(t, err, `board "last": redisKey: holds a string`)
	assert.ErrorContains(t, err, "; before it: created shared; it is safe to run this again")

	require.NoError(t, client.Del(t.Context(), "taken").Err())
	assert.Contains(t, r.converge(text), "Done: 3 created, 0 updated, 1 unchanged.")
	r.assertStored(boards)
}

func TestTheFilesInTheDocsApply(t *testing.T) {
	r := start(t)
	page, err := os.ReadFile("../../docs/apply.md")
	require.NoError(t, err)
	files := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.Len(t, files, 2)
	for _, file := range files {
		assert.Contains(t, r.converge(file[1]), "Done: 2 created")
	}
}
