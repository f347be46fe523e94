package graph_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

type secured struct {
	*servertest.Server
	anonymous, kim, server, moderator, admin api
}

// prefixes has one for each board of accessRules, and one that no board has.
var prefixes = []string{"pu", "me", "pr", "cu", "wo", "ne", "zz"}

// keyOf returns the secret of the key that is named for its role and prefix.
func keyOf(role auth.Role, prefix string) string {
	return fmt.Sprintf("%s-%s-0123456789abcdef0123456789abcdef", role, prefix)
}

func writeKeys(t *testing.T) string {
	text := fmt.Sprintf("keys:\n- {name: support, role: moderator, key: %s}\n", keyOf(auth.Moderator, ""))
	for _, role := range auth.Roles()[auth.Server:] {
		for _, prefix := range prefixes {
			text += fmt.Sprintf("- {name: %s-%s, role: %[1]s, prefix: %[2]s, key: %s}\n", role, prefix, keyOf(role, prefix))
		}
	}
	path := filepath.Join(t.TempDir(), "keys.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func startSecured(t *testing.T, flags ...string) secured {
	s := servertest.Start(t, servertest.Secured(append(flags, "--rate-limit", "100000", "--keys-file", writeKeys(t))...)...)
	as := func(credential string) api { return newAPI(t, s.As(credential)) }
	admin := as(servertest.AdminKey)
	admin.createNamed("public", `playersCanSubmit: true`+countryAndClan+ladder)
	admin.createNamed("members", `playersCanSubmit: true, visibility: PLAYERS`+countryAndClan+ladder)
	admin.createNamed("private", `playersCanSubmit: true, visibility: PRIVATE`+countryAndClan+ladder)
	admin.createNamed("curated", `encoding: COMPOSITE, redisKey: "scores"`)
	for board := range ownScores {
		admin.submitTo(board, "zoe=0")
	}
	return secured{s, as(""), as(servertest.Token(t, "kim", time.Hour)), as(servertest.ServerKey), as(keyOf(auth.Moderator, "")), admin}
}

func (s secured) confined(role auth.Role, prefix string) api {
	return newAPI(s.admin.t, s.As(keyOf(role, prefix)))
}

// addResults gives the EXACT boards runs, and adds "won", with a reward of kim's.
// It returns what puts the ids of a board's objects in their places.
func (s secured) addResults() (withIDs func(operation, board string) string) {
	s.admin.createNamed("won", `finalAfter: 0`+podium)
	s.admin.submitTo("won", "kim=1")
	s.admin.Must(`mutation { updateLeaderboard(name: "won", input: {`+closed+`}) { name } }`, nil)
	ids := map[string][]string{"": {"PLAYER_ID", base64.RawURLEncoding.EncodeToString([]byte("Player:zoe"))}}
	for board := range readers {
		made := s.admin.Post(strings.ReplaceAll(`mutation {
			board: updateLeaderboard(name: "BOARD", input: {
				keepRuns: true, maxRuns: 9999, playersCanPropose: true, tiers: [{name: "all", percent: 100}], events: {kinds: [PERIOD_ENDED]}
			}) { id settings { id } }
			counted: submitScore(input: {leaderboard: "BOARD", playerId: "zoe", score: 0}) { run { id } }
			kim: proposeScore(input: {leaderboard: "BOARD", playerId: "kim", score: 0}) { id }
			zoe: proposeScore(input: {leaderboard: "BOARD", playerId: "zoe", score: 0}) { id }
		}`, "BOARD", board), nil)
		ids[board] = []string{
			"TABLE_ID", textAt(made, "board.id"), "SETTINGS_ID", textAt(made, "board.settings.id"), "COUNTED_ID", textAt(made, "counted.run.id"),
			"KIMS_PROPOSAL_ID", textAt(made, "kim.id"), "ZOES_PROPOSAL_ID", textAt(made, "zoe.id"),
		}
	}
	return func(operation, board string) string { return strings.NewReplacer(ids[board]...).Replace(operation) }
}

func transportsOf(operation string) []servertest.Transport {
	switch {
	case strings.HasPrefix(operation, "subscription"):
		return servertest.Streaming
	case strings.HasPrefix(operation, "mutation"):
		return append([]servertest.Transport{servertest.POST}, servertest.Streaming...)
	}
	return servertest.Transports
}

// trial is one caller's try at a rule's operation.
type trial struct {
	who    string
	caller api
	want   outcome
}

// trialsOf has every role, and each key's role with a prefix that the board has and with one that it has not.
func (s secured) trialsOf(want byRole, operation, board string) (trials []trial) {
	for i, caller := range []api{s.anonymous, s.kim, s.server, s.moderator, s.admin} {
		role := auth.Role(i)
		trials = append(trials, trial{role.String(), caller, want[i]})
		for _, prefix := range prefixes {
			if isInside := strings.HasPrefix(board, prefix); role.IsKey() && (isInside || prefix == "zz") {
				trials = append(trials, trial{role.String() + " of " + prefix, s.confined(role, prefix), want.withPrefix(i, operation, board, isInside)})
			}
		}
	}
	return trials
}

func (c trial) run(operation, board string, transports ...servertest.Transport) {
	for _, transport := range transports {
		assert.Equal(c.caller.t, c.want, outcomeOf(c.caller, transport, operation, board), "%s, %s, board %q: %s", c.who, transport, board, operation)
	}
}

// The server has its fast paths on. Reads also come as a crowd, which shares answers, and in a form that assumes no board.
func TestEveryOperationByEveryRoleOnEveryTransport(t *testing.T) {
	t.Parallel()
	require.Len(t, byRole{}, len(auth.Roles()), "say what the new role may do")
	s := startSecured(t)
	withIDs := s.addResults()
	for _, rule := range accessRules {
		for board, want := range rule.boards {
			operation := withIDs(rule.operation, board)
			trials, before := s.trialsOf(want, operation, board), s.admin.everything()
			var crowd sync.WaitGroup
			for _, c := range trials {
				if strings.HasPrefix(operation, "{") {
					crowd.Go(func() { c.run(operation, board, servertest.POST) })
					crowd.Go(func() {
						c.run(strings.Replace(operation, `(name: "BOARD")`, `(name: "BOARD", periodsAgo: 0)`, 1), board, servertest.POST)
					})
				}
				if !strings.HasPrefix(operation, "mutation") || c.want != allowed {
					crowd.Go(func() { c.run(operation, board, transportsOf(operation)...) })
				}
			}
			crowd.Wait()
			assert.Equal(t, before, s.admin.everything(), "a refusal wrote something on %q: %s", board, operation)
			for _, c := range trials {
				if strings.HasPrefix(operation, "mutation") && c.want == allowed {
					c.run(operation, board, transportsOf(operation)...)
				}
			}
		}
	}
}

func outcomeOf(caller api, transport servertest.Transport, operation, board string) outcome {
	run := func(board string) (servertest.Response, string) {
		response := caller.Do(transport, strings.ReplaceAll(operation, "BOARD", board), nil)
		return response, strings.ReplaceAll(fmt.Sprintf("%s %v", response.Data, response.Errors), cmp.Or(board, "BOARD"), "BOARD")
	}
	response, answer := run(board)
	code := response.Code()
	if _, rest, isListed := strings.Cut(string(response.Data), `"error":{"code":"`); isListed {
		listed, _, _ := strings.Cut(rest, `"`)
		code = ranking.Code(listed)
	}
	switch {
	case code == ranking.NotFound, code == "" && (string(response.Data) == `{"leaderboard":null}` || string(response.Data) == `{"node":null}`):
		_, ofMissing := run("missing")
		assert.Equal(caller.t, ofMissing, answer, "a hidden board must look like a missing one")
		return hidden
	case code == "":
		assert.NotEmpty(caller.t, response.Data, operation)
		return allowed
	}
	return outcome(code)
}

// The other types of the released schema are open to whoever reaches them, but for redisKey.
func TestEveryFieldHasAnAccessRule(t *testing.T) {
	covered := map[string]bool{}
	for _, rule := range accessRules {
		for field := range strings.FieldsSeq(rule.field) {
			covered[field] = true
		}
	}
	released := loadReleased(t)
	for name, definition := range servedSchema().Types {
		if definition.BuiltIn || !definition.IsCompositeType() {
			continue
		}
		isEntrance := strings.Contains(" Query Mutation Subscription Leaderboard ", " "+name+" ")
		for _, field := range definition.Fields {
			isNew := released.Types[name] == nil || released.Types[name].Fields.ForName(field.Name) == nil
			if isEntrance || isNew {
				assert.True(t, covered[name+"."+field.Name], "add %s.%s to accessRules", name, field.Name)
			}
		}
	}
}

func TestListsAndSettingsShowEachRoleItsOwnPart(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	const list = `{ leaderboards { nodes { name settings { redisKey } } } }`
	listing := func(redisKey string, others ...string) string {
		nodes := `{"name": "curated", "settings": {"redisKey": ` + redisKey + `}}`
		for _, name := range others {
			nodes += `, {"name": "` + name + `", "settings": {"redisKey": null}}`
		}
		return `{"leaderboards": {"nodes": [` + nodes + `]}}`
	}
	s.admin.expect(list, listing(`"scores"`, "members", "private", "public"))
	s.server.expect(list, listing(`null`, "members", "private", "public"))
	s.moderator.expect(list, listing(`null`, "members", "private", "public"))
	s.confined(auth.Admin, "cu").expect(list, listing(`"scores"`, "public"))
	s.confined(auth.Admin, "pr").expect(list, listing(`null`, "private", "public"))
	s.confined(auth.Server, "me").expect(list, listing(`null`, "members", "public"))
	s.kim.expect(list, listing(`null`, "members", "public"))
	s.anonymous.expect(list, listing(`null`, "public"))

	s.admin.createNamed("zz", `visibility: PRIVATE`)
	s.anonymous.expect(`{ leaderboards(first: 2) { pageInfo { hasNextPage } } }`, `{"leaderboards": {"pageInfo": {"hasNextPage": false}}}`)
}

// A refusal that depends on a board's settings would tell that the board is there.
func TestBadInputDoesNotRevealAHiddenBoard(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	for _, operation := range []string{
		`{ leaderboard(name: "BOARD", at: "2999-01-01T00:00:00Z") { name } }`,
		`{ leaderboard(name: "BOARD", periodsAgo: 1) { name } }`,
		reading(`rankOf(score: 0.5)`),
		submitting(`playerId: "kim", tiebreakers: [1]`),
		submitting(`playerId: "kim", segments: [{name: "none"}]`),
		setting("kim", "none"),
		proposing(`playerId: "kim"`),
		reading(`runs(playerId: "kim", after: "x") { nodes { id } }`),
		reading(`teams(segment: "country") { count }`),
		`mutation { submitScore(input: {leaderboard: "BOARD", playerId: "kim", score: 0.5}) { changed } }`,
	} {
		assert.Equal(t, hidden, outcomeOf(s.kim, servertest.POST, operation, "private"), operation)
	}
	for _, field := range liveFields {
		operation := `subscription { ` + field + `leaderboard: "BOARD", table: {teams: "country"}) { version } }`
		assert.Equal(t, hidden, outcomeOf(s.kim, servertest.WS, operation, "private"), operation)
	}
}

func TestAChangeOfAccessHoldsAtOnceOnAnotherServer(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL()
	one, other := startSecured(t, "--redis-url", url), startSecured(t, "--redis-url", url)
	const watch = `subscription { entriesChanged(leaderboard: "BOARD") { totalCount } }`
	// This keeps the other server watching the board, with the settings that it last heard of.
	other.admin.Subscribe(servertest.WS, strings.ReplaceAll(watch, "BOARD", "public"), nil).Next().JSON()
	for _, operation := range []string{submitting(`playerId: "kim"`), reading(`name`), watch} {
		for _, c := range []struct {
			visibility string
			want       outcome
		}{{"PRIVATE", hidden}, {"PUBLIC", allowed}} {
			one.admin.Must(`mutation { updateLeaderboard(name: "public", input: {visibility: `+c.visibility+`}) { name } }`, nil)
			assert.Equal(t, c.want, outcomeOf(other.kim, servertest.SSE, operation, "public"), operation)
		}
	}
}

func TestOneForbiddenFieldStopsTheWholeOperation(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	const operation = `mutation($skip: Boolean!) {
		submitScore(input: {leaderboard: "public", playerId: "kim", score: 1}) { changed }
		...Reset @skip(if: $skip)
	} fragment Reset on Mutation { submitScores: resetLeaderboard(name: "public") { name } }`

	refused := s.server.Post(operation, vars{"skip": false})
	assertError(t, ranking.Forbidden, "resetLeaderboard: needs an admin key", refused)
	assert.Equal(t, []any{"submitScores"}, refused.Errors[0].Path)
	assert.JSONEq(t, `null`, string(refused.Data))
	assertData(t, `{"submitScore": {"changed": true}}`, s.server.Post(operation, vars{"skip": true}))
}

func TestAPlayerCannotReplayAnotherPlayersKey(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	operation := strings.ReplaceAll(submitting(`playerId: "zoe", idempotencyKey: "k"`), "BOARD", "public")
	s.server.Must(operation, nil)
	assertError(t, ranking.Forbidden, "playerId", s.kim.Post(operation, nil))
}

func TestPlayersEditOnlyTheirOwnProfile(t *testing.T) {
	t.Parallel()
	s := startSecured(t, "--players-edit-profile")
	const rename = `mutation { updatePlayer(playerId: "BOARD", name: "N") { name } }`
	for _, transport := range transportsOf(rename) {
		assert.Equal(t, allowed, outcomeOf(s.kim, transport, rename, "kim"))
		assert.Equal(t, forbidden, outcomeOf(s.kim, transport, rename, "zoe"))
		assert.Equal(t, needLogin, outcomeOf(s.anonymous, transport, rename, "kim"))
		assert.Equal(t, forbidden, outcomeOf(s.kim, transport, `mutation { updatePlayers(inputs: [{playerId: "BOARD", name: "L"}]) { name } }`, "kim"))
	}
	s.kim.expect(`{ kim: player(playerId: "kim") { name } zoe: player(playerId: "zoe") { name } }`, `{"kim": {"name": "N"}, "zoe": {"name": null}}`)
}

func TestAForbiddenRenameStopsTheWholeOperation(t *testing.T) {
	t.Parallel()
	s := startSecured(t)
	before := s.admin.everything()
	assertError(t, ranking.Forbidden, "updatePlayer", s.kim.Post(`mutation {
		submitScore(input: {leaderboard: "public", playerId: "kim", score: 5}) { changed }
		updatePlayer(playerId: "kim", name: "K") { name } }`, nil))
	assert.Equal(t, before, s.admin.everything())
}
