package transfer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestEqualScoresKeepFileOrder(t *testing.T) {
	r := start(t)
	rows := ties(1200)
	for _, encoding := range []string{"EXACT", "COMPOSITE"} {
		r.create(encoding, "encoding: "+encoding)
		require.Equal(t, "Imported 1200 rows into "+encoding+".\n", r.must("import", encoding, r.file(csv(rows...))))
		r.submit(encoding, "zoe", 7)
		r.must("import", encoding, r.file(csv("m,7", "z,7", "a,7")))
		require.Equal(t, append(rows, "zoe,7", "m,7", "z,7", "a,7"), r.standings(encoding))
	}
}

func TestASecondFileUpdatesALatestCompositeBoard(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		r.create("b", "encoding: COMPOSITE aggregation: LATEST")
		r.submit("b", "kim", 9)
		said := r.must("import", "b", r.file(csv(append([]string{"kim,8"}, ties(100)...)...)))
		require.Contains(t, said, "only the first 60 equal scores")
		require.Equal(t, "kim,8", r.standings("b")[0])
	})
}

func TestASpreadsheetsFile(t *testing.T) {
	r := start(t)
	r.create("laps", `order: ASC decimals: 3 tiebreakers: [{name: "faults", order: ASC}]`)
	file := r.file("\ufeffSpring cup;;;;\r\n\r\nPlayer ID;Team;Score;Faults;Achieved At\r\n" +
		"007;red;61,500;1;14.03.2024 09:30\r\n;;;;\r\nZoë;blue;61,5;0;15.03.2024\r\n")

	require.Contains(t, r.must("import", "laps", file, "--dry-run"), "Checked 2 rows")
	require.Empty(t, r.standings("laps"))

	require.Contains(t, r.must("import", "laps", file, "--time-zone", "Europe/Berlin"), `Ignored the columns "Team".`)
	require.Equal(t, []string{"Zoë,61.500", "007,61.500"}, r.standings("laps"))
	require.Contains(t, r.entries("laps")[1].AchievedAt, "2024-03-14T08:30:00")
}

func TestABadRowWritesNothing(t *testing.T) {
	r := start(t)
	r.create("b", `decimals: 1 maxScore: 100 tiebreakers: [{name: "kills"}] schedule: {unit: MONTH, length: 1200}`)
	r.api.Must(`mutation { banPlayer(leaderboard: "b", playerId: "cheat") { changed } }`, nil)
	good := "playerId,score,kills,achievedAt,metadata\n" + strings.Repeat("kim,1,1\n", 1500)
	bad := map[string]string{
		strings.Repeat("x", 129) + ",1,1": "column 1 (playerId): must be 1 to 128 bytes",
		"cheat,1,1":                       `column 1 (playerId): "cheat" is banned`,
		"a,0.25,1":                        "column 2 (score): 0.25 has more than the 1 decimals",
		"a,101,1":                         "column 2 (score): 101 is above the board's maxScore",
		`a,"1,234",1`:                     "column 2 (score): 1,234 is ambiguous",
		"a,1,0.5":                         "column 3 (kills): 0.5 is not a whole number",
		"a,1,1,1999-12-31":                "column 4 (achievedAt): must be from the year 2000",
		"a,1,1,2000-12-31":                "column 4 (achievedAt): 2000-12-31T00:00:00Z is outside the current period",
		"a,1,1,2099-01-01":                "column 4 (achievedAt): 2099-01-01T00:00:00Z is in the future",
		"a,1,1,,[1]":                      "column 5 (metadata): must be a JSON object",
		`a,1,1,,"{""a"":` + strings.Repeat("1", 4096) + `}"`: "column 5 (metadata): is 4102 bytes",
	}
	all := good
	for row, message := range bad {
		r.fails("line 1502, "+message, "import", "b", r.file(good+row))
		all += row + "\n"
	}
	listed := r.fails("11 bad rows, the first at line 1502", "import", "b", r.file(all))
	require.Contains(t, listed, "line 1512, ")
	require.Empty(t, r.standings("b"))

	r.must("import", "b", r.file(good+"a,1,1,2000-12-31"), "--ignore-times")
	require.Equal(t, []string{"kim,1.0", "a,1.0"}, r.standings("b"))
}

func TestAnInterruptedImportCountsNothingTwice(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		rows := ties(2100)
		for i, settings := range []string{"aggregation: SUM", "aggregation: SUM encoding: COMPOSITE", "encoding: COMPOSITE", "aggregation: LATEST encoding: COMPOSITE"} {
			if redistest.RaceDetector && r.redis == nil && i != 1 {
				continue // Each takes the embedded store about five seconds then.
			}
			board := fmt.Sprint("b", i)
			r.create(board, settings)
			r.interrupted().fails("interrupted; stopped after 1000 of 2100 rows", "import", board, r.file(csv(rows...)))
			require.Len(t, r.standings(board), 2000)

			savedAgain := r.file(strings.ReplaceAll(csv(rows...), "\n", "\r\n"))
			second := r
			if i == 1 {
				second = r.later(time.Second) // so that it chooses other times
			}
			require.Contains(t, second.must("import", board, savedAgain), "2000 rows")
			require.Equal(t, rows, r.standings(board))
		}
	})
}

func TestEqualRowsAndOtherFilesAllCount(t *testing.T) {
	r := start(t)
	r.create("b", "aggregation: SUM")
	r.must("import", "b", r.file(csv("kim,10", "kim,10")))
	r.must("import", "b", r.file(csv("kim,10", "zoe,1")))
	require.Equal(t, []string{"kim,30", "zoe,1"}, r.standings("b"))
}

func TestTotalsPastASumBoardsBound(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		r.create("b", "aggregation: SUM maxScore: 10")
		totals := r.file(csv("kim,18"))
		r.fails("maxScore of 10: if the rows are totals, clear that bound", "import", "b", totals)
		r.api.Must(`mutation { updateLeaderboard(name: "b", input: {maxScore: null}) { name } }`, nil)
		r.must("import", "b", totals)
		require.Equal(t, []string{"kim,18"}, r.standings("b"))
	})
}

func TestALostAnswerIsRetried(t *testing.T) {
	r := start(t)
	r.create("b", "aggregation: SUM")
	r.meddling("Import", 1, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		pass(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
	}).must("import", "b", r.file(csv(ties(1100)...)))
	require.Equal(t, ties(1100), r.standings("b"))
}

func TestAStoreThatRefusesForAMoment(t *testing.T) {
	r := startOnRedis(t)
	r.create("b", "aggregation: SUM")
	r.meddling("Import", 2, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		r.redis.Do("CONFIG", "SET", "maxmemory", "1")
		defer r.redis.Do("CONFIG", "SET", "maxmemory", "0")
		pass(w)
	}).must("import", "b", r.file(csv(ties(1100)...)))
	require.Equal(t, ties(1100), r.standings("b"))
}

func TestRefusalsThatNoCheckCouldForesee(t *testing.T) {
	r := start(t)
	r.create("b", "aggregation: SUM encoding: COMPOSITE")
	r.fails(`player "kim" with score 2: `, "import", "b", r.file(csv("kim,900719", "kim,2", "zoe,1")))
	require.Equal(t, []string{"kim,900719", "zoe,1"}, r.standings("b"))
}

func TestTiesThatCompositeCannotKeep(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		r.create("b", "encoding: COMPOSITE")
		said := r.must("import", "b", r.file("playerId,score,achievedAt\nabe,1,2024-01-01T00:00:00.1Z\nzoe,1,2024-01-01T00:00:00.2Z"))
		require.Contains(t, said, "by player id, which moves 1 row")
	})
}

func TestWhoMayImport(t *testing.T) {
	r := start(t, servertest.Secured()...)
	r.api = r.api.As(servertest.AdminKey)
	r.create("b", "")
	file := r.file(csv("kim,1"))
	r.fails("takes no scores without a key: pass a server key or an admin key as --api-key", "import", "b", file)
	r.fails("--api-key", "import", "b", file, "--api-key", "wrong")
	require.Empty(t, r.standings("b"))
	r.must("import", "b", file, "--api-key", servertest.ServerKey)
	require.Equal(t, []string{"kim,1"}, r.standings("b"))
}

func TestMistakesOnTheCommandLine(t *testing.T) {
	r := start(t)
	r.create("b", "")
	r.create("over", `closesAt: "2020-01-01T00:00:00Z"`)
	r.create("soon", `opensAt: "2099-01-01T00:00:00Z"`)
	file := r.file(csv("kim,1"))
	r.fails(`there is no board "typo"`, "import", "typo", file)
	r.fails("closed at 2020-01-01", "import", "over", file)
	r.fails("no scores before 2099-01-01", "import", "soon", file)
	r.fails("scores.csv", "import", "b", file+".csv")
	r.fails("give either a file", "import", "b")
	r.fails("give either a file", "import", "b", file, "--key", "k")
	r.fails("pass --format", "import", "b", "--key", "k")
	r.fails("both --redis-url and --key", "import", "b", "--key", "k", "--format", "plain")
	require.Contains(t, r.must("import", "b", r.file("")), "the file has no rows")

	for _, r.url = range []string{r.url + "/healthz", "http://" + redistest.FreeAddr(t), "127.0.0.1"} {
		r.fails("--url", "import", "b", file)
	}
}

func TestAnImportKeepsEachRowAsOneRun(t *testing.T) {
	r := start(t)
	r.create("best", `keepRuns: true, maxRuns: 3`)
	rows := r.file(csv("ant,5", "ant,7", "bee,6"))
	for range 2 {
		r.must("import", "best", rows)
		require.JSONEq(t, `{"leaderboard": {"runsLeft": 1, "runs": {"nodes": [{"score": 6}, {"score": 7}, {"score": 5}]}}}`,
			r.api.Must(`{ leaderboard(name: "best") { runsLeft(playerId: "ant") runs { nodes { score } } } }`, nil))
	}
	_, stderr, err := r.run("import", "best", r.file(csv("ant,8", "ant,9", "bee,1")))
	require.Error(t, err)
	require.Contains(t, stderr+err.Error(), "has made the 3 runs")
	require.Equal(t, []string{"ant,8", "bee,6"}, r.standings("best"))
	require.JSONEq(t, `{"leaderboard": {"runsLeft": 1}}`, r.api.Must(`{ leaderboard(name: "best") { runsLeft(playerId: "bee") } }`, nil))
}
