package transfer_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/apply"
	"github.com/tiebreak/tiebreak/internal/migrate"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/internal/transfer"
)

// rig is a real server, and the command line that calls it.
type rig struct {
	t     *testing.T
	redis *redistest.Server // nil on the embedded store
	api   *servertest.Client
	url   string
	ctx   context.Context
}

// start uses the embedded store.
func start(t *testing.T, flags ...string) rig {
	t.Parallel()
	server := servertest.Start(t, flags...)
	return rig{t, nil, server.Client, server.URL, t.Context()}
}

// startOnRedis is for a test that reaches the store past the server.
func startOnRedis(t *testing.T, flags ...string) rig {
	t.Parallel()
	redis := redistest.Start(t)
	server := servertest.Start(t, append(flags, "--redis-url", redis.URL())...)
	return rig{t, redis, server.Client, server.URL, t.Context()}
}

// onEachStore is for a test whose outcome rests on how the scripts compare or keep values.
func onEachStore(t *testing.T, test func(t *testing.T, r rig)) {
	t.Parallel()
	t.Run("embedded", func(t *testing.T) { test(t, start(t)) })
	t.Run("redis", func(t *testing.T) { test(t, startOnRedis(t)) })
}

func (r rig) create(name, settings string) {
	r.t.Helper()
	r.api.Must(fmt.Sprintf(`mutation { createLeaderboard(input: {name: %q %s}) { name } }`, name, settings), nil)
}

func (r rig) submit(board, playerID string, score int) {
	r.t.Helper()
	r.api.Must(`mutation($input: SubmitScoreInput!) { submitScore(input: $input) { changed } }`,
		servertest.Vars{"input": servertest.Vars{"leaderboard": board, "playerId": playerID, "score": score}})
}

func (r rig) run(args ...string) (stdout, stderr string, err error) {
	r.t.Helper()
	var cli struct {
		Import  transfer.ImportCommand `cmd:""`
		Apply   apply.Command          `cmd:""`
		Export  transfer.ExportCommand `cmd:""`
		Migrate migrate.Command        `cmd:""`
	}
	if args[0] != "migrate" {
		args = append(args, "--url", r.url)
	}
	var out, log strings.Builder
	command, err := kong.Must(&cli, kong.Writers(&out, &log), kong.BindTo(r.ctx, (*context.Context)(nil))).Parse(args)
	require.NoError(r.t, err)
	err = command.Run()
	return out.String(), log.String(), err
}

// must returns what the command said on stderr.
func (r rig) must(args ...string) string {
	r.t.Helper()
	_, stderr, err := r.run(args...)
	require.NoError(r.t, err, stderr)
	return stderr
}

func (r rig) fails(message string, args ...string) string {
	r.t.Helper()
	_, stderr, err := r.run(args...)
	require.ErrorContains(r.t, err, message, stderr)
	return stderr
}

func (r rig) file(content string) string {
	path := filepath.Join(r.t.TempDir(), "scores")
	require.NoError(r.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

type entry struct {
	PlayerID, ScoreText, AchievedAt string
	Tiebreakers                     []json.Number
	Metadata                        map[string]any
}

// entries reads a board without the export command.
func (r rig) entries(board string) (all []entry) {
	r.t.Helper()
	for {
		var data struct {
			Leaderboard struct{ Entries struct{ Nodes []entry } }
		}
		r.api.Post(`query($name: String!, $offset: Int) { leaderboard(name: $name) {
			entries(first: 1000, offset: $offset) { nodes { playerId scoreText achievedAt tiebreakers metadata } } } }`,
			servertest.Vars{"name": board, "offset": len(all)}).Decode(&data)
		if all = append(all, data.Leaderboard.Entries.Nodes...); len(data.Leaderboard.Entries.Nodes) < 1000 {
			return all
		}
	}
}

// standings gives "player,score" for each entry, best first.
func (r rig) standings(board string) (rows []string) {
	r.t.Helper()
	for _, e := range r.entries(board) {
		rows = append(rows, e.PlayerID+","+e.ScoreText)
	}
	return rows
}

// ties gives n rows with one score, whose ids are in no order.
func ties(n int) (rows []string) {
	for i := range n {
		rows = append(rows, fmt.Sprintf("p%d,7", i*7919%n))
	}
	return rows
}

func csv(rows ...string) string { return "playerId,score\n" + strings.Join(rows, "\n") }

func (r rig) reverseProxy() *httputil.ReverseProxy {
	target, err := url.Parse(r.url)
	require.NoError(r.t, err)
	return httputil.NewSingleHostReverseProxy(target)
}

// through returns a rig whose commands call handler in place of the server.
func (r rig) through(handler http.Handler) rig {
	proxy := httptest.NewServer(handler)
	r.t.Cleanup(proxy.Close)
	r.url = proxy.URL
	return r
}

// later returns a rig whose commands find the server's clock ahead by that much.
func (r rig) later(by time.Duration) rig {
	server := r.reverseProxy()
	server.ModifyResponse = func(response *http.Response) error {
		now, err := http.ParseTime(response.Header.Get("Date"))
		response.Header.Set("Date", now.Add(by).Format(http.TimeFormat))
		return err
	}
	return r.through(server)
}

// meddling returns a rig whose nth request of an operation goes to meddle, which may pass it on.
func (r rig) meddling(operation string, n int32, meddle func(w http.ResponseWriter, pass func(http.ResponseWriter))) rig {
	server := r.reverseProxy()
	var seen atomic.Int32
	return r.through(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		pass := func(w http.ResponseWriter) { server.ServeHTTP(w, request) }
		if bytes.Contains(body, []byte(" "+operation+"(")) && seen.Add(1) == n {
			meddle(w, pass)
		} else {
			pass(w)
		}
	}))
}

// interrupted returns a rig whose import is interrupted once its second batch is written, but before it knows.
func (r rig) interrupted() rig {
	var interrupt context.CancelFunc
	r.ctx, interrupt = context.WithCancel(r.ctx)
	return r.meddling("Import", 2, func(_ http.ResponseWriter, pass func(http.ResponseWriter)) {
		pass(httptest.NewRecorder())
		interrupt()
	})
}
