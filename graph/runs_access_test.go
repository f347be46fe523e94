package graph_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestOthersSeeOnlyTheRunsThatCount(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	zoe := newAPI(t, s.As(servertest.Token(t, "zoe", time.Hour)))
	s.admin.create(`keepRuns: true`)
	s.admin.judge(s.admin.run("kim", 1), `COUNTED, reason: "checked"`)
	s.admin.judge(s.admin.run("kim", 2), `VOID, reason: "cheat"`)
	s.admin.proposal("kim", 3)
	expect := func(filter, insiders, others string) {
		t.Helper()
		for caller, want := range map[api]string{s.admin: insiders, s.server: insiders, s.kim: insiders, zoe: others, s.anonymous: others} {
			assert.Equal(t, want, caller.runs(`playerId: "kim"`+filter))
		}
	}
	const all = "3 PENDING, 2 VOID cheat, 1 COUNTED checked"
	expect(``, all, "1 COUNTED")
	expect(`, status: COUNTED`, "1 COUNTED checked", "1 COUNTED")
	expect(`, status: VOID`, "2 VOID cheat", "")
	expect(`, status: PENDING`, "3 PENDING", "")
	zoe.expectOfBoard(`runs(playerId: "kim", first: 1) { pageInfo { hasNextPage } }`, `{"runs": {"pageInfo": {"hasNextPage": false}}}`)

	s.admin.Must(`mutation { banPlayer(leaderboard: "b", playerId: "kim") { changed } }`, nil)
	expect(``, all, "")
	s.admin.Must(`mutation { unbanPlayer(leaderboard: "b", playerId: "kim") { changed } }`, nil)
	expect(``, all, "1 COUNTED")

	for _, freshStart := range []string{
		`setScore(input: {leaderboard: "b", playerId: "kim", score: 9}) { changed }`,
		`removeEntry(leaderboard: "b", playerId: "kim") { changed }`,
		`resetLeaderboard(name: "b") { name }`,
	} {
		s.admin.Must(`mutation { `+freshStart+` }`, nil)
		assert.Empty(t, zoe.runs(`playerId: "kim"`), freshStart)
		s.admin.run("kim", 4)
		assert.Equal(t, "4 COUNTED", zoe.runs(`playerId: "kim"`), freshStart)
	}
	assert.Equal(t, "4 COUNTED, 4 COUNTED, 4 COUNTED, "+all, s.kim.runs(`playerId: "kim"`))
}

func TestProposingAndSubmittingAreOpenedToPlayersSeparately(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`keepRuns: true, playersCanSubmit: true`)
	const score = `playerId: "kim", score: 1`
	assertError(t, ranking.Forbidden, `"b" takes proposals only with a key, as playersCanPropose is off`, s.kim.Post(propose(score, `id`), nil))
	s.server.proposal("kim", 2)

	s.admin.Must(updating(`playersCanSubmit: false, playersCanPropose: true`), nil)
	assertError(t, ranking.Forbidden, "as playersCanSubmit is off", s.kim.Post(submit(score, `changed`), nil))
	assertError(t, ranking.Forbidden, "playerId: ", s.kim.Post(propose(`playerId: "zoe", score: 1`, `id`), nil))
	s.kim.proposal("kim", 3)
	assert.Equal(t, "3 PENDING, 2 PENDING", s.server.runs(`first: 9`))
	s.kim.expectOfBoard(`totalCount`, `{"totalCount": 0}`)
}

func TestAFollowerGivesAwayNeitherItsSourcesNameNorItsRuns(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.createNamed("secret", `visibility: PRIVATE, keepRuns: true, maxRuns: 9, playersCanPropose: true`)
	s.admin.create(`source: "secret", tiers: [{name: "first", rank: 1}], finalAfter: 0`)
	s.admin.submitTo("secret", "kim=5")
	s.admin.Must(updating(closed), nil)
	everything := ofBoard(`id version finalAt runsLeft(playerId: "kim") settings { id source keepRuns maxRuns playersCanPropose }
		entries { nodes { playerId score tier { name } } } rewards(playerId: "kim") { entry { score } tier { name } }`)
	frozen := s.kim.Post(everything, nil)
	assert.Contains(t, frozen.JSON(), `"keepRuns":false,"maxRuns":null,"playersCanPropose":false`)
	assert.Contains(t, frozen.JSON(), `"rewards":[{"entry":{"score":5}`)
	assert.NotContains(t, revealed(frozen), "secret")

	for _, operation := range []string{ofBoard(`runs(playerId: "kim") { nodes { id } }`), propose(`playerId: "kim", score: 1`, `id`)} {
		refusal := s.kim.Post(operation, nil)
		assertError(t, ranking.InvalidInput, `"b"`, refusal, operation)
		assert.NotContains(t, refusal.Body, "secret")
	}
	s.admin.submitTo("secret", "kim=9")
	assert.Equal(t, frozen.Body, s.kim.Post(everything, nil).Body)
}

func TestAFrozenFollowerTakesOnlyTheRunsThatCameBeforeItClosed(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`visibility: PRIVATE, keepRuns: true, aggregation: SUM`)
	s.admin.createNamed("frozen", `source: "b", aggregation: SUM`)
	s.admin.run("kim", 1)
	early := s.admin.proposal("kim", 10)
	s.admin.Must(`mutation { updateLeaderboard(name: "frozen", input: {`+closed+`}) { name } }`, nil)
	const table = `{ leaderboard(name: "frozen") { version totalCount entry(playerId: "kim") { score achievedAt } } }`
	frozen := s.anonymous.Must(table, nil)

	s.admin.run("kim", 100)
	s.admin.judge(s.admin.run("kim", 1000), "VOID")
	s.admin.judge(s.admin.proposal("kim", 10_000), "COUNTED")
	s.admin.judge(s.admin.proposal("zoe", 1), "COUNTED")
	assert.Equal(t, frozen, s.anonymous.Must(table, nil))

	s.admin.judge(early, "COUNTED")
	assert.Equal(t, "11", s.anonymous.text(table, "leaderboard.entry.score"))
	s.admin.expectOfBoard(`entry(playerId: "kim") { score }`, `{"entry": {"score": 10111}}`)
}

func TestAHiddenFollowerShowsInNoRunThatAPlayerGets(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	s.admin.create(`keepRuns: true, playersCanSubmit: true, playersCanPropose: true`)
	s.admin.createNamed("secret", `source: "b", visibility: PRIVATE`)
	s.admin.createNamed("open", `source: "b"`)
	for _, operation := range []string{
		submit(`playerId: "kim", score: 1`, `run { id } followers { run { id } }`),
		propose(`playerId: "kim", score: 1`, `id`),
		ofBoard(`runs(playerId: "kim") { edges { cursor } }`),
	} {
		answer := revealed(s.kim.Post(operation, nil))
		assert.Contains(t, answer, "Run:")
		assert.NotContains(t, answer, "secret")
	}
}
