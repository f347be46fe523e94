package serve_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	create = `mutation ($encoding: Encoding! = EXACT) { createLeaderboard(input: {name: "arcade", encoding: $encoding}) { name } }`
	submit = `mutation ($id: ID!) { submitScore(input: {leaderboard: "arcade", playerId: $id, score: 83}) { entry { rank } } }`
	top    = `{ leaderboard(name: "arcade") { entries { nodes { playerId } } } }`

	firstCome = `{"leaderboard":{"entries":{"nodes":[{"playerId":"kim"},{"playerId":"zoe"},{"playerId":"abe"}]}}}`
)

var players = []string{"kim", "zoe", "abe"}

func status(s *servertest.Server, path string) int {
	return s.Fetch(s.NewRequest(http.MethodGet, path, nil)).Status
}

func TestTwoServersAgreeOnWhoCameFirst(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	second := func() any { return redis.Do("TIME").([]any)[0] }
	for _, encoding := range []string{"EXACT", "COMPOSITE"} {
		t.Run(encoding, func(t *testing.T) {
			flags := []string{"--redis-url", redis.URL(), "--key-prefix", encoding}
			writer, other := servertest.Start(t, flags...), servertest.Start(t, flags...)
			// COMPOSITE keeps only seconds, so the hard case is three ties within one. Any other run must pass too.
			for withinOneSecond := false; !withinOneSecond && !t.Failed(); {
				writer.Must(create, servertest.Vars{"encoding": encoding})
				moves := other.Subscribe(servertest.WS, `subscription { rankChanged(leaderboard: "arcade") { kind playerId entry { rank score } } }`, nil)
				require.Contains(t, moves.Next().JSON(), "SYNC")

				began := second()
				for i, id := range players {
					assert.JSONEq(t, fmt.Sprintf(`{"submitScore":{"entry":{"rank":%d}}}`, i+1), writer.Must(submit, servertest.Vars{"id": id}))
				}
				withinOneSecond = second() == began

				assert.JSONEq(t, firstCome, writer.Must(top, nil))
				assert.JSONEq(t, firstCome, other.Must(top, nil))
				for i, id := range players {
					assert.JSONEq(t, fmt.Sprintf(`{"rankChanged":{"kind":"MOVED","playerId":%q,"entry":{"rank":%d,"score":83}}}`, id, i+1), moves.Next().JSON())
				}
				moves.Close()
				writer.Must(`mutation { resetLeaderboard(name: "arcade") { name } }`, nil)
			}
		})
	}
}

func TestTheEmbeddedStoreKeepsItsDataAcrossARestart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i, id := range players {
		s := servertest.Start(t, "--data-dir", dir)
		if i == 0 {
			s.Must(create, nil)
		}
		s.Must(submit, servertest.Vars{"id": id})
		s.Stop()
	}
	assert.JSONEq(t, firstCome, servertest.Start(t, "--data-dir", dir).Must(top, nil))
}

func TestTheServerStartsWithoutRedisAndOutlivesIt(t *testing.T) {
	t.Parallel()
	const password = "never-in-a-log"
	redis := redistest.Start(t)
	redis.Kill()
	// Redis's default user takes any password until it is given one.
	s := servertest.Start(t, "--redis-url", strings.Replace(redis.URL(), "//", "//default:"+password+"@", 1))
	for range 2 {
		assert.Equal(t, http.StatusOK, status(s, "/healthz"))
		assert.Equal(t, http.StatusServiceUnavailable, status(s, "/readyz"))
		assert.Equal(t, ranking.Unavailable, s.Post(top, nil).Code())

		redis.Restart()
		s.AwaitReady()
		s.Must(create, nil)
		s.Must(submit, servertest.Vars{"id": "kim"})
		redis.Kill()
	}
	assert.Contains(t, s.Log(), "the store is not serving")
	assert.Equal(t, 1, strings.Count(s.Log(), "no append-only file"), "the warning is due once Redis answers")
	assert.NotContains(t, s.Log(), password)
}

type writerFunc func(text string)

func (f writerFunc) Write(text []byte) (int, error) {
	f(string(text))
	return len(text), nil
}

func TestRedisSettingsAreReportedAfterACheckThatUsedAllItsTime(t *testing.T) {
	t.Parallel()
	proxy := redistest.NewProxy(t, redistest.Start(t).Addr)
	proxy.StallAfter("{scratch}")
	var log strings.Builder
	logger := slog.New(slog.NewTextHandler(writerFunc(func(line string) {
		if log.WriteString(line); strings.Contains(line, "did not take a trial write") {
			proxy.Resume()
			proxy.Cut(redistest.All)
		}
	}), nil))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s, err := (&serve.Command{Listen: "127.0.0.1:0", RedisURL: proxy.URL()}).Start(ctx, logger)
	require.NoError(t, err)
	stop()
	require.NoError(t, s.Wait())
	assert.Regexp(t, "(?s)did not take a trial write.*no append-only file", log.String())
}

func TestTheServerStopsIfALateRedisTurnsItAway(t *testing.T) {
	t.Parallel()
	redis := redistest.Start(t)
	noChannels := redis.AddUser("game", "secret", "~* resetchannels +@all")
	redis.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	command := serve.Command{Listen: "127.0.0.1:0", RedisURL: noChannels}
	s, err := command.Start(ctx, slog.New(slog.DiscardHandler))
	require.NoError(t, err)

	redis.Thaw()
	assert.ErrorContains(t, s.Wait(), "ACL rules")
}

func TestRequestsOnSocketsFailWhileRedisIsSilent(t *testing.T) {
	t.Parallel()
	proxy := redistest.NewProxy(t, redistest.Start(t).Addr)
	s := servertest.Start(t, "--redis-url", proxy.URL())
	s.Must(create, nil)
	proxy.Stall()

	read := s.Subscribe(servertest.WS, top, nil)
	write := s.Subscribe(servertest.WS, submit, servertest.Vars{"id": "kim"})
	watch := s.Subscribe(servertest.WS, `subscription { rankChanged(leaderboard: "arcade") { kind } }`, nil)
	assert.Equal(t, http.StatusServiceUnavailable, status(s, "/readyz"))
	assert.Equal(t, ranking.Unavailable, read.Next().Code())
	assert.Equal(t, ranking.Unavailable, watch.Next().Code())
	assert.Contains(t, []ranking.Code{ranking.Unavailable, ranking.OutcomeUnknown}, write.Next().Code())
}
