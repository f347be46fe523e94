package transfer_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

const (
	raceSettings = `order: ASC format: DURATION decimals: 1 rounding: UP tiebreakers: [{name: "gun", order: ASC, decimals: 2}]
		segments: [{name: "age", values: ["M40", "F40"]}, {name: "club", teams: {best: 2, least: 2}}]`

	raceResults = "Harbour 10k;;;;;;;\r\n" +
		"Pos;Bib;First;Last;Category;Club;Chip Time;Gun\r\n" +
		"1.;12;Zoë;Ant;F40;Owls;59:58;59:59,25\r\n" +
		"2.;007;Bo;Bee;M40;Owls;1:02:10,41;1:02:11\r\n" +
		"3.;31;=Cy;Cat;M40;;1:02:10,5;1:02:12\r\n" +
		";44;Di;Dog;F40;Foxes;DNF;\r\n"
)

var timestamps = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`)

var raceFlags = []string{
	"--column", "playerId=Bib", "--column", "name=First+Last", "--column", "score=Chip Time", "--column", "segment.age=Category", "--skip-unscored",
}

// exported leaves out the times, which are the store's.
func (r rig) exported(args ...string) string {
	r.t.Helper()
	content, said, err := r.run(append([]string{"export"}, args...)...)
	require.NoError(r.t, err)
	require.Empty(r.t, said)
	return timestamps.ReplaceAllString(content, "")
}

func TestARaceFromASpreadsheetAndBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, r rig) {
		r.create("race", raceSettings)
		said := r.must(append([]string{"import", "race", r.file(raceResults), "--strict"}, raceFlags...)...)
		require.Equal(t, "Skipped 1 row without a score: \"DNF\".\nImported 3 rows into race.\n", said)

		const header = "rank,playerId,name,score,gun,achievedAt,metadata,age,club,display\n"
		const whole = header + "1,12,Zoë Ant,3598.0,3599.25,,,F40,Owls,59:58.0\n" +
			"2,007,Bo Bee,3730.5,3731.00,,,M40,Owls,1:02:10.5\n3,31,'=Cy Cat,3730.5,3732.00,,,M40,,1:02:10.5\n"
		require.Equal(t, whole, r.exported("race", "--names"))
		require.Equal(t, "\ufeff"+header+"1,12,Zoë Ant,3598.0,3599.25,,,F40,Owls,59:58.0\n", r.exported("race", "--names", "--segment", "age=F40", "--excel"))
		require.Equal(t, "rank,playerId,score,gun,achievedAt,metadata,display\n1,Owls,7328.5,7330.25,,,2:02:08.5\n", r.exported("race", "--teams", "club"))

		for _, format := range []string{"csv", "jsonl"} {
			content, _, err := r.run("export", "race", "--names", "--format", format)
			require.NoError(t, err)
			r.api.Must(`mutation { updatePlayers(inputs: [{playerId: "12", name: null}, {playerId: "31", name: "Other"}]) { name } }`, nil)
			r.create(format, raceSettings)
			require.Equal(t, "Imported 3 rows into "+format+".\n", r.must("import", format, r.file(content), "--names", "--strict"))
			again, _, err := r.run("export", format, "--names", "--format", format)
			require.NoError(t, err)
			require.Equal(t, content, again)
		}
	})
}

func TestExportOfATableThatIsNotThere(t *testing.T) {
	r := start(t)
	r.create("race", raceSettings)
	r.fails(`--segment: the leaderboard has no segment named "sex"`, "export", "race", "--segment", "sex=F")
	r.fails("is not NAME=VALUE", "export", "race", "--segment", "age")
	r.fails(`--teams: the segment "age" has no teams`, "export", "race", "--teams", "age")
	r.fails("--excel is for CSV", "export", "race", "--excel", "--format", "jsonl")
}

func TestABadNameOrSegmentWritesNothing(t *testing.T) {
	r := start(t)
	r.create("race", raceSettings+" maxScore: 60")
	const good = "playerId,score,gun,name,age\nant,1,1,Ann,F40\n"
	for row, message := range map[string]string{
		"bee,1,1," + strings.Repeat("é", 65) + ",": "line 3, column 4 (name): is 130 bytes, and the limit is 128",
		"bee,1,1,Bo,M50":    `line 3, column 5 (age): "M50" is not one of the values of "age"`,
		"bee,1:00.01,1,Bo,": "line 3, column 2 (score): 60.1 is above the board's maxScore",
	} {
		r.fails(message, "import", "race", r.file(good+row), "--names")
	}
	require.JSONEq(t, `{"player": {"name": null}, "leaderboard": {"totalCount": 0}}`,
		r.api.Must(`{ player(playerId: "ant") { name } leaderboard(name: "race") { totalCount } }`, nil))
}

func TestWarningsRefuseOnlyUnderStrict(t *testing.T) {
	r := start(t)
	r.create("b", "")
	for content, warning := range map[string]string{
		"place,playerId,score\n1,ant,71\n2,bee,74":                                                  "run against the board's order",
		csv("ant,1", "bee,2", "ant,3", "bee,4", "ant,5"):                                            `an id is repeated on 3 rows, first "ant" on line 2 and line 4, "bee" on line 3 and line 5`,
		"pos,playerId,score,achievedAt\n1,ant,2,2024-01-01T00:00:00Z\n2,ant,1,2024-01-01T00:00:00Z": "two people may share a name",
		csv(): "the file has no rows",
	} {
		r.api.Must(`mutation { resetLeaderboard(name: "b") { name } }`, nil)
		file := r.file(content)
		require.Contains(t, r.must("import", "b", file, "--dry-run"), warning)
		r.fails(warning, "import", "b", file, "--strict", "--dry-run")
		r.fails("--strict refuses", "import", "b", file, "--strict")
		require.Empty(t, r.standings("b"))
		require.Contains(t, r.must("import", "b", file), warning)
	}
	r.create("log", "")
	r.must("import", "log", r.file("playerId,score,achievedAt\nant,1,2024-01-01\nant,2,2024-01-02\nbee,,\ncat,-,"), "--strict", "--word", "=0", "--word=-=-1")
	require.Equal(t, []string{"ant,2", "bee,0", "cat,-1"}, r.standings("log"))
}

func TestCorrectedNamesAndSegmentsCountNoScoreAgain(t *testing.T) {
	r := start(t, servertest.Secured()...)
	r.api = r.api.As(servertest.AdminKey)
	r.create("b", `aggregation: SUM segments: [{name: "club"}]`)
	flags := []string{"--names", "--api-key", servertest.ServerKey}
	r.meddling("Names", 1, func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		pass(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
	}).must(append([]string{"import", "b", r.file("playerId,score,name,club\nant,5,Ann,Owls\nbee,3,Bo,Owls")}, flags...)...)
	r.must(append([]string{"import", "b", r.file("playerId,score,name,club\nant,5,Anne,Foxes\nbee,3,,")}, flags...)...)
	require.Equal(t, "rank,playerId,name,score,achievedAt,metadata,club\n1,ant,Anne,5,,,Foxes\n2,bee,Bo,3,,,\n", r.exported("b", "--names"))
}

func TestOneRacesBibsAreNotAnothers(t *testing.T) {
	r := start(t)
	r.create("spring", "")
	r.create("autumn", "")
	r.must("import", "spring", r.file("playerId,score,name\n112,5,Zoe Ant"), "--names", "--strict")
	r.must("import", "spring", r.file("playerId,score,name\n112,5,Zoë Ant"), "--names", "--strict")
	autumn := r.file("playerId,score,name\n112,7,Bo Bee")
	r.fails(`such as "112" from "Zoë Ant" to "Bo Bee"`, "import", "autumn", autumn, "--names", "--strict")
	r.must("import", "autumn", autumn, "--names", "--strict", "--id-prefix", "autumn:")
	require.Contains(t, r.exported("spring", "--names"), "\n1,112,Zoë Ant,5,")
	require.Contains(t, r.exported("autumn", "--names"), "\n1,autumn:112,Bo Bee,7,")
}
