package transfer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func (r rig) requireRoundTrip(board, settings string) {
	r.t.Helper()
	for _, format := range []string{"csv", "jsonl"} {
		content, said, err := r.run("export", board, "--format", format)
		require.NoError(r.t, err)
		require.Empty(r.t, said)
		r.create(board+format, settings)
		r.must("import", board+format, r.file(content))
		require.Equal(r.t, r.entries(board), r.entries(board+format))
	}
}

func TestExportThenImportKeepsThreeTiedPlayersInOrder(t *testing.T) {
	r := start(t)
	for _, encoding := range []string{"EXACT", "COMPOSITE"} {
		r.create(encoding, "encoding: "+encoding)
		for _, player := range []string{"m", "z", "a"} {
			r.submit(encoding, player, 500)
		}
		require.Equal(t, []string{"m,500", "z,500", "a,500"}, r.standings(encoding))
		r.requireRoundTrip(encoding, "encoding: "+encoding)
	}
}

func TestExportThenImportKeepsEveryValue(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		const settings = `decimals: 3 ranks: SHARED tiebreakers: [{name: "deaths", order: ASC}]`
		r.create("b", settings)
		var inputs []servertest.Vars
		for i, player := range []string{"=1+1", "007", "'@kim", " zoe ", `"a",b`, "<é>"} {
			inputs = append(inputs, servertest.Vars{
				"leaderboard": "b", "playerId": player, "score": []string{"9223372036854775.807", "-1.234"}[i%2],
				"tiebreakers": []string{"-9007199254740993"}, "achievedAt": "2024-03-14T09:30:00.000001Z",
				"metadata": servertest.Vars{"id": int64(9007199254740993), "note": "<b>\n" + strings.Repeat("&", 4000)},
			})
		}
		r.api.Must(`mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { error { code } } }`, servertest.Vars{"inputs": inputs})
		require.Len(t, r.entries("b"), len(inputs))
		r.requireRoundTrip("b", settings)

		content, _, _ := r.run("export", "b")
		require.Contains(t, content, "\n1,'=1+1,9223372036854775.807,-9007199254740993,2024-03-14T09:30:00.000001Z,")
	})
}

func TestExportWarnsIfTheBoardChanged(t *testing.T) {
	r := start(t)
	r.create("own", "")
	r.requireExportWarns("own", func() { r.submit("own", "p1", 8) })
}

func TestExportWarnsIfAnotherProgramChangedASharedKey(t *testing.T) {
	r := startOnRedis(t)
	r.attach("shared", "key").JSON()
	r.requireExportWarns("shared", func() { r.redis.Do("ZADD", "key", packed(8, time.Now()), "p1") })
}

// requireExportWarns fills the board, and writes between two pages of its export.
func (r rig) requireExportWarns(board string, write func()) {
	r.must("import", board, r.file(csv(ties(1100)...)))
	r.requireRoundTrip(board, "")
	said := r.meddling("Export", 2, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		write()
		pass(w)
	}).must("export", board)
	require.Contains(r.t, said, "Warning: "+board+" changed during the export")
}

func TestExportOfADeletedBoardFails(t *testing.T) {
	r := start(t)
	r.create("b", "")
	r.meddling("Export", 1, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		r.api.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
		pass(w)
	}).fails("b was deleted meanwhile; the export is incomplete", "export", "b")
	r.fails(`there is no board "b"`, "export", "b")
}

func TestExportOfAnEarlierPeriod(t *testing.T) {
	r := start(t)
	r.create("b", "schedule: {unit: MONTH, length: 120}")
	r.submit("b", "today", 1)
	const earlier = "2015-03-14T09:30:00Z"
	r.api.Must(fmt.Sprintf(`mutation { setScore(input: {leaderboard: "b", playerId: "kim", score: 83, periodAt: %[1]q, achievedAt: %[1]q}) { changed } }`, earlier), nil)
	content, _, err := r.run("export", "b", "--at", earlier)
	require.NoError(t, err)
	require.Equal(t, "rank,playerId,score,achievedAt,metadata\n1,kim,83,2015-03-14T09:30:00.000000Z,\n", content)
	r.fails("is not a time with an offset", "export", "b", "--at", "2015-03-14")
}
