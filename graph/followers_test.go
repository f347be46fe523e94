package graph_test

import (
	"encoding/base64"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func listOf(format, names string) string {
	var items []string
	for name := range strings.FieldsSeq(names) {
		items = append(items, strings.ReplaceAll(format, "NAME", name))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestEachRoleIsShownOnlyTheFollowersThatItMayRead(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`playersCanSubmit: true`)
	s.admin.createNamed("f3", `source: "b"`)
	s.admin.createNamed("f2", `source: "b", visibility: PLAYERS`)
	s.admin.createNamed("f1", `source: "b", visibility: PRIVATE`)
	for caller, names := range map[api]string{s.anonymous: "f3", s.kim: "f2 f3", s.server: "f1 f2 f3", s.admin: "f1 f2 f3"} {
		caller.expectOfBoard(`followers { name }`, `{"followers":`+listOf(`{"name": "NAME"}`, names)+`}`)
		if caller == s.anonymous {
			continue
		}
		// The first is written by gqlgen, the others by the shortcut. All but one caller's are replays.
		const score = `playerId: "kim", score: 4, idempotencyKey: "k"`
		caller.expect(submit(score, `followers { leaderboard { name } }`), `{"submitScore": {"followers":`+listOf(`{"leaderboard": {"name": "NAME"}}`, names)+`}}`)
		ranks := `{"followers":` + listOf(`{"entry": {"score": 4}}`, names) + `}`
		caller.expect(submit(score, `followers { entry { score } }`), `{"submitScore":`+ranks+`}`)
		caller.expect(`mutation { submitScores(inputs: [{leaderboard: "b", `+score+`}]) { submission { followers { entry { score } } } } }`,
			`{"submitScores": [{"submission":`+ranks+`}]}`)
	}
	s.admin.expect(`mutation { setScore(input: {leaderboard: "b", playerId: "kim", score: 9}) { followers { changed } } }`, `{"setScore": {"followers": []}}`)
}

func TestASourceIsNamedOnlyToThoseWhoMayReadIt(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	for source, outcomes := range readers {
		s.admin.create(`source: "` + source + `"`)
		for role, caller := range []api{s.anonymous, s.kim, s.server, s.admin} {
			want := map[outcome]string{allowed: `"` + source + `"`, hidden: `null`}[outcomes[role]]
			caller.expectOfBoard(`settings { source }`, `{"settings": {"source": `+want+`}}`)
		}
		s.admin.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
	}
}

// revealed returns an answer's text, and what its ids and cursors decode to.
func revealed(response servertest.Response) string {
	text := response.Body
	for _, word := range regexp.MustCompile(`[\w-]{12,}`).FindAllString(response.Body, -1) {
		decoded, _ := base64.RawURLEncoding.DecodeString(word)
		text += string(decoded)
	}
	return text
}

func TestAFollowerTakesNoWritesAndDoesNotGiveItsSourceAway(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`source: "private"` + ladder)
	s.admin.submitTo("private", "kim=1")
	before := s.admin.everything()
	for _, caller := range []api{s.kim, s.server, s.admin} {
		for _, write := range []string{submit(`playerId: "kim", score: 2`, `changed`), settingSegments("kim", `{name: "country", value: "NZ"}`)} {
			refusal := caller.Post(write, nil)
			assertError(t, ranking.InvalidInput, `leaderboard: "b" is a follower`, refusal, write)
			assert.NotContains(t, refusal.Body, "private")
		}
	}
	assert.Equal(t, before, s.admin.everything())

	answer := s.kim.Post(ofBoard(`...Ids teams(segment: "clan") { ...Ids } league(playerId: "kim") { table { ...Ids } }`)+
		`fragment Ids on Leaderboard { id settings { id source redisKey } entries { edges { cursor } } }`, nil)
	assert.Contains(t, revealed(answer), ":b/clan")
	assert.NotContains(t, revealed(answer), "private")
}

func TestARefusalBecauseOfAHiddenFollowerDoesNotNameIt(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`playersCanSubmit: true`)
	s.admin.createNamed("secret", `source: "b", aggregation: SUM, visibility: PRIVATE`)
	s.admin.submit("kim=9223372036854775807")
	refusal := s.kim.Post(submit(`playerId: "kim", score: 1`, `changed`), nil)
	assertError(t, ranking.ScoreOutOfRange, "score: ", refusal)
	assert.NotContains(t, refusal.Body, "secret")
}

// As while servers are replaced, when a newer one has given a board a feature that this one lacks.
func TestAHiddenBoardAboveTheServersLevelIsNotNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := servertest.Start(t, "--data-dir", dir)
	newer := newAPI(t, server.Client)
	newer.create(`playersCanSubmit: true`)
	newer.createNamed("secret-follower", `source: "b", visibility: PRIVATE`)
	newer.createNamed("secret-source", `visibility: PRIVATE`)
	newer.createNamed("f", `source: "secret-source"`)
	server.Stop()
	left := openStore(t, dir)
	client := left.Client()
	for _, key := range client.Keys(t.Context(), "*:marked").Val() {
		if strings.Contains(client.HGet(t.Context(), key, "settings").Val(), "PRIVATE") {
			require.NoError(t, client.HSet(t.Context(), key, "level", 99).Err())
		}
	}
	require.NoError(t, left.Close())

	kim := servertest.Start(t, servertest.Secured("--data-dir", dir)...).As(servertest.Token(t, "kim", time.Hour))
	for _, operation := range []string{
		ofBoard(`followers { name }`), `{ leaderboard(name: "f") { settings { source } } }`, submit(`playerId: "kim", score: 1`, `changed`),
	} {
		refusal := kim.Post(operation, nil)
		assert.Equal(t, ranking.Unavailable, refusal.Code(), operation)
		assert.NotContains(t, refusal.Body, "secret", operation)
	}
}

func TestAFrozenScoreboardShowsNothingOfLaterScores(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`visibility: PRIVATE` + countryAndClan)
	s.admin.createNamed("frozen", `source: "b"`+ladder)
	s.admin.submitIn("clan", "owls", "kim=5 zoe=4")
	closed := s.admin.text(`mutation { updateLeaderboard(name: "frozen", input: {closesAt: "`+
		time.Now().Add(-time.Hour).Format(time.RFC3339)+`"}) { version } }`, "updateLeaderboard.version")

	const everything = `{ leaderboards { nodes { name version totalCount } } leaderboard(name: "frozen") {
		...Rows segmentValues(name: "clan") { value totalCount } teams(segment: "clan") { ...Rows }
		zoe: segment(name: "clan", of: "zoe") { ...Rows } new: segment(name: "clan", of: "new") { ...Rows }
		league(playerId: "new") { number } seated: league(playerId: "zoe") { next { name } table { ...Rows } }
	} } fragment Rows on Leaderboard { version totalCount count entries { version nodes { playerId score achievedAt segment(name: "clan") } } }`
	frozen := s.anonymous.Must(everything, nil)
	assert.Contains(t, frozen, `"playerId":"zoe","score":4`)
	var streams []*servertest.Stream
	watch := func() {
		for _, field := range liveFields {
			for _, table := range []string{`null`, `{segment: {name: "clan", value: "owls"}}`, `{teams: "clan"}`} {
				stream := s.anonymous.Subscribe(servertest.WS, `subscription { live: `+field+`leaderboard: "frozen", table: `+table+`) { version } }`, nil)
				assert.Equal(t, closed, textAt(stream.Next(), "live.version"), field+table)
				streams = append(streams, stream)
			}
		}
	}
	watch()

	s.server.expect(submit(`playerId: "zoe", score: 9`, `changed followers { changed }`), `{"submitScore": {"changed": true, "followers": []}}`)
	s.server.submitIn("clan", "foxes", "new=7 zoe=10")
	s.server.Must(settingSegments("kim", `{name: "clan"}`), nil)

	assert.Equal(t, frozen, s.anonymous.Must(everything, nil))
	s.anonymous.expectOfBoard(`name`, `null`)
	watch()

	s.admin.Must(updating(`visibility: PUBLIC`), nil)
	assert.Equal(t, "1:zoe 2:new 3:kim", s.anonymous.page(`entries`).String(), "the reveal")

	// Had a subscriber been sent anything meanwhile, it would come before this ending.
	s.admin.Must(`mutation { deleteLeaderboard(name: "frozen") }`, nil)
	for _, stream := range streams {
		assertError(t, ranking.NotFound, "frozen", stream.Next())
	}
}
