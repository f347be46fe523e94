package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

const asProgram = "RUN_TEST_BINARY_AS_TIEBREAK"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	m.Run()
}

// program returns a command that runs main in an empty folder, with only the given environment.
func program(t *testing.T, env []string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(env, asProgram+"=1", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func output(t *testing.T, args ...string) string {
	stdout, err := program(t, nil, args...).Output()
	require.NoError(t, err)
	return string(stdout)
}

func TestTheDemoPrintsALinkAndStopsOnASignal(t *testing.T) {
	oldKey, newKey := strings.Repeat("o", 32), strings.Repeat("n", 32)
	cmd := program(t, []string{"TIEBREAK_LISTEN=127.0.0.1:0", "TIEBREAK_LOG_FORMAT=json", "TIEBREAK_ADMIN_KEY=" + oldKey + ", " + newKey + "\n"}, "--demo")
	var log strings.Builder
	cmd.Stderr = &log
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	link := ""
	for lines := bufio.NewScanner(stdout); link == "" && lines.Scan(); {
		link = regexp.MustCompile(`http://[\d.:]+`).FindString(lines.Text())
	}
	require.NotEmpty(t, link)

	c := servertest.NewClient(t, link)
	assert.Contains(t, c.Fetch(c.NewRequest(http.MethodGet, "/", nil)).Body, "<html")
	assert.JSONEq(t, `{"leaderboard":{"entry":{"playerId":"kim"}}}`, c.Must(`{ leaderboard(name: "arcade") { entry(playerId: "kim") { playerId } } }`, nil))
	for _, key := range []string{oldKey, newKey} {
		c.As(key).Must(`mutation { createLeaderboard(input: {name: "daily", schedule: {unit: DAY, timeZone: "Asia/Seoul"}}) { name } }`, nil)
	}
	moves := c.Subscribe(servertest.WS, `subscription { rankChanged(leaderboard: "arcade") { kind } }`, nil)
	assert.Contains(t, moves.Next().JSON(), "SYNC")
	assert.Contains(t, moves.Next().JSON(), "MOVED")

	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	last := moves.Next()
	for last.Data != nil {
		last = moves.Next()
	}
	assert.Equal(t, 1001, last.CloseCode)
	require.NoError(t, cmd.Wait())
	assert.DirExists(t, cmd.Dir+"/tiebreak-data")
	assert.Contains(t, log.String(), `"msg":"listening"`)
	assert.NotRegexp(t, oldKey+"|"+newKey, log.String())
}

func TestAFailureIsOneLineWithTheCauseAndTheCure(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	assertFailures(t, map[string][]string{
		`unknown flag --lissen.*--listen`:            {"--lissen", "x"},
		`--rate-limit.*serve --help`:                 {"--rate-limit=-1"},
		`--listen: .*missing port.*127.0.0.1:8080`:   {"--listen", "8080"},
		`cannot listen on .*in use.*--listen`:        {"--listen", taken.Addr().String()},
		`everyone on the network an admin.*-key`:     {"--listen", strings.TrimPrefix(taken.Addr().String(), "127.0.0.1")},
		`--admin-key has 7 characters.*openssl rand`: {"--admin-key", "hunter2"},
		`--admin-key has 0 characters`:               {"--admin-key", ""},
		`--keys-file: cannot read the file`:          {"--keys-file", "hunter2"},
		`--keys-file is empty`:                       {"--keys-file", ""},
		`--jwt-secret is empty`:                      {"--jwt-secret", ""},
		`--redis-url is empty`:                       {"--redis-url="},
		`--max-connections must be at least 1`:       {"--max-connections", "0"},
		`unexpected argument \*\*\*`:                 {"--admin-key", "a", strings.Repeat("hunter2", 5)},
		`perhaps try --admin-key="\*\*\*"`:           {"--admin-key", "-" + strings.Repeat("hunter2", 5)},
		`--allowed-origins: .*https://game.example`:  {"--allowed-origins", "game.example"},
		`--trusted-proxies: .*10.0.0.0/8`:            {"--trusted-proxies", "nginx"},
		`--webhook-url and --webhook-secret need`:    {"--webhook-url", "http://127.0.0.1:1/hunter2"},
		`--webhook-url: is not an http`:              {"--webhook-url", "hunter2", "--webhook-secret", "whsec_" + strings.Repeat("hunter2x", 4)},
		`--webhook-secret: .*openssl rand`:           {"--webhook-url", "http://127.0.0.1:1", "--webhook-secret", "hunter2"},
		`embedded store: add --redis-url`:            {"--redis-mode", "cluster"},
		`must start with redis://`:                   {"--redis-url", "http://:hunter2@" + taken.Addr().String()},
		`(?i)prefix.*brace`:                          {"--key-prefix", "{game}"},
	})
}

func TestARefusalByRedisIsOneLineToo(t *testing.T) {
	noChannels := redistest.Start(t).AddUser("game", "hunter2", "~* resetchannels +@all")
	assertFailures(t, map[string][]string{
		`(?i)password`: {"--redis-url", strings.Replace(noChannels, "hunter2", "hunter2x", 1)},
		`(?i)channel`:  {"--redis-url", noChannels},
	})
}

// assertFailures runs the program with each list of arguments. Its key is a pattern for the one line of failure.
func assertFailures(t *testing.T, failures map[string][]string) {
	for want, args := range failures {
		cmd := program(t, []string{"TIEBREAK_LISTEN=127.0.0.1:0"}, args...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		stdout, _ := cmd.Output()
		assert.Equal(t, 1, cmd.ProcessState.ExitCode(), want)
		assert.Empty(t, stdout)
		assert.Regexp(t, `^(time=.*\n)?tiebreak: .*`+want+`.*\n$`, stderr.String()) // the store may log why it failed
		assert.NotContains(t, stderr.String(), "hunter2")
	}
}

func TestEveryHelpFitsAScreenAndHasAnExample(t *testing.T) {
	commands := [][]string{nil}
	for _, command := range kong.Must(&cli{}).Model.Children {
		commands = append(commands, []string{command.Name})
	}
	for _, command := range commands {
		help := output(t, append(command, "--help")...)
		assert.Contains(t, help, "Example", command)
		assert.LessOrEqual(t, strings.Count(help, "\n"), 45, help)
	}
}

func TestEveryFlagOfTheServerIsDocumented(t *testing.T) {
	page, err := os.ReadFile("docs/configuration.md")
	require.NoError(t, err)
	for _, flag := range kong.Must(&cli{}).Model.DefaultCmd.Flags {
		assert.Contains(t, string(page), "`--"+flag.Name+"`")
	}
}

func TestSchemaAndVersion(t *testing.T) {
	var sdl strings.Builder
	require.NoError(t, run(t.Context(), []string{"schema"}, &sdl))
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: sdl.String()})
	require.NoError(t, err)
	assert.NotNil(t, schema.Mutation.Fields.ForName("submitScore"))

	assert.Regexp(t, `^tiebreak \S+ go1\.\S+\n$`, output(t, "version"))
	assert.ErrorContains(t, run(t.Context(), []string{"schema", "extra"}, io.Discard), "tiebreak schema --help")
	assert.ErrorContains(t, run(t.Context(), []string{"improt"}, io.Discard), "`tiebreak --help`")
}
