package transfer_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestReplaceMakesABoardMatchItsFile(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		r.create("b", `aggregation: SUM maxScore: 10 segments: [{name: "club"}] schedule: {unit: MONTH, length: 1200}`)
		r.create("follower", `source: "b"`)
		r.must("import", "b", r.file("playerId,score,club,metadata\nant,9,Owls,{}\nbee,8,Owls,\ncat,7,Owls,"))
		r.api.Must(`mutation { updateLeaderboard(name: "b", input: {closesAt: "2020-01-01T00:00:00Z"}) { name } }`, nil)
		antsTime := r.entries("b")[0].AchievedAt

		corrected := []string{"import", "b", r.file("playerId,score,club,metadata,name\nant,2,Foxes,,Ann\nbee,DQ,,,\ndog,50,Owls,,Di"), "--replace", "--names", "--skip-unscored"}
		require.Contains(t, r.must(append(corrected, "--dry-run")...), "It would remove 2 entries")
		require.Equal(t, []string{"ant,9", "bee,8", "cat,7"}, r.standings("b"))

		r.api.Must(`mutation { updateLeaderboard(name: "b", input: {closesAt: null}) { name } }`, nil)
		for _, removed := range []string{"2 entries", "0 entries"} {
			require.Contains(t, r.must(corrected...), "Imported 2 rows into b, and removed "+removed)
			require.Equal(t, "rank,playerId,name,score,achievedAt,metadata,club\n1,dog,Di,50,,,Owls\n2,ant,Ann,2,,,Foxes\n", r.exported("b", "--names"))
		}
		require.Equal(t, antsTime, r.entries("b")[1].AchievedAt)
		require.Equal(t, []string{"ant,9", "bee,8", "cat,7"}, r.standings("follower"))

		r.must("import", "follower", r.file("playerId,score,club\ncat,1,Ignored"), "--replace")
		require.Equal(t, "rank,playerId,score,achievedAt,metadata,club\n1,cat,1,,,Owls\n", r.exported("follower"))
		require.Equal(t, []string{"dog,50", "ant,2"}, r.standings("b"))
	})
}

func TestReplaceSparesWhatChangedMeanwhile(t *testing.T) {
	r := start(t)
	r.create("b", "")
	r.must("import", "b", r.file(csv("stale,1", "improved,2", "corrected,3", "late,4")))
	r.meddling("Replace", 1, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		r.submit("b", "improved", 20)
		r.submit("b", "newcomer", 10)
		r.api.Must(`mutation { setScore(input: {leaderboard: "b", playerId: "corrected", score: 30}) { changed } }`, nil)
		pass(w)
	}).meddling("Remove", 1, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		r.submit("b", "late", 40)
		pass(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
	}).must("import", "b", r.file(csv("ant,5")), "--replace")
	require.Equal(t, []string{"late,40", "corrected,30", "improved,20", "newcomer,10", "ant,5"}, r.standings("b"))
}

func TestReplaceOfMoreRowsThanOneRequestTakes(t *testing.T) {
	r := startOnRedis(t)
	r.create("b", "")
	r.must("import", "b", r.file(csv(ties(1250)...)))
	rows := ties(1250)[1040:]
	require.Contains(t, r.must("import", "b", r.file(csv(rows...)), "--replace"), "removed 1040 entries")
	require.Equal(t, rows, r.standings("b"))
}

func TestWhatReplaceRefuses(t *testing.T) {
	r := start(t, servertest.Secured()...)
	r.api = r.api.As(servertest.AdminKey)
	r.create("b", "")
	r.create("follower", `source: "b"`)
	r.create("final", `closesAt: "2020-01-01T00:00:00Z"`)
	r.submit("b", "kim", 1)
	r.api.Must(`mutation { banPlayer(leaderboard: "b", playerId: "cheat") { changed } finalizePeriod(leaderboard: "final") { name } }`, nil)
	replace := func(message, board, key string, rows ...string) {
		r.fails(message, "import", board, r.file(csv(rows...)), "--replace", "--api-key", key)
	}
	replace("--replace needs an admin key", "b", servertest.ServerKey, "ant,1")
	replace("--replace needs an admin key", "b", "", "ant,1")
	replace("would empty the board", "b", servertest.AdminKey)
	replace(`"cheat" is banned`, "follower", servertest.AdminKey, "ant,1", "cheat,2")
	replace("has been final since", "final", servertest.AdminKey, "ant,1")
	require.Equal(t, []string{"kim,1"}, r.standings("b"))
	require.Equal(t, []string{"kim,1"}, r.standings("follower"))
}
